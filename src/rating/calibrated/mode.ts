import { factorWithRidge } from '../cholesky.ts';
import { lowerIndex } from '../published/posterior.ts';
import { clamp, dot, sum } from '../vectors.ts';
import { denseSolver } from './dense-solver.ts';
import { type Equations, lessPriorMeans, lessPriorMeansTransposed, type Ratios, type Solver } from './equations.ts';
import { iterativeSolver } from './iterative-solver.ts';
import { BLOCKS, type Layout, part } from './layout.ts';
import { type Noise, noiseVariance, withNoisePrior } from './noise.ts';

/** The posterior of the effects at one set of ratios. */
interface Solution {
  ratios: Ratios;
  equations: Equations;
  effects: Float64Array;
  noise: Noise;
}

export interface Mode extends Solution {
  /** `Equations.freedom`. */
  freedom: Float64Array;
  /** Whether random probes had a part in it. */
  approximate: boolean;
}

export interface Search {
  prior: boolean;
  seed: number;
  /** The ratios of an earlier fit. */
  start?: Ratios;
}

/** Sizes of the core. Past the first, a sampled search to begin with costs less than the factorisations that it saves. */
const [CHEAP_CORE, ALWAYS_DENSE, NEVER_DENSE] = [300, 800, 3000];
/** A smaller board may have two modes, and is quick to fit, so its search always starts in the same place. */
const FEWEST_EPISODES_TO_WARM_START = 2000;
const FEW_PROBES = 3;
/** Of the solves within a search. An error in the curvature only slows it down. */
const [GRADIENT_TOLERANCE, CURVATURE_TOLERANCE] = [1e-5, 1e-2];

/**
 * The ratios that maximise the restricted likelihood, times a Gamma(2, 1) density for each ratio of SDs if `prior` is
 * set. Which solver finds them depends on the board's shape alone.
 */
export function findMode(layout: Layout, { prior, seed, start }: Search): Mode {
  const { coreSize, episodes } = layout;
  const isExact = suitsDense(layout);
  const solver = isExact ? denseSolver(layout) : iterativeSolver(layout, seed);

  let ratios = guessRatios(layout);
  if (start && episodes >= FEWEST_EPISODES_TO_WARM_START) {
    ratios = ratios.map((guess, k) => (guess > 0 && start[k] > 0 ? start[k] : guess));
  } else if (coreSize > CHEAP_CORE) {
    ratios = newton(layout, iterativeSolver(layout, seed, FEW_PROBES), prior, ratios, isNear);
  }
  // Where steps are cheap, and their length is a poor guide to the error, allow for more doubt.
  const caution = episodes < FEWEST_EPISODES_TO_WARM_START && coreSize <= CHEAP_CORE ? 4 : 1;
  ratios = newton(layout, solver, prior, ratios, (logs, step) => roundsSafely(logs, step, caution));

  const solution = solveAt(
    layout,
    solver,
    prior,
    ratios.map((ratio) => Math.exp(rounded(Math.log(ratio)))),
  );
  return { ...solution, freedom: solution.equations.freedom(FEW_PROBES), approximate: !isExact };
}

/** The dense solver is cubic in the core; the iterative one reads every episode some dozens of times for each solve. */
function suitsDense({ coreSize, episodes, blocks: [agents] }: Layout): boolean {
  const solves = clamp(agents.size, 50, 300);
  return coreSize <= ALWAYS_DENSE || (coreSize <= NEVER_DENSE && coreSize ** 3 <= 100 * solves * episodes);
}

/**
 * The mode's log ratios are rounded to this step, which moves an SD by under 0.4%. The search ends once the rounding
 * is beyond doubt, so searches from different starts end on the very same numbers, and in few steps.
 */
const ROUNDING = 1 / 64;
const rounded = (log: number): number => Math.round(log / ROUNDING) * ROUNDING;

type Done = (logs: Float64Array, step: Float64Array) => boolean;

const longest = (step: Float64Array): number => Math.max(...step.map(Math.abs));
const isNear: Done = (_, step) => longest(step) < 0.3;

function roundsSafely(logs: Float64Array, step: Float64Array, caution: number): boolean {
  return logs.every((log, k) => {
    const doubt = caution * (Math.abs(step[k]) + longest(step) / 8);
    return rounded(log - doubt) === rounded(log + doubt);
  });
}

/** One factor at a time: how much more its levels' means vary than chance would make them. */
function guessRatios({ episodes, blocks, counts, totals, sumOfSquares }: Layout): Ratios {
  const explained = totals.map((total, at) => total ** 2 / counts[at]);
  return Float64Array.from(blocks, (block) => {
    if (block.index > BLOCKS.tasks) return block.size > 0 ? 0.1 : 0;
    if (block.size === 1) return 1;
    const share = sum(part(explained, block)) / (1 + sumOfSquares);
    const beyondChance = (share * episodes - block.size) / Math.max(1, episodes - block.size);
    return clamp(beyondChance / Math.max(0.1, 1 - beyondChance), 0.01, 10);
  });
}

/** Beyond these an SD is as good as 0, or the noise is, and the equations only lose digits. */
const [SMALLEST_LOG, LARGEST_LOG] = [Math.log(1e-8), Math.log(1e4)];
const [LONGEST_STEP, MOST_STEPS] = [3, 100];
/** A step that promises less than this in deviance is along a direction that the data cannot see. */
const NO_GAIN = 1e-11;

/** Newton's method on the log ratios. It needs no determinant, so it serves both solvers. */
function newton(layout: Layout, solver: Solver, prior: boolean, start: Ratios, isDone: Done): Ratios {
  const present = layout.blocks.filter(({ size }) => size > 0).map(({ index }) => index);
  const ratios = start.slice();
  const reach = new Float64Array(present.length).fill(LONGEST_STEP);
  let logs = Float64Array.from(present, (k) => Math.log(start[k]));
  let lastStep: Float64Array = new Float64Array(present.length);
  let lastGradient: Float64Array = new Float64Array(present.length);

  for (let count = 0; count < MOST_STEPS; count++) {
    const { gradient, curvature } = derivatives(
      layout,
      solveAt(layout, solver, prior, ratios.slice(), GRADIENT_TOLERANCE),
      prior,
    );
    if (longest(lastStep) < 1)
      fitSecant(
        curvature,
        lastStep,
        gradient.map((value, k) => value - lastGradient[k]),
      );
    lastGradient = gradient;
    const wanted = factorWithRidge(curvature, present.length)
      .solve(gradient)
      .map((excess, k) => clamp(logs[k] - excess, SMALLEST_LOG, LARGEST_LOG) - logs[k]);
    const step = wanted.map((length, k) => {
      // Turning back means that the last step passed the mode, so the next must be shorter.
      const turned = length * lastStep[k] < 0;
      reach[k] = turned
        ? Math.max(Math.abs(lastStep[k]), longest(lastStep) / 4) / 2
        : Math.min(LONGEST_STEP, 2 * reach[k]);
      return clamp(length, -reach[k], reach[k]);
    });
    logs = logs.map((log, k) => log + step[k]);
    lastStep = step;
    for (const [place, k] of present.entries()) ratios[k] = Math.exp(logs[place]);
    if (isDone(logs, wanted) || wanted.every((length, k) => Math.abs(length * gradient[k]) < NO_GAIN)) break;
  }
  return ratios;
}

/**
 * Average information misjudges a block that the data say little about, and the search then creeps. A BFGS update
 * makes `curvature` agree with how the gradient changed over the last step.
 */
function fitSecant(curvature: Float64Array, step: Float64Array, change: Float64Array): void {
  const size = step.length;
  const entry = (k: number, l: number): number => curvature[lowerIndex(k, l, size)];
  const foreseen = step.map((_, k) => step.reduce((total, length, l) => total + entry(k, l) * length, 0));
  const [expected, found] = [dot(foreseen, step), dot(change, step)];
  if (!(found > expected / 5 && expected > 0)) return;
  for (let k = 0; k < size; k++) {
    for (let l = 0; l <= k; l++)
      curvature[k * size + l] += (change[k] * change[l]) / found - (foreseen[k] * foreseen[l]) / expected;
  }
}

function solveAt(
  { episodes, totals, sumOfSquares }: Layout,
  solver: Solver,
  prior: boolean,
  ratios: Ratios,
  tolerance?: number,
): Solution {
  const equations = solver(ratios);
  const effects = equations.solve(totals, tolerance);
  const unexplained = Math.max(sumOfSquares - dot(totals, effects), 1e-12 * (1 + sumOfSquares));
  const noise = prior
    ? withNoisePrior({ sumOfSquares: unexplained, degrees: episodes - 1 }, episodes)
    : { sumOfSquares: unexplained, degrees: Math.max(1, episodes - 1) };
  return { ratios, equations, effects, noise };
}

/** Of the deviance, with respect to the log ratios of the blocks present. The curvature is the average information. */
function derivatives(
  layout: Layout,
  { ratios, equations, effects, noise }: Solution,
  prior: boolean,
): { gradient: Float64Array; curvature: Float64Array } {
  const blocks = layout.blocks.filter(({ size }) => size > 0);
  const variance = noiseVariance(noise);
  const freedom = equations.freedom();
  const deviations = lessPriorMeans(layout, effects);
  const pulls = blocks.map((block) => {
    const pull = new Float64Array(effects.length);
    part(pull, block).set(part(deviations, block).map((deviation) => deviation / ratios[block.index]));
    return lessPriorMeansTransposed(layout, pull);
  });
  // At the likelihood's peak, the spread of a block's effects equals its degrees of freedom.
  const spread = pulls.map((pull) => dot(pull, effects) / variance);

  const count = blocks.length;
  const gradient = new Float64Array(count);
  const curvature = new Float64Array(count * count);
  for (const [k, { index, size }] of blocks.entries()) {
    const response = equations.solve(pulls[k], CURVATURE_TOLERANCE);
    for (let l = 0; l <= k; l++) {
      curvature[k * count + l] = -dot(pulls[l], response) / variance - (spread[k] * spread[l]) / noise.degrees;
    }
    const surplus = freedom[index] - spread[k];
    // Average information vanishes with the effects. This is the term it lacks, exact in a balanced design.
    const nearZero = Math.max(0, surplus) * (1 - freedom[index] / size);
    const sdRatio = Math.sqrt(ratios[index]);
    gradient[k] = surplus + (prior ? sdRatio - 1 : 0);
    const information = Math.max(0, spread[k] + curvature[k * count + k]);
    // The ridge holds the step still along a direction that the data cannot see.
    const ridge = 1e-6 * spread[k] + 1e-9;
    curvature[k * count + k] = information + nearZero + (prior ? sdRatio / 2 : 0) + ridge;
  }
  return { gradient, curvature };
}
