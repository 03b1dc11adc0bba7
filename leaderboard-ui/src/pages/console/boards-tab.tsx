import type { JSX } from 'preact';
import type { NewBoard } from '../../../../src/client/index.ts';
import { client } from '../../api.ts';
import { Entry } from '../../components/form.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { Table } from '../../components/table.tsx';
import { count } from '../../format.ts';
import { href } from '../../location.ts';
import { useAction } from '../../use-action.ts';
import { useKeptForm } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';
import { optionsOf, VISIBILITIES } from './settings-tab.tsx';

const KINDS = { real: 'Real people', simulated: 'Simulated users', demo: 'Synthetic data' };

const settingsOf = (board: string): string => href('/console', { board, tab: 'settings' });

/** "Légal work, 2026" is `legal-work-2026`. */
const idFrom = (title: string): string =>
  (
    title
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  )
    .join('-')
    .slice(0, 64);

export function BoardsTab(): JSX.Element {
  const boards = useLoad(() => client.boards(), []);
  const action = useAction();
  const kept = useKeptForm('console new board');
  const create = async ({ id, title, ...rest }: Record<string, string>, form: HTMLFormElement): Promise<string> => {
    const board = await client.createBoard({ ...(rest as Partial<NewBoard>), id: id || idFrom(title), title });
    form.reset();
    location.assign(settingsOf(board.id));
    return '';
  };

  return (
    <>
      <Loaded load={boards}>
        {(rows) => (
          <Table
            label="Boards"
            rows={rows}
            columns={[
              [
                'Board',
                ({ id, title }) => (
                  <>
                    <a class="name" href={settingsOf(id)}>
                      {title}
                    </a>
                    <small>{id}</small>
                  </>
                ),
              ],
              ['Episodes are of', ({ kind }) => KINDS[kind]],
              ['Visibility', ({ visibility }) => (visibility === 'public' ? 'Public' : 'Private')],
              ['Episodes', ({ episodes }) => count(episodes), 'number'],
            ]}
          />
        )}
      </Loaded>
      <form class="card panel narrow" {...kept} onSubmit={action.submit(create)}>
        <h2>Make a board</h2>
        <Entry label="Title">
          <input name="title" required maxLength={200} />
        </Entry>
        <Entry
          label="Id"
          hint="It is part of the board’s address, and cannot change. If empty, it is made from the title."
        >
          <input name="id" maxLength={64} autocapitalize="none" />
        </Entry>
        <Entry
          label="Its episodes are of"
          hint="This cannot change. Every page says so if they are not of real people."
        >
          <select name="kind">{optionsOf(KINDS)}</select>
        </Entry>
        <Entry label="Visibility">
          <select name="visibility">{optionsOf(VISIBILITIES)}</select>
        </Entry>
        <div class="controls">
          <button type="submit" class="primary" disabled={action.isBusy}>
            Make board
          </button>
        </div>
        <Outcome action={action} />
      </form>
    </>
  );
}
