import { type Design, NO_TASK } from '../design.ts';
import { groupRows, rowsOf } from '../row-groups.ts';
import { addScaled, clamp, dot, indexes, lessMean } from '../vectors.ts';
import { lessPriorMeans, type Ratios } from './equations.ts';
import { solveIteratively } from './iterative-solver.ts';
import { BLOCKS, type Block, INTERCEPT, type Layout, layOut, part, type Terms } from './layout.ts';
import { earlierEpisodes, practiceEffect, practiceOf } from './practice.ts';

/* The model solved again with its SDs held: on other rows, or without a term. */

export function solveEffects(layout: Layout, ratios: Ratios, tolerance?: number): Float64Array {
  // A ratio of 0 holds its block at 0.
  return solveIteratively(
    layout,
    ratios.map((ratio) => ratio || 1e-12),
    layout.totals,
    tolerance,
  );
}

/**
 * Weights on the effects that give the mean of one block's ratings: the intercept, that block's mean, and the average
 * level of the other two. With choice terms, that average counts each worker or task once for each of its episodes.
 * Otherwise a crowd of one-off workers would set the standard, and μ − 3σ would punish only a panel's agent for the
 * doubt over how the two groups compare.
 */
export function centreWeights({ blocks, choices, counts, episodes }: Layout, rated: Block): Float64Array {
  const weights = new Float64Array(counts.length).fill(1, INTERCEPT, INTERCEPT + 1);
  for (const block of blocks.slice(0, BLOCKS.tasks + 1)) {
    const byEpisode = choices.length > 0 && block !== rated && block.index !== BLOCKS.agents;
    if (byEpisode) addScaled(part(weights, block), 1 / episodes, part(counts, block));
    else part(weights, block).fill(1 / block.size);
  }
  return weights;
}

/** Each agent's expected score with the average worker on the average task. */
export function agentMeans(layout: Layout, effects: Float64Array): Float64Array {
  const agents = layout.blocks[BLOCKS.agents];
  const centre = layout.meanScore + dot(centreWeights(layout, agents), effects);
  return lessMean(part(effects, agents)).map((effect) => centre + effect);
}

export const hasChoice = (ratios: Ratios): boolean => ratios[BLOCKS.workerChoice] > 0 || ratios[BLOCKS.taskChoice] > 0;

/** The terms that a fit with these ratios has. */
export const termsOf = (design: Design, ratios: Ratios): Terms => ({
  choice: hasChoice(ratios),
  practice: ratios[BLOCKS.practice] > 0 ? practiceOf(design) : null,
});

/** The folds together may fit this many rows. */
const ROW_BUDGET = 1e6;
const FEWEST_FOLDS = 3;

/**
 * For each of `rows`, its worker's effect as the other episodes show it; null if the worker has no other.
 * Dropping the row from the worker's own mean is not enough, as its score would leak back through the task effects.
 * So the model is solved again without it: one row at a time if that is affordable, and otherwise in folds.
 */
export function heldOutWorkerEffects(design: Design, ratios: Ratios, rows: Int32Array): (number | null)[] {
  const terms = termsOf(design, ratios);
  const all = indexes(design.score.length);
  const byWorker = groupRows(all, design.worker, design.workers.length);
  const folds = clamp(Math.floor(ROW_BUDGET / all.length), FEWEST_FOLDS, rows.length);
  const foldOf = new Int32Array(all.length).fill(-1);
  for (const [place, row] of rows.entries()) foldOf[row] = place % folds;
  const weight = 1 / ratios[BLOCKS.workers];

  const result = new Array<number | null>(rows.length).fill(null);
  for (let fold = 0; fold < folds && all.length > 1; fold++) {
    const layout = layOut(
      design,
      terms,
      all.filter((row) => foldOf[row] !== fold),
    );
    const effects = solveEffects(layout, ratios);
    const surplusOf = surplusOverAllButWorker(design, terms, layout, effects);
    const deviations = part(lessPriorMeans(layout, effects), layout.blocks[BLOCKS.workers]);
    const workers = part(effects, layout.blocks[BLOCKS.workers]);
    const totals = workers.map((effect, worker) => weight * (effect - deviations[worker]));
    for (let row = 0; row < all.length; row++) totals[design.worker[row]] += surplusOf(row);
    for (let place = fold; place < rows.length; place += folds) {
      const worker = design.worker[rows[place]];
      const others = rowsOf(byWorker, worker).length - 1;
      if (others > 0) result[place] = (totals[worker] - surplusOf(rows[place])) / (others + weight);
    }
  }
  return result;
}

function surplusOverAllButWorker(
  { agent, worker, task, score, day }: Design,
  { practice }: Terms,
  { blocks, meanScore }: Layout,
  effects: Float64Array,
): (row: number) => number {
  const [agents, , tasks, , , coefficients] = blocks.map((block) => part(effects, block));
  return (row) => {
    const ofTask = tasks[task[row] === NO_TASK ? tasks.length - 1 : task[row]];
    const ofPractice =
      practice && day ? practiceEffect(practice, coefficients, earlierEpisodes(practice, worker[row], day[row])) : 0;
    return score[row] - meanScore - effects[INTERCEPT] - agents[agent[row]] - ofTask - ofPractice;
  };
}
