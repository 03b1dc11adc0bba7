import { conjugateGradients, type LinearMap } from '../conjugate-gradients.ts';
import { type Random, seededRandom } from '../random.ts';
import { dot, lessMean, mean, sum } from '../vectors.ts';
import { centred, conditionalAgentCovariance } from './dense-solver.ts';
import {
  type Equations,
  lessPriorMeans,
  lessPriorMeansTransposed,
  Precision,
  type Ratios,
  type Solver,
} from './equations.ts';
import { BLOCKS, type Layout, part, sumByPosition } from './layout.ts';
import { preconditioner } from './preconditioner.ts';

/** Sampling error dwarfs the loose tolerance, so the probes need no better. */
const [TIGHT, LOOSE] = [1e-8, 1e-3];
const PROBES = 12;
/** Up to this many agents each get a solve of their own. More share `AGENT_PROBES` solves. */
const [MOST_AGENTS_SOLVED, AGENT_PROBES] = [200, 32];
/** So many kept levels add little to a factorisation of the agents. */
const FEW_KEPT = 500;

type Solve = Equations['solve'];

/**
 * Conjugate gradients, linear in the episodes in time and memory. Effects are exact. Traces and variances come from
 * random probes, which are the same at every call, so that they are smooth functions of the ratios.
 */
export function iterativeSolver(layout: Layout, seed: number, probes: number = PROBES): Solver {
  return (ratios) => {
    const precision = new Precision(layout, ratios);
    const solveCore = coreSolver(precision);
    const solve: Solve = (b, tolerance = TIGHT) => precision.solve(b, (reduced) => solveCore(reduced, tolerance));
    return {
      solve,
      freedom: (count = probes) => sampledFreedom(precision, (b) => solve(b, LOOSE), count, seededRandom(seed)),
      variances: () => sampledVariances(precision, (b) => solve(b, 10 * LOOSE), probes, seededRandom(seed)),
      agentCovariance: () =>
        layout.blocks[0].size <= MOST_AGENTS_SOLVED
          ? solvedAgentCovariance(layout, (b) => solveCore(b, 1e-6))
          : probedAgentCovariance(precision, (b) => solveCore(b, LOOSE), seededRandom(seed)),
    };
  };
}

/** The x for which C x = b. */
export function solveIteratively(
  layout: Layout,
  ratios: Ratios,
  b: Float64Array,
  tolerance: number = TIGHT,
): Float64Array {
  const precision = new Precision(layout, ratios);
  return precision.solve(b, (reduced) => coreSolver(precision)(reduced, tolerance));
}

function coreSolver(precision: Precision): (b: Float64Array, tolerance: number) => Float64Array {
  const whole = new Float64Array(precision.diagonal.length);
  const multiply: LinearMap = (x, result) => {
    whole.set(x);
    precision.multiplyCore(whole, result);
  };
  const precondition = preconditioner(precision, multiply);
  return (b, tolerance) => conjugateGradients(multiply, precondition, b, tolerance);
}

const randomSign = (random: Random): number => (random() < 0.5 ? -1 : 1);

/**
 * Hutchinson's estimate of each block's trace. The probes leave out a block's mean, which no score can tell from the
 * intercept, so the error is small both where the data pin a block down and where they say nothing.
 */
function sampledFreedom({ layout, ratios }: Precision, solve: Solve, probes: number, random: Random): Float64Array {
  const freedom = new Float64Array(ratios.length);
  const blocks = layout.blocks.filter(({ size }) => size > 1);
  const probe = new Float64Array(layout.counts.length);
  for (let count = 0; count < probes; count++) {
    for (const block of blocks) {
      const values = part(probe, block);
      for (let i = 0; i < block.size; i++) values[i] = block.size > 20 ? randomSign(random) : random() - 0.5;
      const isPractice = block.index === BLOCKS.practice;
      const [centre, dimensions] = isPractice ? [0, block.size] : [mean(values), block.size - 1];
      for (let i = 0; i < block.size; i++) values[i] -= centre;
      const scale = Math.sqrt(dimensions / ratios[block.index] / (dot(values, values) || 1));
      for (let i = 0; i < block.size; i++) values[i] *= scale;
      freedom[block.index] += dimensions;
    }
    const response = lessPriorMeans(layout, solve(lessPriorMeansTransposed(layout, probe)));
    for (const block of blocks) freedom[block.index] -= dot(part(probe, block), part(response, block));
  }
  return freedom.map((total) => Math.max(0, total / probes));
}

/**
 * When z has covariance C, x = C⁻¹z has covariance C⁻¹. Most of a level's variance needs no sampling: it is 1/d given
 * all the other effects. The probes estimate the rest, which is the spread of its mean given those others.
 */
function sampledVariances({ layout, diagonal }: Precision, solve: Solve, probes: number, random: Random): Float64Array {
  const { kept, absorbed, counts, episodes } = layout;
  const variances = new Float64Array(diagonal.length);
  for (let probe = 0; probe < probes; probe++) {
    const fromPrior = diagonal.map((d, at) => randomSign(random) * Math.sqrt(d - counts[at]));
    const fromRows = sumByPosition(
      layout,
      new Float64Array(episodes).map(() => randomSign(random)),
    );
    const z = lessPriorMeansTransposed(layout, fromPrior).map((value, at) => value + fromRows[at]);
    const conditionalMeans = solve(z).map((value, at) => value - z[at] / diagonal[at]);
    for (const block of [kept, absorbed]) {
      const centre = mean(part(conditionalMeans, block));
      for (let at = block.start; at < block.start + block.size; at++) {
        variances[at] += (conditionalMeans[at] - centre) ** 2 / probes;
      }
    }
  }
  for (const block of [kept, absorbed]) {
    const { start, size } = block;
    // With the 2/size below, this allows for the block's mean having been taken off.
    const ofMean = sum(part(diagonal, block).map((d) => 1 / d)) / size ** 2;
    for (let at = start; at < start + size; at++) variances[at] += (1 - 2 / size) / diagonal[at] + ofMean;
  }
  return variances;
}

/** The agents' covariance, centred, times `weights`. */
function timesAgentCovariance(
  { blocks: [agents], coreSize }: Layout,
  solveCore: Solve,
  weights: Float64Array,
): Float64Array {
  const b = new Float64Array(coreSize);
  b.set(lessMean(weights), agents.start);
  return lessMean(part(solveCore(b), agents));
}

function solvedAgentCovariance(layout: Layout, solveCore: Solve): Float64Array {
  const { size } = layout.blocks[0];
  const result = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    const column = timesAgentCovariance(layout, solveCore, new Float64Array(size).fill(1, i, i + 1));
    // Each entry is found twice, and the mean of the two is exactly symmetric.
    for (let j = 0; j < size; j++) {
      result[i * size + j] += column[j] / 2;
      result[j * size + i] += column[j] / 2;
    }
  }
  return result;
}

/**
 * One factorisation gives the covariance if the choice terms were known, and the kept levels too if they are many.
 * Not knowing them adds a variance to each agent, which probes measure for many agents at once.
 */
function probedAgentCovariance(precision: Precision, solveCore: Solve, random: Random): Float64Array {
  const { layout } = precision;
  const { kept } = layout;
  const { size } = layout.blocks[0];
  const result = conditionalAgentCovariance(precision, kept.start + (kept.size <= FEW_KEPT ? kept.size : 0));
  const added = new Float64Array(size);
  for (let first = 0; first < AGENT_PROBES; first++) {
    const signs = new Float64Array(size);
    for (let i = first; i < size; i += AGENT_PROBES) signs[i] = randomSign(random);
    const product = timesAgentCovariance(layout, solveCore, signs);
    for (let i = first; i < size; i += AGENT_PROBES) {
      added[i] = signs[i] * (product[i] - dot(result.subarray(i * size, (i + 1) * size), signs));
    }
  }
  for (let i = 0; i < size; i++) result[i * size + i] += Math.max(0, added[i]);
  return centred(result, size);
}
