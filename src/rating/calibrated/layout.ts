import { type Design, NO_TASK } from '../design.ts';
import { groupRows } from '../row-groups.ts';
import { dot, indexes, mean } from '../vectors.ts';
import { earlierEpisodes, type Practice, practiceColumn } from './practice.ts';

export const INTERCEPT = 0;
/** The two practice coefficients follow the intercept. */
export const PRACTICE_AT = 1;

/** The blocks of effects that have an SD of their own. Arrays of ratios are in this order. */
export const BLOCKS = { agents: 0, workers: 1, tasks: 2, workerChoice: 3, taskChoice: 4, practice: 5 } as const;

/** The positions that a block takes in the vector of all effects. A term that is left out has size 0. */
export interface Block {
  /** Its value in `BLOCKS`. */
  index: number;
  start: number;
  size: number;
}

/** The optional terms of a fit. */
export interface Terms {
  choice: boolean;
  practice: Practice | null;
}

/**
 * The choice term of workers, or of tasks. It is the same in all of a level's episodes, so it enters as the prior
 * mean of that level's effect: shares · coefficients. Centring the shares would only move the intercept.
 */
export interface Choice {
  levels: Block;
  coefficients: Block;
  /** A sparse matrix: level j has the agents from `starts[j]`, ascending, each with its share of j's episodes. */
  starts: Int32Array;
  agent: Int32Array;
  share: Float64Array;
}

/**
 * A design as the equations need it. Of workers and tasks, the more numerous is absorbed, that is, integrated out,
 * and the other is kept. The vector of effects runs: intercept, practice, agents, kept levels, choice coefficients,
 * absorbed levels. All but the last are the core.
 */
export interface Layout extends Rows {
  episodes: number;
  /** In the order of `BLOCKS`. */
  blocks: Block[];
  kept: Block;
  choices: Choice[];
  coreSize: number;
  /** By position: the diagonal of XᵀX, which counts a level's episodes, and Xᵀy for the centred scores y. */
  counts: Float64Array;
  totals: Float64Array;
  meanScore: number;
  /** Of the centred scores. */
  sumOfSquares: number;
}

/** The design matrix X. Absorbed level j owns the rows from `rowStarts[j]`. */
interface Rows {
  absorbed: Block;
  rowStarts: Int32Array;
  /** The positions of each row's agent and kept level. */
  agentAt: Int32Array;
  keptAt: Int32Array;
  /** Two columns, or none. */
  practice: Float64Array[];
}

export const part = (effects: Float64Array, { start, size }: Block): Float64Array =>
  effects.subarray(start, start + size);

/** Lays out the given rows of `design`, which may repeat. Episodes that name no task share one, after the named ones. */
export function layOut(design: Design, terms: Terms, rows: Int32Array = indexes(design.score.length)): Layout {
  const unnamed = design.tasks.length;
  const task = design.task.map((index) => (index === NO_TASK ? unnamed : index));
  const sizes = [design.agents.length, design.workers.length, unnamed + Number(task.includes(unnamed))];
  const blocks = [...sizes, 0, 0, terms.practice ? 2 : 0].map((size, index) => ({ index, start: 0, size }));
  const [agents, workers, tasks, workerChoice, taskChoice, practice] = blocks;

  const choices: Choice[] = [];
  if (terms.choice) {
    const byAgent = groupRows(rows, design.agent, agents.size).rows;
    for (const [levels, coefficients, column] of [
      [workers, workerChoice, design.worker],
      [tasks, taskChoice, task],
    ] as const) {
      const choice = { levels, coefficients, ...sharesOf(byAgent, design.agent, column, levels.size) };
      if (!sharesVary(choice)) continue;
      coefficients.size = agents.size;
      choices.push(choice);
    }
  }

  const [kept, keptLevel, absorbed, absorbedLevel] =
    tasks.size > workers.size ? [workers, design.worker, tasks, task] : [tasks, task, workers, design.worker];
  let start = PRACTICE_AT;
  for (const block of [practice, agents, kept, workerChoice, taskChoice, absorbed]) {
    block.start = start;
    start += block.size;
  }

  const groups = groupRows(rows, absorbedLevel, absorbed.size);
  const scores = new Float64Array(rows.length).map((_, place) => design.score[groups.rows[place]]);
  const meanScore = mean(scores);
  const centred = scores.map((score) => score - meanScore);
  const matrix: Rows = {
    absorbed,
    rowStarts: groups.starts,
    agentAt: groups.rows.map((row) => agents.start + design.agent[row]),
    keptAt: groups.rows.map((row) => kept.start + keptLevel[row]),
    practice: practiceColumns(design, terms.practice, groups.rows),
  };
  const counts = sumByPosition(matrix, new Float64Array(rows.length).fill(1));
  for (const [k, column] of matrix.practice.entries()) counts[PRACTICE_AT + k] = dot(column, column);
  return {
    ...matrix,
    episodes: rows.length,
    blocks,
    kept,
    choices,
    coreSize: absorbed.start,
    counts,
    totals: sumByPosition(matrix, centred),
    meanScore,
    sumOfSquares: dot(centred, centred),
  };
}

/** Xᵀv: for each effect, the sum of `values` over the rows in which it takes part. */
export function sumByPosition(
  { absorbed, agentAt, keptAt, rowStarts, practice }: Rows,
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
  for (const [k, column] of practice.entries()) sums[PRACTICE_AT + k] = dot(column, values);
  return sums;
}

function practiceColumns({ worker, day }: Design, practice: Practice | null, rows: Int32Array): Float64Array[] {
  if (!practice || !day) return [];
  const earlier = new Float64Array(rows.map((row) => earlierEpisodes(practice, worker[row], day[row])));
  return ([0, 1] as const).map((column) => earlier.map((p) => practiceColumn(practice, column, p)));
}

type Shares = Pick<Choice, 'starts' | 'agent' | 'share'>;

function sharesOf(rowsByAgent: Int32Array, agentOf: Int32Array, levelOf: Int32Array, levels: number): Shares {
  const { rows, starts: rowStarts } = groupRows(rowsByAgent, levelOf, levels);
  const starts = new Int32Array(levels + 1);
  const agent = new Int32Array(rows.length);
  const share = new Float64Array(rows.length);
  let end = 0;
  for (let level = 0; level < levels; level++) {
    for (let at = rowStarts[level]; at < rowStarts[level + 1]; at++) {
      if (end === starts[level] || agent[end - 1] !== agentOf[rows[at]]) agent[end++] = agentOf[rows[at]];
      share[end - 1]++;
    }
    for (let at = starts[level]; at < end; at++) share[at] /= rowStarts[level + 1] - rowStarts[level];
    starts[level + 1] = end;
  }
  return { starts, agent: agent.slice(0, end), share: share.slice(0, end) };
}

/** If every level has the same shares, the term is only another intercept. */
function sharesVary({ starts, agent, share }: Shares): boolean {
  const width = starts[1];
  if (starts.some((start, level) => start !== level * width)) return true;
  return agent.some((index, at) => index !== agent[at % width] || share[at] !== share[at % width]);
}
