import { grown } from '../grow.ts';
import { addDenseProduct, addSparseProduct, subtractScaled } from './lower-triangle.ts';
import { priorWeight } from './parameters.ts';
import { type Posterior, workerSurplus } from './posterior.ts';
import { addToWorkerTotal, makeRoom, meetingsEnd, meetingsStart, tally, workerEpisodes } from './tallies.ts';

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

/** Moves a worker's prior mean by `change`. The prior counts as episodes with no agent, so only their total changes. */
export function moveWorkerPrior(
  { parameters, tallies, mean, covariance, stride }: Posterior,
  worker: number,
  change: number,
): void {
  const { agents, meetings } = tallies;
  const weight = priorWeight(parameters);
  const share = (-weight * change) / (weight + workerEpisodes(tallies, worker));
  scratch.x = grown(scratch.x, agents);
  const { x } = scratch;
  for (let i = 0; i < agents; i++) x[i] = 0;
  const [start, end] = [meetingsStart(tallies, worker), meetingsEnd(tallies, worker)];
  for (let at = start; at < end; at += 2) x[meetings[at]] = share * meetings[at + 1];
  addSparseProduct(mean, covariance, stride, x, agents);
  addToWorkerTotal(tallies, worker, weight * change);
}

/** Reused by every update, which allocates nothing. */
const scratch = { x: new Float64Array(0), gain: new Float64Array(0) };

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

  scratch.x = grown(scratch.x, agents);
  scratch.gain = grown(scratch.gain, agents);
  const { x, gain } = scratch; // The gain is Σx, not yet divided by the innovation's variance.
  for (let i = 0; i < agents; i++) x[i] = gain[i] = 0;
  const share = -1 / d;
  for (let meeting = start; meeting < end; meeting += 2) x[meetings[meeting]] = share * meetings[meeting + 1];
  x[agent] += 1;

  const isSparse = (end - start) / 2 < agents / 4;
  if (isSparse) addSparseProduct(gain, covariance, stride, x, agents);
  else addDenseProduct(gain, covariance, stride, x, agents);

  let innovation = score - 2 * parameters.mu0 - workerSurplus(parameters, tallies, worker) / d;
  let variance = sign * (1 + 1 / d);
  for (let i = 0; i < agents; i++) {
    innovation -= x[i] * mean[i];
    variance += x[i] * gain[i];
  }

  for (let i = 0; i < agents; i++) {
    const step = gain[i] / variance;
    mean[i] += step * innovation;
    subtractScaled(covariance, i * stride, step, gain, i + 1);
  }
}

/** Newcomers start at the prior, uncorrelated with everyone. */
export function admitAgents(posterior: Posterior, agents: number): void {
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
    posterior.covariance[i * posterior.stride + i] = 1 / (posterior.agentWeight ?? priorWeight(posterior.parameters));
  }
  posterior.mean = grown(posterior.mean, agents);
  makeRoom(posterior.tallies, agents, 0);
}
