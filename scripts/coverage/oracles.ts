import { BLOCKS, layOut, part } from '../../src/rating/calibrated/layout.ts';
import { practiceOf } from '../../src/rating/calibrated/practice.ts';
import { solveEffects } from '../../src/rating/calibrated/refit.ts';
import type { Design } from '../../src/rating/design.ts';
import { type Shape, TRUTH } from '../synthetic-board.ts';

/* Yardsticks for the ranking: the same model's agent effects, given what no real board knows. */

/** Ratios of variances. A choice term has no true one, since the simulation does not draw it from a prior. */
interface ChoiceRatios {
  workers: number;
  tasks: number;
}

/** Of 0, 0.01, 0.03, 0.1, 0.3, 1 and 10, this misorders the fewest pairs over all designs. */
const BEST_OVERALL = 0.1;
/** Wide enough that the data decide. */
const WIDE = 1;

/** Knows the true SDs, but not whether the pairing is biased, unless it is declared random. */
export function oracleEffects(design: Design, shape: Shape, isDeclaredRandom: boolean): Float64Array {
  const ratio = isDeclaredRandom ? 0 : BEST_OVERALL;
  return agentEffects(design, shape, { workers: ratio, tasks: ratio });
}

/** Also knows which choice term the design needs, and leaves out any other. */
export function informedOracleEffects(design: Design, shape: Shape): Float64Array {
  const { bias } = shape;
  return agentEffects(design, shape, {
    workers: bias === 'skilled workers prefer an agent' ? WIDE : 0,
    tasks: bias === 'one agent gets the easy tasks' || bias === 'agents meet tasks of different difficulty' ? WIDE : 0,
  });
}

function agentEffects(design: Design, { agentSd = TRUTH.agentSd }: Shape, choice: ChoiceRatios): Float64Array {
  const layout = layOut(design, { choice: choice.workers + choice.tasks > 0, practice: practiceOf(design) });
  const known = [agentSd, TRUTH.workerSd, TRUTH.taskSd].map((sd) => (sd / TRUTH.noiseSd) ** 2);
  const effects = solveEffects(layout, Float64Array.of(...known, choice.workers, choice.tasks, WIDE));
  return part(effects, layout.blocks[BLOCKS.agents]);
}
