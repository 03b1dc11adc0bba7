import { type LiveFilter, type ModelName, modelNamed } from '../../../rating/models.ts';
import { type PairingJob, runPairing } from '../../../rating/pairing/choose-agent.ts';
import { assessRobustness, type Robustness } from '../../../rating/robustness/robustness.ts';
import { type LedgerData, parametersAt } from '../../ledger/columns.ts';
import { fitEpisodes, followFit, rateEpisodes } from '../ledger-fit.ts';
import { talliesAt } from '../replay.ts';
import type { Side } from '../schema.ts';
import { designOf, type Filter, selectEpisodes, selectSolo, termsFor } from '../selection.ts';
import { type Standings, type StandingsRequest, standingsOf } from '../standings.ts';
import { breakDown } from './breakdown.ts';
import { averageEffort, measureEffort } from './effort.ts';
import { measureEffortScaling } from './effort-scaling.ts';
import { countEpisodeChanges } from './episode-changes.ts';
import { countByOccupation, countEpisodes } from './episode-counts.ts';
import { traceHistories } from './history.ts';
import { traceOwnEntries } from './own-entries.ts';
import { findRankChanges } from './rank-changes.ts';
import { rateTasks } from './tasks.ts';

/** The state of a model's live filter at `sequence`, computed from scratch. */
export function startFilter(data: LedgerData, sequence: number, model: ModelName): unknown {
  const filter = modelNamed(model).liveFilter as LiveFilter;
  return filter.start(talliesAt(data, sequence), parametersAt(data, sequence));
}

function quickFit(data: LedgerData, sequence: number, filter: Filter, request: StandingsRequest): Standings {
  return rateEpisodes(data, sequence, selectEpisodes(data, sequence, filter), request);
}

/** Ranks both sides, since the fit is the costly part. */
function slowFit(data: LedgerData, sequence: number, filter: Filter, model: ModelName): Record<Side, Standings> {
  const parameters = parametersAt(data, sequence);
  const fitted = fitEpisodes(data, sequence, selectEpisodes(data, sequence, filter), model, {
    workers: true,
    pairs: true,
  });
  return { agents: standingsOf(fitted, 'agents', parameters.k), workers: standingsOf(fitted, 'workers', parameters.k) };
}

function robustness(data: LedgerData, sequence: number, filter: Filter, model: ModelName): Robustness {
  const episodes = selectEpisodes(data, sequence, filter);
  return assessRobustness(
    designOf(data, sequence, episodes),
    selectSolo(data, sequence, filter),
    parametersAt(data, sequence),
    { model, ...termsFor(data, sequence, episodes) },
  );
}

/**
 * Work too heavy for the main thread. Each job is a pure function of a ledger and a sequence,
 * except `pairing`, which is handed a study's assignments.
 * Each lane has its own threads, so a slow job never holds up a quick one.
 * With `takesFit`, the last argument is a full fit, which its sequence is enough to identify.
 */
export const JOBS = {
  startFilter: { lane: 'live', run: startFilter },
  followFit: { lane: 'live', run: followFit },
  quickFit: { lane: 'quick', run: quickFit },
  episodeCounts: { lane: 'quick', run: countEpisodes },
  occupationCounts: { lane: 'quick', run: countByOccupation },
  averageEffort: { lane: 'quick', run: averageEffort },
  episodeChanges: { lane: 'quick', run: countEpisodeChanges },
  effort: { lane: 'quick', run: measureEffort },
  effortScaling: { lane: 'quick', run: measureEffortScaling },
  slowFit: { lane: 'slow', run: slowFit },
  robustness: { lane: 'slow', run: robustness },
  breakdown: { lane: 'slow', run: breakDown },
  histories: { lane: 'slow', run: traceHistories, takesFit: true },
  ownEntries: { lane: 'slow', run: traceOwnEntries },
  rankChanges: { lane: 'slow', run: findRankChanges },
  tasks: { lane: 'quick', run: rateTasks, takesFit: true },
  pairing: { lane: 'pairing', run: runPairing },
} as const;

export type JobName = keyof typeof JOBS;
export type Lane = (typeof JOBS)[JobName]['lane'];
export type JobResult<Name extends JobName> = ReturnType<(typeof JOBS)[Name]['run']>;
export type JobArguments<Name extends JobName> =
  Parameters<(typeof JOBS)[Name]['run']> extends [LedgerData, number, ...infer Rest] ? Rest : never;

/** How many jobs of each lane run at once. */
export const THREADS: Record<Lane, number> = { live: 2, quick: 2, slow: 3, pairing: 2 };

export type LedgerInputs = [LedgerData, number, ...unknown[]];

/** Where jobs run: on threads, or inline where there are none. Only a job on a thread can be aborted. */
export type Runner = <Name extends JobName>(
  name: Name,
  inputs: LedgerInputs | [PairingJob],
  signal?: AbortSignal,
) => Promise<JobResult<Name>>;

export const runInline: Runner = async (name, inputs) => Reflect.apply(JOBS[name].run, undefined, inputs);
