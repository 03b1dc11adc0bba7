import { denseSolver } from './dense-solver.ts';
import { iterativeSolver } from './iterative-solver.ts';
import type { Layout } from './layout.ts';
import { findMode, type Solution } from './mode.ts';

const [ALWAYS_DENSE, NEVER_DENSE] = [1000, 3000];
/** Above this, a rough search first costs less than the factorisations it saves. */
const ROUGH_START_FROM = 400;

/** Finds the mode with the solver that suits the board. The choice depends on the board's shape alone. */
export function estimate(layout: Layout, prior: boolean, seed: number): { mode: Solution; approximate: boolean } {
  const start = Float64Array.of(0.25, 0.25, 0.25);
  const roughMode = (): Solution => findMode(layout, iterativeSolver(layout, seed), prior, start);
  if (!suitsDense(layout)) return { mode: roughMode(), approximate: true };
  const nearby = layout.coreSize > ROUGH_START_FROM ? roughMode().ratios : start;
  return { mode: findMode(layout, denseSolver(layout), prior, nearby), approximate: false };
}

/** The iterative solver reads every episode about twenty times for each agent; the dense one is cubic in the core. */
function suitsDense({ coreSize, episodes, factors: [agents] }: Layout): boolean {
  return coreSize <= ALWAYS_DENSE || (coreSize <= NEVER_DENSE && coreSize ** 3 <= 100 * agents.size * episodes);
}
