import { type Design, NO_DAY } from '../design.ts';
import { groupRows } from '../row-groups.ts';
import { indexes } from '../vectors.ts';

/** When each worker worked, and the scale of the two practice columns: p and log(1 + p). Plain data. */
export interface Practice {
  /** Worker j's days, ascending, run from `starts[j]` to `starts[j + 1]`. */
  days: Int32Array;
  starts: Int32Array;
  /** Of each column, over the board's episodes. */
  means: [number, number];
  sds: [number, number];
}

/** Null if no worker has episodes on two days, since every p is then 0. */
export function practiceOf({ workers, worker, day }: Design): Practice | null {
  if (!day) return null;
  const dated = indexes(day.length).filter((row) => day[row] !== NO_DAY);
  const { rows, starts } = groupRows(dated, worker, workers.length);
  const days = rows.map((row) => day[row]);
  for (let j = 0; j < workers.length; j++) {
    if (starts[j + 1] - starts[j] > 1) days.subarray(starts[j], starts[j + 1]).sort();
  }

  // Summing over a histogram gives the same digits in any order of episodes.
  const episodesAt = new Int32Array(day.length);
  for (let row = 0; row < day.length; row++) episodesAt[earlierEpisodes({ days, starts }, worker[row], day[row])]++;
  if (episodesAt[0] === day.length) return null;
  const average = (value: (p: number) => number): number =>
    episodesAt.reduce((total, count, p) => (count > 0 ? total + count * value(p) : total), 0) / day.length;
  const means: Practice['means'] = [average((p) => p), average(Math.log1p)];
  const variances = [average((p) => (p - means[0]) ** 2), average((p) => (Math.log1p(p) - means[1]) ** 2)];
  return { days, starts, means, sds: [Math.sqrt(variances[0]), Math.sqrt(variances[1])] };
}

/** p: how many of the worker's episodes fell before `day`. It is 0 for a new worker, and for an episode with no day. */
export function earlierEpisodes(
  { days, starts }: Pick<Practice, 'days' | 'starts'>,
  worker: number,
  day: number,
): number {
  if (worker + 1 >= starts.length) return 0;
  let low = starts[worker];
  let high = starts[worker + 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (days[middle] < day) low = middle + 1;
    else high = middle;
  }
  return low - starts[worker];
}

export const practiceColumn = ({ means, sds }: Practice, column: 0 | 1, p: number): number =>
  ((column === 0 ? p : Math.log1p(p)) - means[column]) / sds[column];

export const practiceEffect = (practice: Practice, coefficients: Float64Array, p: number): number =>
  coefficients[0] * practiceColumn(practice, 0, p) + coefficients[1] * practiceColumn(practice, 1, p);
