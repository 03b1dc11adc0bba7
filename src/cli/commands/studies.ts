import { openAsBlob, writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import type { CollabSkillClient } from '../../client/index.ts';
import { checkFile } from '../../files/text-file.ts';
import type { StudyDefinition } from '../../study/studies/definition.ts';
import type { StudyStatus, StudyView } from '../../study/studies/studies.ts';
import { type ServiceOptions, serviceCommand, withClient, withStudy } from '../connect.ts';
import { report, table } from '../output.ts';
import { environmentOption } from '../settings/table.ts';
import { addPlanCommand } from '../study/plan-command.ts';
import { progressText, surveysText } from '../study/study-text.ts';
import { addSubmissionCommands } from '../study/submission-commands.ts';
import { addWorkerCommands } from '../study/worker-commands.ts';

const STATUS_COMMANDS: Record<string, [description: string, status: StudyStatus]> = {
  close: ['enrol nobody and give out no more tasks; those under way can be finished', { closed: true }],
  reopen: ['undo close', { closed: false }],
  publish: ["make the study's board public", { published: true }],
  unpublish: ['undo publish', { published: false }],
};

const statusOf = ({ closed, published }: StudyView): string =>
  `${closed ? 'closed' : 'open'}, with a ${published ? 'public' : 'private'} board`;

function statusText(study: StudyView): string {
  const { id, feeds } = study.definition;
  const copies = study.published ? 'Its episodes are copied' : 'Publishing copies its episodes';
  return `The study "${id}" is ${statusOf(study)}.${feeds ? ` ${copies} to "${feeds}", for good.` : ''}`;
}

async function readStudy(client: CollabSkillClient, path: string): Promise<StudyDefinition> {
  checkFile(path);
  return client.studies.readFile(await openAsBlob(path));
}

export function addStudies(program: Command): void {
  const studies = program.command('studies').description('run a study with real workers');

  addPlanCommand(studies);

  serviceCommand(studies, 'create <file>', 'create a study from a study file')
    .addOption(environmentOption())
    .action(async (path: string, options: ServiceOptions) => {
      report(
        await withClient(options, async (client) => client.studies.create(await readStudy(client, path))),
        options,
        statusText,
      );
    });

  serviceCommand(studies, 'update <file>', 'change a study to match its study file')
    .addOption(environmentOption())
    .action(async (path: string, options: ServiceOptions) => {
      const study = await withClient(options, async (client) => {
        const definition = await readStudy(client, path);
        return client.studies.study(definition.id).update(definition);
      });
      report(study, options, ({ definition }) => `Updated "${definition.id}".`);
    });

  serviceCommand(studies, 'list', 'list studies').action(async (options: ServiceOptions) => {
    report(await withClient(options, (client) => client.studies.list()), options, (list) =>
      table(list, {
        id: ({ definition }) => definition.id,
        title: ({ definition }) => definition.title,
        status: statusOf,
      }),
    );
  });

  serviceCommand(studies, 'progress <study>', 'show progress, coverage, skips and abandonments').action(
    async (id: string, options: ServiceOptions) => {
      report(await withStudy(id, options, (study) => study.progress()), options, progressText);
    },
  );

  addWorkerCommands(studies);
  addSubmissionCommands(studies);

  serviceCommand(studies, 'surveys <study>', 'show survey changes and their correlation with skill').action(
    async (id: string, options: ServiceOptions) => {
      report(await withStudy(id, options, (study) => study.surveys()), options, surveysText);
    },
  );

  for (const [name, [description, status]] of Object.entries(STATUS_COMMANDS)) {
    serviceCommand(studies, `${name} <study>`, description).action(async (id: string, options: ServiceOptions) => {
      report(await withStudy(id, options, (study) => study.setStatus(status)), options, statusText);
    });
  }

  serviceCommand(studies, 'export <study>', 'save the research data, without identities')
    .option('--out <file>', 'the zip to write (default: STUDY-research.zip)')
    .option('--with-text', 'add what workers and judges wrote, which can name people')
    .action(async (id: string, options: SaveOptions & { withText?: boolean }) => {
      const { withText } = options;
      await save(
        await withStudy(id, options, (study) => study.researchData({ withText })),
        `${id}-research.zip`,
        options,
      );
    });

  serviceCommand(studies, 'payments <study>', 'save the payment list')
    .option('--out <file>', 'the CSV to write (default: STUDY-payments.csv)')
    .action(async (id: string, options: SaveOptions) => {
      await save(await withStudy(id, options, (study) => study.payments()), `${id}-payments.csv`, options);
    });
}

interface SaveOptions extends ServiceOptions {
  out?: string;
}

async function save(content: Blob, defaultPath: string, options: SaveOptions): Promise<void> {
  const path = options.out ?? defaultPath;
  writeFileSync(path, new Uint8Array(await content.arrayBuffer()), { mode: 0o600 });
  report({ path }, options, () => `Wrote ${path}.`);
}
