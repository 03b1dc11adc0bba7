import { clamp, dot, sum } from '../vectors.ts';
import type { Equations, Ratios, Solver } from './equations.ts';
import { type Layout, part } from './layout.ts';
import { type Noise, noiseVariance, withNoisePrior } from './noise.ts';
import { steadyFactor } from './steady-factor.ts';

/** The posterior of the effects at one set of ratios. */
export interface Solution {
  ratios: Ratios;
  equations: Equations;
  effects: Float64Array;
  variances: Float64Array;
  noise: Noise;
  /** For each factor, how many of its levels the data, and not the prior, have pinned down. */
  freedom: Float64Array;
}

const FACTORS = 3;
/** Beyond these an SD is as good as 0, or the noise is, and the equations only lose digits. */
const [SMALLEST_RATIO, LARGEST_RATIO] = [1e-8, 1e4];
const LONGEST_STEP = 3;
const MOST_STEPS = 100;
/** The search ends when no SD would move by 0.2%, or the deviance would not move at all. */
const [SETTLED_STEP, SETTLED_DEVIANCE] = [4e-3, 1e-7];

/**
 * The ratios that maximise the restricted likelihood, times a Gamma(2, 1) density for each ratio of SDs if `prior`
 * is set. Newton's method on the log ratios; it needs no determinant, so it serves both solvers.
 */
export function findMode(layout: Layout, solver: Solver, prior: boolean, start: Ratios): Solution {
  let solution = solveAt(layout, solver, prior, start);
  let lastStep: Float64Array = new Float64Array(FACTORS);
  const reach = new Float64Array(FACTORS).fill(LONGEST_STEP);

  for (let count = 0; count < MOST_STEPS; count++) {
    const { ratios } = solution;
    const { gradient, curvature } = derivatives(layout, solution, prior);
    const step = steadyFactor(curvature, FACTORS)
      .solve(gradient)
      .map((excess, k) => {
        // Turning back means that the last step passed the mode, so the next must be shorter.
        const turned = excess * lastStep[k] > 0;
        reach[k] = turned ? Math.abs(lastStep[k]) / 2 : Math.min(LONGEST_STEP, 1.5 * reach[k]);
        return clamp(-excess, -reach[k], reach[k]);
      });
    const next = ratios.map((ratio, k) => clamp(ratio * Math.exp(step[k]), SMALLEST_RATIO, LARGEST_RATIO));
    const settled = (ratio: number, k: number): boolean => {
      const moved = Math.abs(Math.log(ratio / ratios[k]));
      const heldBack = moved > 0 && Math.abs(step[k]) === reach[k];
      return (moved < SETTLED_STEP && !heldBack) || moved * Math.abs(gradient[k]) < SETTLED_DEVIANCE;
    };
    if (next.every(settled)) break;
    solution = solveAt(layout, solver, prior, next);
    lastStep = step;
  }
  return solution;
}

function solveAt(layout: Layout, solver: Solver, prior: boolean, ratios: Ratios): Solution {
  const { episodes, factors, totals, sumOfSquares } = layout;
  const equations = solver(ratios);
  const effects = equations.solve(totals);
  const variances = equations.variances();
  const unexplained = Math.max(sumOfSquares - dot(totals, effects), 1e-12 * (1 + sumOfSquares));
  const noise = prior
    ? withNoisePrior({ sumOfSquares: unexplained, degrees: episodes - 1 }, episodes)
    : { sumOfSquares: unexplained, degrees: Math.max(1, episodes - 1) };
  const freedom = ratios.map((ratio, k) => Math.max(0, factors[k].size - 1 - sum(part(variances, factors[k])) / ratio));
  return { ratios, equations, effects, variances, noise, freedom };
}

/** Of the deviance, with respect to the log ratios. The curvature is the average information, made safe. */
function derivatives(
  { factors }: Layout,
  { ratios, equations, effects, noise, freedom }: Solution,
  prior: boolean,
): { gradient: Float64Array; curvature: Float64Array } {
  const variance = noiseVariance(noise);
  const pulls = factors.map((factor, k) => {
    const pull = new Float64Array(effects.length);
    part(pull, factor).set(part(effects, factor).map((effect) => effect / ratios[k]));
    return pull;
  });
  // At the likelihood's peak, the spread of a factor's effects equals its degrees of freedom.
  const spread = pulls.map((pull) => dot(pull, effects) / variance);

  const gradient = new Float64Array(FACTORS);
  const curvature = new Float64Array(FACTORS * FACTORS);
  for (const [k, { size }] of factors.entries()) {
    const response = equations.solve(pulls[k]);
    for (let l = 0; l <= k; l++) {
      curvature[k * FACTORS + l] = -dot(pulls[l], response) / variance - (spread[k] * spread[l]) / noise.degrees;
    }
    const surplus = freedom[k] - spread[k];
    // Average information vanishes with the effects. This is the term it lacks, exact in a balanced design.
    const nearZero = Math.max(0, surplus) * (1 - freedom[k] / size);
    const sdRatio = Math.sqrt(ratios[k]);
    gradient[k] = surplus + (prior ? sdRatio - 1 : 0);
    const information = Math.max(0, spread[k] + curvature[k * FACTORS + k]);
    // The ridge holds the step still along a direction that the data cannot see.
    const ridge = 1e-6 * spread[k] + 1e-9;
    curvature[k * FACTORS + k] = information + nearZero + (prior ? sdRatio / 2 : 0) + ridge;
  }
  return { gradient, curvature };
}
