import { type Design, NO_TASK } from '../design.ts';
import { groupRows, rowsOf } from '../row-groups.ts';
import { clamp, indexes } from '../vectors.ts';
import type { Ratios } from './equations.ts';
import { iterativeSolver } from './iterative-solver.ts';
import { INTERCEPT, layOut } from './layout.ts';
import type { CalibratedParameters } from './result.ts';

/** The folds together may fit this many rows. */
const ROW_BUDGET = 1e6;
const FEWEST_FOLDS = 3;

/**
 * For each of `rows`, its worker's effect as the other episodes show it; null if the worker has no other.
 * Dropping the row from the worker's own mean is not enough, as its score would leak back through the task effects.
 * So the model is solved again without it: one row at a time if that is affordable, and otherwise in folds.
 */
export function heldOutWorkerEffects(
  design: Design,
  parameters: CalibratedParameters,
  rows: Int32Array,
): (number | null)[] {
  const ratios = ratiosOf(parameters);
  const all = indexes(design.score.length);
  const byWorker = groupRows(all, design.worker, design.workers.length);
  const folds = clamp(Math.floor(ROW_BUDGET / all.length), FEWEST_FOLDS, rows.length);
  const foldOf = new Int32Array(all.length).fill(-1);
  for (const [place, row] of rows.entries()) foldOf[row] = place % folds;

  const effects = new Array<number | null>(rows.length).fill(null);
  for (let fold = 0; fold < folds && all.length > 1; fold++) {
    const surplusOf = surplusOverAgentAndTask(
      design,
      ratios,
      all.filter((row) => foldOf[row] !== fold),
    );
    const totals = new Float64Array(design.workers.length);
    for (let row = 0; row < all.length; row++) totals[design.worker[row]] += surplusOf(row);
    for (let place = fold; place < rows.length; place += folds) {
      const worker = design.worker[rows[place]];
      const others = rowsOf(byWorker, worker).length - 1;
      if (others > 0) effects[place] = (totals[worker] - surplusOf(rows[place])) / (others + 1 / ratios[1]);
    }
  }
  return effects;
}

/** Any row's score, less the intercept and the agent and task effects that `fittedRows` give. */
function surplusOverAgentAndTask(design: Design, ratios: Ratios, fittedRows: Int32Array): (row: number) => number {
  const layout = layOut(design, fittedRows);
  const effects = iterativeSolver(layout, { probes: 0, seed: 0 })(ratios).solve(layout.totals);
  const [agents, , tasks] = layout.factors;
  const intercept = layout.meanScore + effects[INTERCEPT];
  return (row) => {
    const task = design.task[row] === NO_TASK ? tasks.size - 1 : design.task[row];
    return design.score[row] - intercept - effects[agents.start + design.agent[row]] - effects[tasks.start + task];
  };
}

function ratiosOf({ agentSd, workerSd, taskSd, noiseSd }: CalibratedParameters): Ratios {
  return Float64Array.of(agentSd, workerSd, taskSd).map((sd) => Math.max(1e-8, (sd / noiseSd) ** 2));
}
