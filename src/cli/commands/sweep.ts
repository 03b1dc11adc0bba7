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
    .description('run and compare the agents of a suite on all its tasks; run it again to resume')
    .argument('<suite>', 'a TOML file (docs/reference/sweeps.md)')
    .requiredOption('--out <dir>', 'folder for the runs and the report', parsePath)
    .option('--dry-run', 'validate the suite and count its sessions, without running them')
    .option('--concurrency <n>', 'number of sessions to run at once', parseConcurrency, 4)
    .option('--shard <i/n>', 'run only shard i of n, such as 1/4', parseShard)
    .addOption(
      new Option('--format <format>', 'format of event_log.jsonl').choices(['compact', 'cogym']).default('compact'),
    )
    .option('--unsafe-no-sandbox', "tabular-analysis: run models' code with your account's full permissions")
    .addOption(jsonOption());

  withCallOptions(command.optionsGroup('Models:')).addOption(judgeBudgetOption());

  withRecordOptions(command, { namesAgent: false }).action(async (path: string, options: SweepOptions) => {
    const { runSweep } = await import('../sweep/run-sweep.ts');
    await runSweep(path, options).finally(leaveOnceFlushed);
  });
}
