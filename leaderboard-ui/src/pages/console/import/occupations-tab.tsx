import type { JSX } from 'preact';
import { client, type PageProps } from '../../../api.ts';
import { Search } from '../../../components/controls.tsx';
import { FilePicker } from '../../../components/form.tsx';
import { Empty, Loaded } from '../../../components/loaded.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { Table } from '../../../components/table.tsx';
import { count } from '../../../format.ts';
import { useAction } from '../../../use-action.ts';
import { useLoad } from '../../../use-load.ts';
import { Progress } from './progress.tsx';
import { runJob, withPaths } from './run-job.ts';

const FOUND_SHOWN = 25;

export function OccupationsTab({ query }: PageProps): JSX.Element {
  const found = useLoad(() => client.taskBank.searchOccupations(query.search ?? '', FOUND_SHOWN), [query.search]);
  const action = useAction(found.reload);
  const add = (files: File[]): Promise<void> =>
    action.run(async () => {
      const { release, missing } = await runJob('readOccupations', withPaths(files));
      const { occupations, titles } = await client.taskBank.importOccupations(release);
      return [
        `Imported ${count(occupations, 'occupation')} and ${count(titles, 'job title')}.`,
        ...missing.map((name) => `There was no “${name}”, so that part is left out.`),
      ].join(' ');
    });

  return (
    <>
      <div class="card panel">
        <h2>Import O*NET</h2>
        <p class="about">
          With O*NET, workers find their occupation by their own job title. Download{' '}
          <a href="https://www.onetcenter.org/database.html" rel="noreferrer">
            its database
          </a>{' '}
          in the text format, and choose it here. It replaces any release that you imported before.
        </p>
        <div class="controls">
          <FilePicker isBusy={action.isBusy} onPick={add}>
            Choose the zip
          </FilePicker>
          <FilePicker isFolder isBusy={action.isBusy} onPick={add}>
            Choose its folder
          </FilePicker>
        </div>
        {action.isBusy && <Progress activity="Importing" />}
        <Outcome action={action} />
      </div>
      <div class="controls">
        <Search label="Job title or code" name="search" query={query} />
      </div>
      <Loaded load={found}>
        {({ occupations, credit }) => (
          <>
            {occupations.length === 0 ? (
              <Empty>
                No occupation matches. Until O*NET is imported, only the groups and a few occupations are known.
              </Empty>
            ) : (
              <Table
                label="Occupations"
                rows={occupations}
                columns={[
                  ['Occupation', ({ title }) => title],
                  ['Code', ({ code }) => code, 'number'],
                ]}
              />
            )}
            <small>{credit}</small>
          </>
        )}
      </Loaded>
    </>
  );
}
