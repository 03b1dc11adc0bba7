import { canonical } from '../canonical.ts';
import type { Design } from '../design.ts';
import { type Belief, mixOverAgentRatio } from './agent-grid.ts';
import { caveatsFor } from './caveats.ts';
import { estimate } from './estimate.ts';
import { INTERCEPT, type Layout, layOut, part } from './layout.ts';
import type { Solution } from './mode.ts';
import { expectedNoiseVariance, noiseVariance } from './noise.ts';
import { Z_95 } from './normal.ts';
import { drawRanks } from './rank-draws.ts';
import type { CalibratedAgents, CalibratedFit, CalibratedParameters } from './result.ts';

export type { CalibratedFit } from './result.ts';

export interface CalibratedOptions {
  /** `false` gives plain REML, with no prior and no grid, as mixed-model software does. */
  prior?: boolean;
  seed?: number;
}

/** This many agents pin down their own SD, so the mode serves as well as the grid. */
const MOST_AGENTS_ON_GRID = 200;

/** Fits `score = intercept + agent + worker + task + noise`, learning the four SDs from the board. */
export function fitCalibrated(design: Design, { prior = true, seed = 1 }: CalibratedOptions = {}): CalibratedFit {
  if (design.score.length === 0) return emptyFit(design);
  const { design: ordered, agentPlace, workerPlace } = canonical(design);
  const layout = layOut(ordered);
  const { mode, approximate } = estimate(layout, prior, seed);
  const belief = agentBelief(layout, mode, prior);
  const parameters = parametersAt(layout, mode);
  const [, workerFreedom, taskFreedom] = mode.freedom;
  const unspent = Math.max(1, layout.episodes - workerFreedom - taskFreedom);

  return {
    parameters,
    agents: reordered(rateAgents(belief, layout.meanScore, seed), agentPlace),
    workers: reordered(rateWorkers(layout, mode, parameters.intercept), workerPlace),
    covariance: reorderedMatrix(belief.covariance, agentPlace),
    episodeSd: parameters.noiseSd * Math.sqrt(layout.episodes / unspent),
    caveats: caveatsFor(design, approximate),
  };
}

function parametersAt({ factors, meanScore }: Layout, { ratios, effects, noise }: Solution): CalibratedParameters {
  const variance = noiseVariance(noise);
  const [agentSd, workerSd, taskSd] = ratios.map((ratio, k) => (factors[k].size > 1 ? Math.sqrt(ratio * variance) : 0));
  return { intercept: meanScore + effects[INTERCEPT], agentSd, workerSd, taskSd, noiseSd: Math.sqrt(variance) };
}

/**
 * No score can tell a factor's mean from the intercept, so that mean keeps its prior variance, independent of all
 * else. Taking this off a variance turns "the average of all workers" into "the average of the board's workers".
 */
function varianceOfMeans({ factors }: Layout, { ratios }: Solution): Float64Array {
  return ratios.map((ratio, k) => ratio / factors[k].size);
}

function agentBelief(layout: Layout, mode: Solution, prior: boolean): Belief {
  const { ratios, equations, effects, noise } = mode;
  const [agents] = layout.factors;
  const [, ofWorkers, ofTasks] = varianceOfMeans(layout, mode);
  const atMode: Belief = {
    mean: part(effects, agents).map((effect) => effects[INTERCEPT] + effect),
    covariance: equations.agentCovariance().map((value) => value - ofWorkers - ofTasks),
  };
  if (prior && agents.size > 1 && agents.size <= MOST_AGENTS_ON_GRID)
    return mixOverAgentRatio(atMode, ratios[0], noise);
  const variance = expectedNoiseVariance(noise);
  return { mean: atMode.mean, covariance: atMode.covariance.map((value) => value * variance) };
}

function rateAgents(belief: Belief, meanScore: number, seed: number): CalibratedAgents {
  const mu = belief.mean.map((value) => meanScore + value);
  const sigma = mu.map((_, agent) => Math.sqrt(belief.covariance[agent * mu.length + agent]));
  return {
    mu,
    sigma,
    low: mu.map((value, agent) => value - Z_95 * sigma[agent]),
    high: mu.map((value, agent) => value + Z_95 * sigma[agent]),
    ...drawRanks(belief, seed),
  };
}

function rateWorkers(layout: Layout, mode: Solution, intercept: number): CalibratedFit['workers'] {
  const { equations, effects, variances, noise } = mode;
  const [, workers] = layout.factors;
  const [ofAgents, , ofTasks] = varianceOfMeans(layout, mode);
  const withIntercept = equations.solve(effects.map((_, at) => Number(at === INTERCEPT)));
  const shared = withIntercept[INTERCEPT] - ofAgents - ofTasks;
  const sigma = part(variances, workers).map((own, worker) => {
    // Nothing is known better than the mean of all the scores, though a sampled variance could claim to be.
    const variance = Math.max(shared + own + 2 * withIntercept[workers.start + worker], 1 / layout.episodes);
    return Math.sqrt(variance * expectedNoiseVariance(noise));
  });
  return { mu: part(effects, workers).map((effect) => intercept + effect), sigma };
}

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
    covariance: none,
    episodeSd: 0,
    caveats: caveatsFor(design, false),
  };
}
