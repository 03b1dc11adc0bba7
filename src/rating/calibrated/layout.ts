import { type Design, NO_TASK } from '../design.ts';
import { groupRows } from '../row-groups.ts';
import { dot, indexes, mean } from '../vectors.ts';

export const INTERCEPT = 0;

/** The positions that agents, workers or tasks take in the vector of all effects. */
export interface Factor {
  start: number;
  size: number;
}

/**
 * A design as the equations need it. The vector of effects runs: intercept, agents, kept factor, absorbed factor.
 * Of workers and tasks, the more numerous is absorbed, that is, integrated out. What is left is the core.
 */
export interface Layout {
  episodes: number;
  /** Agents, workers, tasks. */
  factors: [Factor, Factor, Factor];
  absorbed: Factor;
  coreSize: number;
  /** The positions of each row's agent and kept level. Absorbed level j owns the rows from `rowStarts[j]`. */
  agentAt: Int32Array;
  keptAt: Int32Array;
  rowStarts: Int32Array;
  /** By position: episodes, and the sum of their centred scores. */
  counts: Float64Array;
  totals: Float64Array;
  meanScore: number;
  /** Of the centred scores. */
  sumOfSquares: number;
}

export const part = (effects: Float64Array, { start, size }: Factor): Float64Array =>
  effects.subarray(start, start + size);

/** The weights, over `length` positions, that give one level's effect less its factor's mean. */
export function lessMean(factor: Factor, level: number, length: number): Float64Array {
  const weights = new Float64Array(length);
  part(weights, factor).fill(-1 / factor.size)[level] += 1;
  return weights;
}

/** Lays out the given rows of `design`. Episodes that name no task share one, after the named ones. */
export function layOut(design: Design, rows: Int32Array = indexes(design.score.length)): Layout {
  const unnamed = design.tasks.length;
  const task = design.task.map((index) => (index === NO_TASK ? unnamed : index));
  const agents: Factor = { start: 1, size: design.agents.length };
  const workers: Factor = { start: 0, size: design.workers.length };
  const tasks: Factor = { start: 0, size: unnamed + Number(task.includes(unnamed)) };
  const [kept, keptLevel, absorbed, absorbedLevel] =
    tasks.size > workers.size ? [workers, design.worker, tasks, task] : [tasks, task, workers, design.worker];
  kept.start = agents.start + agents.size;
  absorbed.start = kept.start + kept.size;

  const groups = groupRows(rows, absorbedLevel, absorbed.size);
  const agentAt = groups.rows.map((row) => agents.start + design.agent[row]);
  const keptAt = groups.rows.map((row) => kept.start + keptLevel[row]);
  const scores = new Float64Array(rows.length).map((_, place) => design.score[groups.rows[place]]);
  const meanScore = mean(scores);
  const centred = scores.map((score) => score - meanScore);

  const incidence = { absorbed, agentAt, keptAt, rowStarts: groups.starts };
  return {
    ...incidence,
    episodes: rows.length,
    factors: [agents, workers, tasks],
    coreSize: absorbed.start,
    counts: sumByPosition(incidence, new Float64Array(rows.length).fill(1)),
    totals: sumByPosition(incidence, centred),
    meanScore,
    sumOfSquares: dot(centred, centred),
  };
}

/** Xᵀv: for each effect, the sum of `values` over the rows in which it takes part. */
export function sumByPosition(
  { absorbed, agentAt, keptAt, rowStarts }: Pick<Layout, 'absorbed' | 'agentAt' | 'keptAt' | 'rowStarts'>,
  values: Float64Array,
): Float64Array {
  const sums = new Float64Array(absorbed.start + absorbed.size);
  for (let level = 0; level < absorbed.size; level++) {
    let total = 0;
    for (let row = rowStarts[level]; row < rowStarts[level + 1]; row++) {
      sums[agentAt[row]] += values[row];
      sums[keptAt[row]] += values[row];
      total += values[row];
    }
    sums[absorbed.start + level] = total;
    sums[INTERCEPT] += total;
  }
  return sums;
}
