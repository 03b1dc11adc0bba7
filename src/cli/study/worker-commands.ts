import type { Command } from 'commander';
import type { InvitationLink, StudyClient } from '../../client/studies-client.ts';
import { linkCommand, type ServiceOptions, serviceCommand, withStudy } from '../connect.ts';
import { report, table, tell } from '../output.ts';

function reportLinks(links: InvitationLink[], options: ServiceOptions): void {
  report(links, options, () => table(links, { name: ({ name }) => name, link: ({ link }) => link }));
  tell('Links cannot be shown again.');
}

async function idOf(study: StudyClient, given: string): Promise<string> {
  const wanted = given.trim().toLowerCase();
  const workers = await study.workers();
  const worker = workers.find(({ id, name, pseudonym }) => [id, name.toLowerCase(), pseudonym].includes(wanted));
  if (!worker) throw new Error(`No worker in the study has the name, id or pseudonym "${given}".`);
  return worker.id;
}

export function addWorkerCommands(studies: Command): void {
  linkCommand(studies, 'invite <study> <names...>', 'make a personal link for each name').action(
    async (id: string, names: string[], options: ServiceOptions) => {
      reportLinks(await withStudy(id, options, (study) => study.invite(names)), options);
    },
  );

  linkCommand(studies, 'link <study>', 'make the open link, in place of any before').action(
    async (id: string, options: ServiceOptions) => {
      const { link } = await withStudy(id, options, (study) => study.makeOpenLink());
      report({ link }, options, () => link);
      tell('It cannot be shown again. On Prolific, add &participant={{%PROLIFIC_PID%}} to it.');
    },
  );

  serviceCommand(studies, 'workers <study>', "list a study's workers").action(
    async (id: string, options: ServiceOptions) => {
      report(await withStudy(id, options, (study) => study.workers()), options, (workers) =>
        table(workers, {
          name: ({ name }) => name,
          state: ({ state }) => state,
          pseudonym: ({ pseudonym }) => pseudonym,
          occupation: ({ occupationTitle }) => occupationTitle,
          submitted: ({ submitted }) => submitted,
          skipped: ({ skipped }) => skipped,
        }),
      );
    },
  );

  linkCommand(studies, 'relink <study> <worker>', "replace a worker's personal link").action(
    async (id: string, worker: string, options: ServiceOptions) => {
      reportLinks([await withStudy(id, options, async (study) => study.relink(await idOf(study, worker)))], options);
    },
  );

  serviceCommand(studies, 'exclude <study> <worker>', "end a worker's part, and void their episodes")
    .requiredOption('--reason <text>', 'why; it stays private')
    .action(async (id: string, worker: string, options: ServiceOptions & { reason: string }) => {
      await withStudy(id, options, async (study) => study.exclude(await idOf(study, worker), options.reason));
      report({}, options, () => 'Excluded. Their episodes are void.');
    });

  serviceCommand(
    studies,
    'withdraw <study> <worker>',
    "erase a worker's identity, answers and files, and void their episodes",
  ).action(async (id: string, worker: string, options: ServiceOptions) => {
    await withStudy(id, options, async (study) => study.withdraw(await idOf(study, worker)));
    report({}, options, () => 'Withdrawn and erased.');
  });
}
