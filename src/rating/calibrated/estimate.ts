import { clamp, sum } from '../vectors.ts';
import { denseSolver } from './dense-solver.ts';
import type { Ratios } from './equations.ts';
import { iterativeSolver } from './iterative-solver.ts';
import { type Layout, part } from './layout.ts';
import { findMode, type Solution } from './mode.ts';

const [ALWAYS_DENSE, NEVER_DENSE] = [800, 3000];
/** With a larger core, a sampled search first costs less than the factorisations that it saves. */
const LARGEST_CHEAP_CORE = 300;
const [PROBES_TO_START, PROBES_TO_FINISH] = [4, 12];

/** Finds the mode with the solver that suits the board. The choice depends on the board's shape alone. */
export function estimate(layout: Layout, prior: boolean, seed: number): { mode: Solution; approximate: boolean } {
  const guess = guessRatios(layout);
  const sampledMode = (probes: number): Solution =>
    findMode(layout, iterativeSolver(layout, { probes, seed }), prior, guess);
  if (!suitsDense(layout)) return { mode: sampledMode(PROBES_TO_FINISH), approximate: true };
  const start = layout.coreSize > LARGEST_CHEAP_CORE ? sampledMode(PROBES_TO_START).ratios : guess;
  return { mode: findMode(layout, denseSolver(layout), prior, start), approximate: false };
}

/** The dense solver is cubic in the core; the iterative one reads every episode some dozens of times for each agent. */
function suitsDense({ coreSize, episodes, factors: [agents] }: Layout): boolean {
  return coreSize <= ALWAYS_DENSE || (coreSize <= NEVER_DENSE && coreSize ** 3 <= 100 * agents.size * episodes);
}

/** One factor at a time: how much more its levels' means vary than chance would make them. */
function guessRatios({ episodes, factors, counts, totals, sumOfSquares }: Layout): Ratios {
  const explained = totals.map((total, at) => total ** 2 / counts[at]);
  return Float64Array.from(factors, (factor) => {
    const share = sum(part(explained, factor)) / (1 + sumOfSquares);
    const beyondChance = (share * episodes - factor.size) / Math.max(1, episodes - factor.size);
    return clamp(beyondChance / Math.max(0.1, 1 - beyondChance), 0.01, 10);
  });
}
