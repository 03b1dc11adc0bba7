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
    .description('measure the outcome, process and effort scaling of collabskill or Co-Gym runs')
    .argument('<dir...>', "a run's folder, or its results folder")
    .option('--out <dir>', 'folder for the report, CSV files and cached verdicts')
    .option(
      '--tau <n>',
      'for the usability drop: how many rounds in a row without progress make a user quit',
      parsePositive,
      1,
    )
    .option('--seed <n>', 'ignored, because the figures are deterministic', parseWhole, 0)
    .addOption(jsonOption())
    .addOption(new Option('--csv', 'print the figures as CSV').conflicts('json'))
    .optionsGroup('Scoring drafts:')
    .option('--cases <file>', "the run's file of cases (default: the synthetic samples)")
    .option('--data <dir>', "the task's data tables")
    .option('--task <module>', 'your own environment module, or the folder or id of a task that has moved')
    .addOption(new Option('--rules <rules>', "rescore under these rules, if they differ from the run's").choices(RULES))
    .option('--rescore', 'score every draft again, ignoring the stored scores');

  withModelOptions(command, 'model that scores drafts and labels initiative, autonomy, progress and failures')
    .option('--concurrency <n>', 'number of judge calls to make at once', parseConcurrency, 8)
    .option('--retry-ungraded', 'retry the questions to which the judge gave unusable replies');

  withRubricOptions(command);

  withRecordOptions(command)
    .option('--simulated-user <name>', 'declare unidentified users to be simulated, and record them under this name')
    .action(async (paths: string[], options: EvaluateOptions) => {
      const { runEvaluation } = await import('../evaluation/run-evaluation.ts');
      await runEvaluation(paths, options).finally(leaveOnceFlushed);
    });

  addBaselines(program, command);
}
