import { join } from 'node:path';
import type { Command } from 'commander';
import { type RecordOptions, withBoardOptions } from '../evaluation/record-options.ts';
import type { EvaluateOptions } from '../evaluation/run-evaluation.ts';
import { jsonOption } from '../options.ts';
import { tell } from '../output.ts';

/** It evaluates with the defaults of `evaluate`. */
export function addBaselines(program: Command, evaluate: Command): void {
  const command = program
    .command('baselines')
    .description('simulate, evaluate and record the rule-based baselines; needs no API key')
    .option('--out <dir>', 'folder for the runs and the report', 'baselines')
    .addOption(jsonOption());

  withBoardOptions(command).action(async (options: RecordOptions & { out: string }) => {
    const { playBaselines } = await import('../evaluation/play-baselines.ts');
    const { runEvaluation } = await import('../evaluation/run-evaluation.ts');
    const runs = await playBaselines(join(options.out, 'runs'));
    await runEvaluation(runs, { ...evaluate.opts<EvaluateOptions>(), ...options, record: true });
    tell(`These are synthetic sample cases. On the site, their ranks and curves are at /?board=${options.board}`);
  });
}
