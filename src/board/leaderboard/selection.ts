import { type Design, type SoloScore, selectRows } from '../../rating/design.ts';
import type { FitOptions } from '../../rating/models.ts';
import { isEpisode, isRatedAt, type LedgerData, NONE, ratingAt, scoreAt, statusAt } from '../ledger/columns.ts';
import { OPERATOR_SOURCE, type Source } from '../ledger/store.ts';

export interface Filter {
  /** The start of an O*NET code. */
  occupation?: string;
  sector?: string;
  /** Completion dates in days since 1970, both included. */
  from?: number;
  to?: number;
  /** Also rates the pending episodes of these sources. */
  pendingFrom?: Source[];
  /** Of those, only the episodes of the agent with this index. */
  pendingOf?: number;
}

export const isFiltered = (filter: Filter): boolean => Object.values(filter).some((value) => value !== undefined);

/** Whether an episode has the filter's occupation, sector and dates. */
export function matcherFor(
  { columns, occupations, sectors }: LedgerData,
  filter: Filter,
): (episode: number) => boolean {
  const { occupation, sector, from = Number.NEGATIVE_INFINITY, to = Number.POSITIVE_INFINITY } = filter;
  const isWanted = occupations.map((code) => code.startsWith(occupation ?? ''));
  return (episode) =>
    columns.day[episode] >= from &&
    columns.day[episode] <= to &&
    (occupation === undefined || isWanted[columns.occupation[episode]] === true) &&
    (sector === undefined || sectors[columns.sector[episode]] === sector);
}

/** The numbers of the team episodes that are rated at `sequence` under the filter. */
export function selectEpisodes(data: LedgerData, sequence: number, filter: Filter): Int32Array {
  const { columns } = data;
  const matches = matcherFor(data, filter);
  const includesPending = data.sources.map((source) => filter.pendingFrom?.includes(source));
  const isIncludedPending = (number: number): boolean =>
    includesPending[columns.source[number]] === true &&
    (filter.pendingOf ?? columns.agent[number]) === columns.agent[number] &&
    columns.worker[number] !== NONE &&
    statusAt(columns, number, sequence) === 'pending';

  const selected = new Int32Array(sequence);
  let count = 0;
  for (let number = 1; number <= sequence; number++) {
    if (!isEpisode(columns, number) || !matches(number)) continue;
    if (isRatedAt(columns, number, sequence) || isIncludedPending(number)) selected[count++] = number;
  }
  return selected.subarray(0, count);
}

export function designOf(data: LedgerData, sequence: number, episodes: ArrayLike<number>): Design {
  const { columns, agents, workers, tasks } = data;
  const day = ratingAt(data, sequence).assignment && columns.day;
  const { agent, worker, task, score } = columns;
  const design = selectRows({ agents, workers, tasks, agent, worker, task, score, day }, episodes);
  for (let row = 0; row < episodes.length; row++) design.score[row] = scoreAt(columns, episodes[row], sequence);
  return design;
}

/**
 * What the calibrated model must know of how these episodes came about. Pass it to any fit of them.
 * A vendor chooses its own workers and tasks, so one episode of a vendor's ends a board's random assignment.
 *
 * @example
 * const episodes = selectEpisodes(data, sequence, filter);
 * fitCalibrated(designOf(data, sequence, episodes), termsFor(data, sequence, episodes));
 */
export function termsFor(
  data: LedgerData,
  sequence: number,
  episodes: Iterable<number>,
): Pick<FitOptions, 'assignment' | 'simulated'> {
  const { assignment } = ratingAt(data, sequence);
  const isMixed = assignment === 'random' && countVendorPosted(data, episodes).size > 0;
  return { assignment: isMixed ? 'chosen' : assignment, simulated: data.simulated };
}

/** How many of the episodes a vendor posted, by agent id. */
export function countVendorPosted(
  { columns, agents, sources }: LedgerData,
  episodes: Iterable<number>,
): Map<string, number> {
  const counts = new Map<string, number>();
  if (sources.every((source) => source === OPERATOR_SOURCE)) return counts;
  for (const number of episodes) {
    if (columns.countedAt[number] === number) continue;
    const agent = agents[columns.agent[number]];
    counts.set(agent, (counts.get(agent) ?? 0) + 1);
  }
  return counts;
}

/** The rated episodes that vendors posted. An operator's episode counts from its own entry, and a vendor's from a later one. */
export function* vendorEpisodes({ columns }: LedgerData, sequence: number): Generator<number> {
  for (let number = 1; number <= sequence; number++)
    if (columns.countedAt[number] > number && isRatedAt(columns, number, sequence)) yield number;
}

/** How many of the episodes are of trials, by agent id. Without `episodes`, of all that are rated at `sequence`. */
export function countVendorRun(data: LedgerData, sequence: number, episodes?: Iterable<number>): Map<string, number> {
  const counts = new Map<string, number>();
  if (data.suite === undefined) return counts;
  for (const number of episodes ?? selectEpisodes(data, sequence, {})) {
    const agent = data.agents[data.columns.agent[number]];
    if (data.columns.vendorRun[number]) counts.set(agent, (counts.get(agent) ?? 0) + 1);
  }
  return counts;
}

export function selectDesign(data: LedgerData, sequence: number, filter: Filter): Design {
  return designOf(data, sequence, selectEpisodes(data, sequence, filter));
}

export function selectSolo(data: LedgerData, sequence: number, filter: Filter): SoloScore[] {
  const { columns } = data;
  const matches = matcherFor(data, filter);
  const solo: SoloScore[] = [];
  for (let number = 1; number <= sequence; number++) {
    if (columns.worker[number] !== NONE || columns.task[number] === NONE || !matches(number)) continue;
    if (statusAt(columns, number, sequence) !== 'counted') continue;
    const [agent, task] = [data.agents[columns.agent[number]], data.tasks[columns.task[number]]];
    solo.push({ agent, task, score: scoreAt(columns, number, sequence) });
  }
  return solo;
}
