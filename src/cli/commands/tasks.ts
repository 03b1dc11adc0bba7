import { type Command, Option } from 'commander';
import { disk } from '../../files/disk.ts';
import { type ServiceOptions, serviceCommand, withClient } from '../connect.ts';
import { parsePositive } from '../gym/options.ts';
import { jsonOption } from '../options.ts';
import { progress, report, table, tell } from '../output.ts';
import { importText, rubricText, taskText } from '../study/task-text.ts';

interface ImportOptions extends ServiceOptions {
  samples?: boolean;
  files?: string;
}

interface VersionOptions extends ServiceOptions {
  version?: number;
}

interface RubricOptions extends VersionOptions {
  generate?: boolean;
  set?: string;
  approve?: boolean;
}

const versionOption = (): Option =>
  new Option('--version <n>', "the task's version (default: the newest)").argParser(parsePositive);

export function addTasks(program: Command): void {
  const tasks = program.command('tasks').description('manage the task bank that studies and simulations use');

  serviceCommand(tasks, 'import [path]', 'add or update task folders, or the records of GDPval, APEX or APEX-Agents')
    .option('--samples', 'import the six synthetic sample tasks')
    .option('--files <dir>', "base folder for a data set's file paths (default: the folder of its records)")
    .action(async (path: string | undefined, options: ImportOptions, command: Command) => {
      if (Boolean(path) === Boolean(options.samples)) command.error('error: give a file or folder, or --samples');
      const [{ readTasks }, { importTasks }, { packageFile }] = await Promise.all([
        import('../../task-bank/import/read-tasks.ts'),
        import('../../importing/import-tasks.ts'),
        import('../../platform/package-files.ts'),
      ]);
      const drafts = readTasks(disk, path || packageFile('tasks/study-samples'), options.files);
      for (const note of drafts.flatMap(({ notes = [] }) => notes)) tell(`warning: ${note}`);
      const advance = drafts.length > 100 ? progress('Imported', drafts.length) : undefined;
      report(
        await withClient(options, ({ taskBank }) => importTasks(taskBank, disk, drafts, advance)),
        options,
        importText,
      );
    });

  tasks
    .command('check <path>')
    .description("test tasks' checks: the solution must get full marks, and empty work must get 0")
    .option('--work <dir>', 'also score this folder as a submission for the task')
    .addOption(jsonOption())
    .action(async (path: string, options: { work?: string; json?: boolean }) => {
      const { proofText, proveTasks } = await import('../study/prove-tasks.ts');
      const proofs = await proveTasks(path, options.work);
      report(proofs, options, proofText);
      if (proofs.some(({ faults }) => faults.length > 0)) process.exitCode = 1;
    });

  serviceCommand(tasks, 'list', 'list the tasks').action(async (options: ServiceOptions) => {
    report((await withClient(options, ({ taskBank }) => taskBank.tasks())).tasks, options, (list) =>
      list.length === 0
        ? 'There are no tasks yet. Try: collabskill tasks import --samples'
        : table(list, {
            id: ({ id }) => id,
            version: ({ version }) => version,
            occupations: ({ occupations }) => occupations.join(' '),
            sector: ({ sector }) => sector,
            title: ({ title }) => title,
            notes: ({ synthetic, live, retired, published, missingFiles }) =>
              [
                synthetic && 'synthetic',
                live && 'live',
                retired && 'retired',
                published && 'published',
                missingFiles.length > 0 && 'lacks files',
              ]
                .filter(Boolean)
                .join(', '),
          }),
    );
  });

  serviceCommand(tasks, 'show <id>', 'print a task, including the parts that only graders see')
    .addOption(versionOption())
    .action(async (id: string, options: VersionOptions) => {
      report(
        await withClient(options, ({ taskBank }) => taskBank.task({ id, version: options.version })),
        options,
        taskText,
      );
    });

  serviceCommand(tasks, 'rubric <id>', "print, generate, edit or approve a task's rubric")
    .addOption(versionOption())
    .addOption(new Option('--generate', "generate a draft with a running service's first judge").conflicts('set'))
    .option('--set <file>', 'save a draft from TOML or JSON; changing an approved rubric makes a new task version')
    .option('--approve', 'approve and freeze the rubric')
    .action(async (id: string, options: RubricOptions, command: Command) => {
      if (options.generate && !options.url)
        command.error('error: --generate needs the --url of a service that was started with --judge');
      const edited =
        options.set && (await import('../../task-bank/import/rubric-file.ts')).readRubricFile(disk, options.set);
      const { task, rubric } = await withClient(options, async ({ taskBank }) => {
        let record = await taskBank.task({ id, version: options.version });
        if (options.generate) record = await taskBank.generateRubric(record.task);
        if (edited) record = await taskBank.editRubric(record.task, edited);
        return options.approve ? taskBank.freezeRubric(record.task) : record;
      });
      report(rubric, options, () => `${task.id}, version ${task.version}\n${rubricText(rubric)}`);
    });

  serviceCommand(
    tasks,
    'publish <id>',
    "show a task's title and tags on every board, even before it has episodes",
  ).action(async (id: string, options: ServiceOptions) => {
    report(
      await withClient(options, ({ taskBank }) => taskBank.publishTask(id)),
      options,
      () => `Published the title and tags of ${id}.`,
    );
  });

  serviceCommand(tasks, 'unpublish <id>', 'show a task only on boards where it has episodes').action(
    async (id: string, options: ServiceOptions) => {
      report(
        await withClient(options, ({ taskBank }) => taskBank.unpublishTask(id)),
        options,
        () => `${id} is now listed only where it has episodes.`,
      );
    },
  );

  serviceCommand(tasks, 'retire <id>', 'stop assigning a task; its episodes are kept').action(
    async (id: string, options: ServiceOptions) => {
      report(await withClient(options, ({ taskBank }) => taskBank.retireTask(id)), options, () => `Retired ${id}.`);
    },
  );

  serviceCommand(tasks, 'reinstate <id>', 'assign a retired task again').action(
    async (id: string, options: ServiceOptions) => {
      report(
        await withClient(options, ({ taskBank }) => taskBank.reinstateTask(id)),
        options,
        () => `Reinstated ${id}.`,
      );
    },
  );
}
