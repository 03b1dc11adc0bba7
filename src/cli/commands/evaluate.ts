import { type Command, Option } from 'commander';
import { RULES } from '../../gym/runtime/manifest.ts';
import { withRecordOptions } from '../evaluation/record-options.ts';
import type { EvaluateOptions } from '../evaluation/run-evaluation.ts';
import { leaveOnceFlushed } from '../gym/leave.ts';
import { parsePositive, withModelOptions, withRubricOptions } from '../gym/options.ts';
import { jsonOption, parseWhole } from '../options.ts';
import { addBaselines } from './baselines.ts';
import { parseConcurrency } from './simulate.ts';

export function addEvaluate(program: Command): void {
  const command = program
    .command('evaluate')
    .description("measure the outcome, process and effort scaling of runs, ours or Co-Gym's")
    .argument('<dir...>', "a run's folder, or its results folder")
    .option('--out <dir>', "for the report, CSV files and the judge's verdicts; nothing is written elsewhere")
    .option('--tau <n>', 'the user gives up before this many rounds in a row without progress', parsePositive, 1)
    .option('--seed <n>', 'has no effect, since no figure is drawn at random', parseWhole, 0)
    .addOption(jsonOption())
    .addOption(new Option('--csv', 'print the figures as CSV').conflicts('json'))
    .optionsGroup('Scoring drafts:')
    .option('--cases <file>', 'the cases that the run was played on, unless they are the samples')
    .option('--data <dir>', "the task's tables")
    .option('--task <module>', "an environment of your own, or a task's folder or id if it has moved")
    .addOption(
      new Option('--rules <rules>', "under other rules than the run's own, all is scored again").choices(RULES),
    )
    .option('--rescore', 'score every draft again, whatever scores the run holds');

  withModelOptions(command, 'labels initiative, autonomy, progress and failures, and scores what needs a model')
    .option('--concurrency <n>', 'calls at a time', parseConcurrency, 8)
    .option('--retry-ungraded', "ask again where the judge's stored reply was of no use");

  withRubricOptions(command);

  withRecordOptions(command)
    .option('--simulated-user <name>', 'the worker, where a folder does not show that its user was simulated')
    .action(async (paths: string[], options: EvaluateOptions) => {
      const { runEvaluation } = await import('../evaluation/run-evaluation.ts');
      await runEvaluation(paths, options).finally(leaveOnceFlushed);
    });

  addBaselines(program, command);
}
