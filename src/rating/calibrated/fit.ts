import { type Canonical, canonical } from '../canonical.ts';
import type { Design } from '../design.ts';
import { dot, lessMean, mean, sum } from '../vectors.ts';
import { type Belief, mixOverAgentRatio } from './agent-grid.ts';
import { caveatsFor } from './caveats.ts';
import { BLOCKS, type Block, INTERCEPT, type Layout, layOut, part } from './layout.ts';
import { findMode, type Mode } from './mode.ts';
import { expectedNoiseVariance, noiseVariance } from './noise.ts';
import { practiceOf } from './practice.ts';
import { rateAgents } from './rank-draws.ts';
import { agentMeans, centreWeights, solveEffects } from './refit.ts';
import type { CalibratedFit, CalibratedParameters, HeldEffects } from './result.ts';

export type { CalibratedFit } from './result.ts';

export interface CalibratedOptions {
  /** How agents came to their workers and tasks. `chosen` adds the choice terms, and `random`, the default, does not. */
  assignment?: 'chosen' | 'random';
  /** Simulated users neither choose nor learn, so their board has no choice or practice term. */
  simulated?: boolean;
  /** `held.ratios` of an earlier fit of the board. The answer is the same, and comes sooner. */
  start?: Float64Array;
  /** `false` gives plain REML, with no prior and no grid, as mixed-model software does. */
  prior?: boolean;
  seed?: number;
}

const DEFAULT_SEED = 1;
/** This many agents pin down their own SD, so the mode serves as well as the grid. */
const MOST_AGENTS_ON_GRID = 200;

/**
 * Fits `score = intercept + agent + worker + task + choice + practice + noise`, learning every SD from the board.
 * The practice term needs `design.day`.
 *
 * @example
 * const fit = fitCalibrated(design, { assignment: 'chosen' });
 * const later = fitCalibrated(grownDesign, { assignment: 'chosen', start: fit.held.ratios });
 */
export function fitCalibrated(design: Design, options: CalibratedOptions = {}): CalibratedFit {
  if (design.score.length === 0) return emptyFit(design);
  const { prior = true, seed = DEFAULT_SEED } = options;
  const { layout, mode, agentPlace, workerPlace, taskPlace } = estimate(design, options);
  const belief = agentBelief(layout, mode, prior);
  const parameters = parametersAt(layout, mode);
  const variances = mode.equations.variances();
  const [, workers, tasks] = layout.blocks;
  const unspent = Math.max(1, layout.episodes - sum(mode.freedom.subarray(BLOCKS.workers)));
  const adjustment = (...blocks: number[]): Float64Array | null => {
    const moved = movedBy(blocks, layout, mode);
    return moved && inOrder(moved, agentPlace);
  };

  return {
    parameters,
    agents: reordered(rateAgents(belief, seed), agentPlace),
    workers: reordered(rateLevels(workers, layout, mode, variances), workerPlace),
    // Episodes that name no task share a level after the named ones, which is left out.
    tasks: reordered(rateLevels(tasks, layout, mode, variances, taskPlace.length), taskPlace),
    covariance: reorderedMatrix(belief.covariance, agentPlace),
    episodeSd: parameters.noiseSd * Math.sqrt(layout.episodes / unspent),
    caveats: caveatsFor(design, mode.approximate),
    adjustments: { choice: adjustment(BLOCKS.workerChoice, BLOCKS.taskChoice), practice: adjustment(BLOCKS.practice) },
    held: heldEffects(layout, mode, agentPlace, taskPlace),
  };
}

/** The `parameters` of a fit, without the cost of rating anyone. */
export function fitParameters(design: Design, options: CalibratedOptions = {}): CalibratedParameters {
  if (design.score.length === 0) return emptyFit(design).parameters;
  const { layout, mode } = estimate(design, options);
  return parametersAt(layout, mode);
}

/** An order that owes nothing to the order of episodes, to a constant added to their scores, or to unused days. */
export function canonicalForFit(design: Design, usesDays: boolean): Canonical {
  const lowest = design.score.reduce((least, score) => Math.min(least, score), Infinity);
  return canonical(usesDays ? design : { ...design, day: undefined }, lowest);
}

function estimate(
  source: Design,
  { assignment, simulated, start, prior = true, seed = DEFAULT_SEED }: CalibratedOptions,
): Omit<Canonical, 'design'> & { layout: Layout; mode: Mode } {
  const { design, ...places } = canonicalForFit(source, !simulated && practiceOf(source) !== null);
  const layout = layOut(design, { choice: assignment === 'chosen' && !simulated, practice: practiceOf(design) });
  return { ...places, layout, mode: findMode(layout, { prior, seed, start }) };
}

function parametersAt(layout: Layout, { ratios, effects, noise }: Mode): CalibratedParameters {
  const variance = noiseVariance(noise);
  const [agentSd, workerSd, taskSd] = ratios.map((ratio, k) =>
    layout.blocks[k].size > 1 ? Math.sqrt(ratio * variance) : 0,
  );
  return { intercept: mean(agentMeans(layout, effects)), agentSd, workerSd, taskSd, noiseSd: Math.sqrt(variance) };
}

function heldEffects(
  layout: Layout,
  { ratios, effects }: Mode,
  agentPlace: Int32Array,
  taskPlace: Int32Array,
): HeldEffects {
  const [, , tasks, workerChoice, , practice] = layout.blocks.map((block) => part(effects, block));
  return {
    ratios,
    intercept: layout.meanScore + effects[INTERCEPT],
    tasks: tasks.map((_, task) => tasks[taskPlace[task] ?? task]),
    workerChoice: inOrder(workerChoice, agentPlace),
    practice: practice.slice(),
  };
}

/** How far the given blocks moved each agent's mean. Null if the fit has none of them. */
function movedBy(blocks: number[], layout: Layout, { ratios, effects }: Mode): Float64Array | null {
  if (blocks.every((k) => ratios[k] === 0)) return null;
  const without = agentMeans(
    layout,
    solveEffects(
      layout,
      ratios.map((ratio, k) => (blocks.includes(k) ? 0 : ratio)),
    ),
  );
  return agentMeans(layout, effects).map((value, agent) => value - without[agent]);
}

/** The mean of one block's ratings. A level's rating is this, plus its effect less the block's mean. */
interface Centre {
  mean: number;
  variance: number;
  /** With each of the block's effects less their mean. */
  covariances: Float64Array;
}

function centreOf(rated: Block, layout: Layout, { equations, effects }: Mode): Centre {
  const weights = centreWeights(layout, rated);
  const covariances = equations.solve(weights);
  return {
    mean: layout.meanScore + dot(weights, effects),
    variance: dot(weights, covariances),
    covariances: lessMean(part(covariances, rated)),
  };
}

function agentBelief(layout: Layout, mode: Mode, prior: boolean): Belief {
  const agents = layout.blocks[BLOCKS.agents];
  const centre = centreOf(agents, layout, mode);
  const { ratios, equations, effects, noise } = mode;
  const { size } = agents;
  const covariance = equations.agentCovariance();
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++)
      covariance[i * size + j] += centre.variance + (centre.covariances[i] + centre.covariances[j]);
  }
  const atMode: Belief = { mean: lessMean(part(effects, agents)), covariance };
  const variance = expectedNoiseVariance(noise);
  const belief =
    prior && size > 1 && size <= MOST_AGENTS_ON_GRID
      ? mixOverAgentRatio(atMode, ratios[BLOCKS.agents], noise)
      : { ...atMode, covariance: covariance.map((value) => value * variance) };
  return { ...belief, mean: belief.mean.map((value) => centre.mean + value) };
}

function rateLevels(
  block: Block,
  layout: Layout,
  mode: Mode,
  variances: Float64Array,
  count: number = block.size,
): CalibratedFit['workers'] {
  const { effects, noise } = mode;
  const centre = centreOf(block, layout, mode);
  const sigma = part(variances, { ...block, size: count }).map((own, level) => {
    // Nothing is known better than the mean of all the scores, though a sampled variance could claim to be.
    const variance = Math.max(centre.variance + 2 * centre.covariances[level] + own, 1 / layout.episodes);
    return Math.sqrt(variance * expectedNoiseVariance(noise));
  });
  return {
    mu: lessMean(part(effects, block))
      .subarray(0, count)
      .map((effect) => centre.mean + effect),
    sigma,
  };
}

const inOrder = (values: Float64Array, place: Int32Array): Float64Array => values.map((_, i) => values[place[i]]);

/** Puts every column back in the order of the caller's design. */
function reordered<T extends Record<keyof T, Float64Array | Int32Array>>(columns: T, place: Int32Array): T {
  const entries = Object.entries<Float64Array | Int32Array>(columns);
  return Object.fromEntries(entries.map(([name, column]) => [name, column.map((_, i) => column[place[i]])])) as T;
}

function reorderedMatrix(matrix: Float64Array, place: Int32Array): Float64Array {
  const size = place.length;
  const result = new Float64Array(matrix.length);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) result[i * size + j] = matrix[place[i] * size + place[j]];
  }
  return result;
}

function emptyFit(design: Design): CalibratedFit {
  const [none, noRanks] = [new Float64Array(0), new Int32Array(0)];
  return {
    parameters: { intercept: 0, agentSd: 0, workerSd: 0, taskSd: 0, noiseSd: 0 },
    agents: { mu: none, sigma: none, low: none, high: none, best: noRanks, worst: noRanks, pFirst: none },
    workers: { mu: none, sigma: none },
    tasks: { mu: none, sigma: none },
    covariance: none,
    episodeSd: 0,
    caveats: caveatsFor(design, false),
    adjustments: { choice: null, practice: null },
    held: {
      ratios: Float64Array.of(1, 1, 1, 0, 0, 0),
      intercept: 0,
      tasks: none,
      workerChoice: none,

      practice: none,
    },
  };
}
