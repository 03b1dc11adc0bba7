import { fitCalibrated } from '../../../rating/calibrated/fit.ts';
import { tallyDesign } from '../../../rating/published/tallies.ts';
import { assessRobustness, type Robustness } from '../../../rating/robustness/robustness.ts';
import { type LedgerData, parametersAt } from '../../ledger/columns.ts';
import { rateDesign } from '../rate-design.ts';
import { refit } from '../replay.ts';
import type { Side } from '../schema.ts';
import { type Filter, selectDesign, selectSolo } from '../selection.ts';
import { calibratedStandings, type Standings } from '../standings.ts';
import { breakDown } from './breakdown.ts';
import { measureEffort } from './effort.ts';
import { measureEffortScaling } from './effort-scaling.ts';
import { countEpisodes } from './episode-counts.ts';
import { traceHistory } from './history.ts';
import { findRankChanges } from './rank-changes.ts';
import { rateTasks } from './tasks.ts';

function published(data: LedgerData, sequence: number, filter: Filter, of: Side, pairs: boolean): Standings {
  return rateDesign(selectDesign(data, sequence, filter), parametersAt(data, sequence), {
    model: 'collabskill',
    of,
    pairs,
  });
}

/** Both sides, since the fit is the costly part. */
function calibrated(data: LedgerData, sequence: number, filter: Filter): Record<Side, Standings> {
  const design = selectDesign(data, sequence, filter);
  const [fit, tallies] = [fitCalibrated(design), tallyDesign(design)];
  const standingsOf = (of: Side): Standings =>
    calibratedStandings(fit, parametersAt(data, sequence).k, tallies, design, of);
  return { agents: standingsOf('agents'), workers: standingsOf('workers') };
}

function robustness(data: LedgerData, sequence: number, filter: Filter): Robustness {
  return assessRobustness(
    selectDesign(data, sequence, filter),
    selectSolo(data, sequence, filter),
    parametersAt(data, sequence),
  );
}

/** Work too heavy for the main thread. Each is a pure function of a ledger and a sequence. No lane waits for another. */
export const JOBS = {
  refit: { lane: 'live', run: refit },
  published: { lane: 'quick', run: published },
  episodeCounts: { lane: 'quick', run: countEpisodes },
  effort: { lane: 'quick', run: measureEffort },
  effortScaling: { lane: 'quick', run: measureEffortScaling },
  calibrated: { lane: 'slow', run: calibrated },
  robustness: { lane: 'slow', run: robustness },
  breakdown: { lane: 'slow', run: breakDown },
  history: { lane: 'slow', run: traceHistory },
  rankChanges: { lane: 'slow', run: findRankChanges },
  tasks: { lane: 'slow', run: rateTasks },
} as const;

export type JobName = keyof typeof JOBS;
export type Lane = (typeof JOBS)[JobName]['lane'];
export type JobResult<Name extends JobName> = ReturnType<(typeof JOBS)[Name]['run']>;
export type JobArguments<Name extends JobName> =
  Parameters<(typeof JOBS)[Name]['run']> extends [LedgerData, number, ...infer Rest] ? Rest : never;

/** Where jobs run: on threads, or inline where there are none. */
export type Runner = <Name extends JobName>(
  name: Name,
  inputs: [LedgerData, number, ...unknown[]],
) => Promise<JobResult<Name>>;

export const runInline: Runner = async (name, inputs) => Reflect.apply(JOBS[name].run, undefined, inputs);
