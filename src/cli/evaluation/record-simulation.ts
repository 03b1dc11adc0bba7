import { evaluateRun } from '../../evaluation/evaluate-run.ts';
import { findRuns } from '../../evaluation/folders/run.ts';
import { builtIn } from '../../platform/environments.ts';
import type { SimulateOptions } from '../gym/simulate-options.ts';
import { tell } from '../output.ts';
import { openJudge, reportOutage } from './judge.ts';
import { record } from './record.ts';
import type { RecordOptions } from './record-options.ts';
import { scorers } from './scorers.ts';

/** Records the finished sessions in `out`. The run's judge scores their earlier drafts, and labels nothing. */
export async function recordSimulation(source: string, options: SimulateOptions & RecordOptions): Promise<void> {
  const [run] = findRuns([options.out]);
  const judge = await openJudge(run.conditions?.judge, options);
  const secondJudge = await openJudge(options.secondJudge, options);
  const withModule = { ...options, task: builtIn(source) ? undefined : source };
  const findScorer = scorers(withModule, judge, secondJudge);
  const evaluation = await evaluateRun(run, { findScorer, sessionsAtOnce: judge ? options.concurrency : 1 });
  evaluation.notes.forEach(tell);
  const down = judge?.outage ? judge : secondJudge;
  reportOutage(down);
  if (!down?.outage) await record([evaluation], withModule);
}
