import { canonical } from '../canonical.ts';
import type { Design } from '../design.ts';
import { dot, mean } from '../vectors.ts';
import { type Belief, mixOverAgentRatio } from './agent-grid.ts';
import { caveatsFor } from './caveats.ts';
import { estimate } from './estimate.ts';
import { type Factor, INTERCEPT, type Layout, layOut, part } from './layout.ts';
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

const DEFAULT_SEED = 1;
/** This many agents pin down their own SD, so the mode serves as well as the grid. */
const MOST_AGENTS_ON_GRID = 200;

/** Fits `score = intercept + agent + worker + task + noise`, learning the four SDs from the board. */
export function fitCalibrated(
  design: Design,
  { prior = true, seed = DEFAULT_SEED }: CalibratedOptions = {},
): CalibratedFit {
  if (design.score.length === 0) return emptyFit(design);
  const { design: ordered, agentPlace, workerPlace, taskPlace } = canonical(design);
  const layout = layOut(ordered);
  const { mode, approximate } = estimate(layout, prior, seed);
  const centre = centreOf(layout, mode);
  const belief = agentBelief(layout, mode, centre, prior);
  const parameters = parametersAt(layout, mode);
  const [, workerFreedom, taskFreedom] = mode.freedom;
  const [, workers, tasks] = layout.factors;
  const unspent = Math.max(1, layout.episodes - workerFreedom - taskFreedom);

  return {
    parameters,
    agents: reordered(rateAgents(belief, layout.meanScore, seed), agentPlace),
    workers: reordered(rateLevels(workers, layout, mode, centre), workerPlace),
    // Episodes that name no task share a level after the named ones, which is left out.
    tasks: reordered(rateLevels({ ...tasks, size: taskPlace.length }, layout, mode, centre), taskPlace),
    covariance: reorderedMatrix(belief.covariance, agentPlace),
    episodeSd: parameters.noiseSd * Math.sqrt(layout.episodes / unspent),
    caveats: caveatsFor(design, approximate),
  };
}

/** The `parameters` of the default fit, without the cost of rating anyone. */
export function fitParameters(design: Design): CalibratedParameters {
  if (design.score.length === 0) return emptyFit(design).parameters;
  const layout = layOut(canonical(design).design);
  return parametersAt(layout, estimate(layout, true, DEFAULT_SEED).mode);
}

function parametersAt({ factors, meanScore }: Layout, { ratios, effects, noise }: Solution): CalibratedParameters {
  const variance = noiseVariance(noise);
  const [agentSd, workerSd, taskSd] = ratios.map((ratio, k) => (factors[k].size > 1 ? Math.sqrt(ratio * variance) : 0));
  return { intercept: meanScore + effects[INTERCEPT], agentSd, workerSd, taskSd, noiseSd: Math.sqrt(variance) };
}

/** The expected score of the board's average agent with its average worker on its average task. */
interface Centre {
  variance: number;
  /** With each effect less its factor's mean. */
  covariances: Float64Array;
}

function centreOf({ factors, counts }: Layout, { equations }: Solution): Centre {
  const weights = new Float64Array(counts.length);
  weights[INTERCEPT] = 1;
  for (const factor of factors) part(weights, factor).fill(1 / factor.size);
  const covariances = equations.solve(weights);
  const variance = dot(weights, covariances);
  for (const factor of factors) {
    const levels = part(covariances, factor);
    const shared = mean(levels);
    levels.set(levels.map((value) => value - shared));
  }
  return { variance, covariances };
}

function agentBelief({ factors: [agents] }: Layout, mode: Solution, centre: Centre, prior: boolean): Belief {
  const { ratios, equations, effects, noise } = mode;
  const { size } = agents;
  const withCentre = part(centre.covariances, agents);
  const covariance = equations.agentCovariance();
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) covariance[i * size + j] += centre.variance + (withCentre[i] + withCentre[j]);
  }
  const atMode: Belief = { mean: part(effects, agents).map((effect) => effects[INTERCEPT] + effect), covariance };
  if (prior && size > 1 && size <= MOST_AGENTS_ON_GRID) return mixOverAgentRatio(atMode, ratios[0], noise);
  const variance = expectedNoiseVariance(noise);
  return { mean: atMode.mean, covariance: covariance.map((value) => value * variance) };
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

function rateLevels(
  factor: Factor,
  layout: Layout,
  { effects, variances, noise }: Solution,
  centre: Centre,
): CalibratedFit['workers'] {
  const withCentre = part(centre.covariances, factor);
  const sigma = part(variances, factor).map((own, level) => {
    // Nothing is known better than the mean of all the scores, though a sampled variance could claim to be.
    const variance = Math.max(centre.variance + 2 * withCentre[level] + own, 1 / layout.episodes);
    return Math.sqrt(variance * expectedNoiseVariance(noise));
  });
  return { mu: part(effects, factor).map((effect) => layout.meanScore + effects[INTERCEPT] + effect), sigma };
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
    tasks: { mu: none, sigma: none },
    covariance: none,
    episodeSd: 0,
    caveats: caveatsFor(design, false),
  };
}
