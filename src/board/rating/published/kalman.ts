import { grown } from '../grow.ts';
import { priorWeight } from './parameters.ts';
import { type Posterior, workerSurplus } from './posterior.ts';
import { makeRoom, meetingsEnd, meetingsStart, tally, workerEpisodes } from './tallies.ts';

/** Adds one episode by a Kalman measurement update: O(agents²), however many workers there are. */
export function observe(posterior: Posterior, agent: number, worker: number, score: number): void {
  if (agent >= posterior.tallies.agents) admitAgents(posterior, agent + 1);
  makeRoom(posterior.tallies, 0, worker + 1);
  measure(posterior, agent, worker, score, 1);
  tally(posterior.tallies, agent, worker, score, 1);
}

/** Takes back an observed episode: the same update with its noise variance negated. */
export function unobserve(posterior: Posterior, agent: number, worker: number, score: number): void {
  tally(posterior.tallies, agent, worker, score, -1);
  measure(posterior, agent, worker, score, -1);
}

let scratch = new Float64Array(0);

/**
 * Given the agents, the worker's skill is (s − c·m)/d with variance 1/d. So the episode observes
 * x = eᵢ − c/d over the agents alone, with value y − s/d and noise variance 1 + 1/d.
 */
function measure(posterior: Posterior, agent: number, worker: number, score: number, sign: 1 | -1): void {
  const { parameters, tallies, mean, covariance, stride } = posterior;
  const { agents, meetings } = tallies;
  const start = meetingsStart(tallies, worker);
  const end = meetingsEnd(tallies, worker);
  const d = priorWeight(parameters) + workerEpisodes(tallies, worker);

  scratch = grown(scratch, agents);
  const gain = scratch; // Σx, not yet divided by the innovation's variance
  gain.fill(0, 0, agents);
  addColumn(gain, agents, 1, covariance, stride, agent);
  for (let meeting = start; meeting < end; meeting += 2) {
    addColumn(gain, agents, -meetings[meeting + 1] / d, covariance, stride, meetings[meeting]);
  }

  let innovation = score - 2 * parameters.mu0 - workerSurplus(parameters, tallies, worker) / d - mean[agent];
  let variance = sign * (1 + 1 / d) + gain[agent];
  for (let meeting = start; meeting < end; meeting += 2) {
    const weight = meetings[meeting + 1] / d;
    innovation += weight * mean[meetings[meeting]];
    variance -= weight * gain[meetings[meeting]];
  }

  for (let i = 0; i < agents; i++) {
    const step = gain[i] / variance;
    mean[i] += step * innovation;
    subtractScaled(covariance, i * stride, step, gain, i + 1);
  }
}

/** Of a symmetric matrix of which only the lower triangle is kept: along the row, then down from the diagonal. */
function addColumn(
  sum: Float64Array,
  size: number,
  weight: number,
  lower: Float64Array,
  stride: number,
  column: number,
): void {
  let at = (column * stride) | 0;
  for (let i = 0; i < column; i++, at++) sum[i] += weight * lower[at];
  for (let i = column; i < size; i++, at = (at + stride) | 0) sum[i] += weight * lower[at];
}

/** Nearly all the time goes here on a board with many agents. V8 does not unroll loops itself. */
function subtractScaled(
  target: Float64Array,
  start: number,
  scale: number,
  values: Float64Array,
  length: number,
): void {
  let at = start | 0;
  let j = 0;
  for (; j < length - 3; j += 4, at = (at + 4) | 0) {
    target[at] -= scale * values[j];
    target[(at + 1) | 0] -= scale * values[(j + 1) | 0];
    target[(at + 2) | 0] -= scale * values[(j + 2) | 0];
    target[(at + 3) | 0] -= scale * values[(j + 3) | 0];
  }
  for (; j < length; j++, at++) target[at] -= scale * values[j];
}

/** Newcomers start at the prior, uncorrelated with everyone. */
function admitAgents(posterior: Posterior, agents: number): void {
  const known = posterior.tallies.agents;
  if (agents > posterior.stride) {
    const stride = Math.ceil(agents * 1.25);
    const covariance = new Float64Array(stride * stride);
    for (let i = 0; i < known; i++) {
      covariance.set(posterior.covariance.subarray(i * posterior.stride, i * posterior.stride + known), i * stride);
    }
    posterior.covariance = covariance;
    posterior.stride = stride;
  }
  for (let i = known; i < agents; i++) {
    posterior.covariance[i * posterior.stride + i] = 1 / priorWeight(posterior.parameters);
  }
  posterior.mean = grown(posterior.mean, agents);
  makeRoom(posterior.tallies, agents, 0);
}
