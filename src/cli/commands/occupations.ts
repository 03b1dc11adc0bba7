import type { Command } from 'commander';
import { disk } from '../../files/disk.ts';
import type { Occupation } from '../../occupations/release.ts';
import { type ServiceOptions, serviceCommand, withClient } from '../connect.ts';
import { parsePositive } from '../gym/options.ts';
import { count, report, table, tell } from '../output.ts';

export function addOccupations(program: Command): void {
  const occupations = program.command('occupations').description("import and search O*NET's occupations");

  serviceCommand(occupations, 'import <path>', "import O*NET's text database from a folder or a zip file").action(
    async (path: string, options: ServiceOptions) => {
      const { release, missing } = (await import('../../occupations/read-onet.ts')).readOnet(disk, path);
      for (const name of missing) tell(`warning: ${path} holds no "${name}", so that part is left out.`);
      report(
        await withClient(options, ({ taskBank }) => taskBank.importOccupations(release)),
        options,
        ({ occupations, titles, credit }) =>
          `Imported ${count(occupations, 'occupation')} and ${count(titles, 'job title')}.\n\n${credit}`,
      );
    },
  );

  serviceCommand(occupations, 'search <text...>', 'find occupations by job title or code, best first')
    .option('--limit <n>', 'number of results', parsePositive, 10)
    .action(async (words: string[], options: ServiceOptions & { limit: number }) => {
      const found = await withClient(options, ({ taskBank }) =>
        taskBank.searchOccupations(words.join(' '), options.limit),
      );
      report(found.occupations, options, occupationsText);
    });

  serviceCommand(occupations, 'related <code>', 'list related occupations, closest first').action(
    async (code: string, options: ServiceOptions) => {
      const found = await withClient(options, ({ taskBank }) => taskBank.relatedOccupations(code));
      report(found.occupations, options, occupationsText);
    },
  );
}

const occupationsText = (found: Occupation[]): string =>
  found.length > 0
    ? table(found, { code: ({ code }) => code, title: ({ title }) => title })
    : 'None found. Until `collabskill occupations import`, only the groups and a few occupations are known.';
