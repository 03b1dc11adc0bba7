import { type Command, Option } from 'commander';
import { withRecordOptions } from '../evaluation/record-options.ts';
import { leaveOnceFlushed } from '../gym/leave.ts';
import { judgeBudgetOption, withCallOptions } from '../gym/options.ts';
import { jsonOption, parsePath } from '../options.ts';
import type { SweepOptions } from '../sweep/plan-sweep.ts';
import { parseConcurrency, parseShard } from './simulate.ts';

export function addSweep(program: Command): void {
  const command = program
    .command('sweep')
    .description("play a suite's agents × tasks × users × repeats, and evaluate them; run it again to resume")
    .argument('<suite>', 'a TOML file (docs/reference/sweeps.md)')
    .requiredOption('--out <dir>', 'the folder of the runs and the report', parsePath)
    .option('--dry-run', 'check the suite, say how many sessions it has, and play none')
    .option('--concurrency <n>', 'sessions at a time', parseConcurrency, 4)
    .option('--shard <i/n>', 'every nth session, for the ith of n processes', parseShard)
    .addOption(new Option('--format <format>', 'of event_log.jsonl').choices(['compact', 'cogym']).default('compact'))
    .option('--unsafe-no-sandbox', "tabular-analysis: run models' code with all of your account's rights")
    .addOption(jsonOption());

  withCallOptions(command.optionsGroup('Models:')).addOption(judgeBudgetOption());

  withRecordOptions(command, { namesAgent: false }).action(async (path: string, options: SweepOptions) => {
    const { runSweep } = await import('../sweep/run-sweep.ts');
    await runSweep(path, options).finally(leaveOnceFlushed);
  });
}
