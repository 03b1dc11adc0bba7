import {
  addEpisode,
  currentFit,
  type Episode,
  type LiveFilter,
  removeEpisode,
  startFilter,
} from '../../rating/calibrated/filter.ts';
import { type CalibratedFit, fitCalibrated } from '../../rating/calibrated/fit.ts';
import { NO_TASK } from '../../rating/design.ts';
import { grown } from '../../rating/grow.ts';
import type { FitOptions, ModelName } from '../../rating/models.ts';
import { makeRoom, type Tallies, tally, tallyDesign } from '../../rating/published/tallies.ts';
import { type LedgerData, NONE, parametersAt } from '../ledger/columns.ts';
import { changeAt } from './replay.ts';
import type { Side } from './schema.ts';
import { countVendorPosted, countVendorRun, designOf, selectEpisodes, termsFor, vendorEpisodes } from './selection.ts';
import { type Fitted, fitDesign, type Standings, type StandingsRequest, standingsOf } from './standings.ts';

/** A model's fit of some of a ledger's episodes, under the board's settings at `sequence`. */
export function fitEpisodes(
  data: LedgerData,
  sequence: number,
  episodes: Int32Array | number[],
  model: ModelName,
  options: FitOptions,
): Fitted {
  const [design, terms] = [designOf(data, sequence, episodes), termsFor(data, sequence, episodes)];
  const fitted = fitDesign(design, parametersAt(data, sequence), model, { ...options, ...terms });
  return {
    ...fitted,
    vendorPosted: countVendorPosted(data, episodes),
    vendorRun: countVendorRun(data, sequence, episodes),
  };
}

/**
 * @example
 * rateEpisodes(data, sequence, selectEpisodes(data, sequence, {}), { model: ratingAt(data, sequence).model, of: 'agents' });
 */
export function rateEpisodes(
  data: LedgerData,
  sequence: number,
  episodes: Int32Array | number[],
  { model, of, pairs }: StandingsRequest,
): Standings {
  const fitted = fitEpisodes(data, sequence, episodes, model, { workers: of === 'workers', pairs });
  return standingsOf(fitted, of, parametersAt(data, sequence).k);
}

/** A fit numbers only the agents, workers or tasks that it has rated, and the ledger numbers them all. */
interface Numbering {
  /** By the ledger's index: the fit's index plus one, or 0. */
  places: Int32Array;
  count: number;
}

/** A full calibrated fit of a whole board, with the live filter that carries it on. Plain data. */
export interface FollowedFit {
  /** The sequence of the full fit, which is `filter.fit`. */
  fittedAt: number;
  /** The last entry that the filter has taken. */
  sequence: number;
  assignment: FitOptions['assignment'];
  filter: LiveFilter;
  /** Of the raw scores. The filter's own are of what the held effects leave. */
  tallies: Tallies;
  numbering: Record<'agent' | 'worker' | 'task', Numbering>;
}

/**
 * Fits the board at `sequence`, and starts the filter there. Give the `fit` of that very sequence to skip the fitting,
 * or the ratios of an earlier one as `start` to shorten it.
 *
 * @example
 * const { sequence, value: fit } = await view.fullFit();
 * const followed = followFit(data, sequence, { fit });
 * followTo(followed, data, view.sequence);
 */
export function followFit(
  data: LedgerData,
  sequence: number,
  { fit, start }: { fit?: CalibratedFit; start?: Float64Array } = {},
): FollowedFit {
  const episodes = selectEpisodes(data, sequence, {});
  const [design, terms] = [designOf(data, sequence, episodes), termsFor(data, sequence, episodes)];
  const numberingOf = (name: keyof FollowedFit['numbering']): Numbering => {
    const [places, inLedger, inFit] = [new Int32Array(data[`${name}s`].length), data.columns[name], design[name]];
    for (let row = 0; row < episodes.length; row++)
      if (inFit[row] !== NO_TASK) places[inLedger[episodes[row]]] = inFit[row] + 1;
    return { places, count: design[`${name}s`].length };
  };
  return {
    fittedAt: sequence,
    sequence,
    assignment: terms.assignment,
    filter: startFilter(fit ?? fitCalibrated(design, { ...terms, start }), design),
    tallies: tallyDesign(design),
    numbering: { agent: numberingOf('agent'), worker: numberingOf('worker'), task: numberingOf('task') },
  };
}

/** An episode of the ledger as the filter numbers it. Whoever is new to the filter takes the next index. */
export function filterEpisode(
  { numbering }: FollowedFit,
  { columns }: LedgerData,
  number: number,
  score: number,
): Episode {
  const placeOf = (name: keyof typeof numbering): number => {
    const [own, index] = [numbering[name], columns[name][number]];
    if (index === NONE) return NO_TASK;
    own.places = grown(own.places, index + 1);
    own.places[index] ||= ++own.count;
    return own.places[index] - 1;
  };
  return { agent: placeOf('agent'), worker: placeOf('worker'), task: placeOf('task'), score, day: columns.day[number] };
}

/** A Kalman update for each episode up to `sequence`, and the same in reverse for each correction. */
export function followTo(followed: FollowedFit, data: LedgerData, sequence: number): void {
  const { filter, tallies } = followed;
  const update = (score: number, sign: 1 | -1): void => {
    const episode = filterEpisode(followed, data, data.columns.episode[followed.sequence], score);
    (sign > 0 ? addEpisode : removeEpisode)(filter, episode);
    makeRoom(tallies, episode.agent + 1, episode.worker + 1);
    tally(tallies, episode.agent, episode.worker, score, sign);
  };
  while (followed.sequence < sequence) {
    const change = changeAt(data.columns, ++followed.sequence);
    if (change?.out !== undefined) update(change.out, -1);
    if (change?.in !== undefined) update(change.in, 1);
  }
}

/** The filter's present figures for one side. Its tallies are the filter's own, so rank them before the next update. */
export function readFollowed(
  { filter, tallies, numbering, sequence }: FollowedFit,
  data: LedgerData,
  of: Side,
): Fitted {
  const idsOf = (ids: string[], { places, count }: Numbering): string[] => {
    const inOrder = new Array<string>(count);
    for (let index = 0; index < places.length; index++) if (places[index] > 0) inOrder[places[index] - 1] = ids[index];
    return inOrder;
  };
  return {
    model: 'calibrated',
    fit: currentFit(filter, { workers: of === 'workers' }),
    tallies,
    ids: {
      agents: idsOf(data.agents, numbering.agent),
      workers: of === 'workers' ? idsOf(data.workers, numbering.worker) : [],
    },
    vendorPosted: countVendorPosted(data, vendorEpisodes(data, sequence)),
    vendorRun: countVendorRun(data, sequence),
    settled: filter.changes.episodes === 0,
  };
}
