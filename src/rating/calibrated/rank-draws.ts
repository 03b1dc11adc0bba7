import { factorWithRidge } from '../cholesky.ts';
import { randomNormal, seededRandom } from '../random.ts';
import { clamp, indexes } from '../vectors.ts';
import type { Belief } from './agent-grid.ts';
import { Z_95 } from './normal.ts';
import type { CalibratedAgents } from './result.ts';

const TAIL = 0.025;
const [FEWEST_PAIRS, MOST_PAIRS] = [500, 5000];

/** Everything that is reported of agents, from the joint belief about their scores. */
export function rateAgents(belief: Belief, seed: number): CalibratedAgents {
  const mu = belief.mean;
  const sigma = mu.map((_, agent) => Math.sqrt(belief.covariance[agent * mu.length + agent]));
  return { ...withIntervals(mu, sigma), ...drawRanks(belief, seed) };
}

export function withIntervals(
  mu: Float64Array,
  sigma: Float64Array,
): Pick<CalibratedAgents, 'mu' | 'sigma' | 'low' | 'high'> {
  return {
    mu,
    sigma,
    low: mu.map((value, agent) => value - Z_95 * sigma[agent]),
    high: mu.map((value, agent) => value + Z_95 * sigma[agent]),
  };
}

/** Each agent's 95% range of ranks and chance of being first, from joint draws of all their scores. */
function drawRanks({ mean, covariance }: Belief, seed: number): Pick<CalibratedAgents, 'best' | 'worst' | 'pFirst'> {
  const size = mean.length;
  const pairs = clamp(Math.floor(100_000 / size), FEWEST_PAIRS, MOST_PAIRS);
  const random = seededRandom(seed);
  const normals = new Float64Array(pairs * size);
  for (let at = 0; at < normals.length; at++) normals[at] = randomNormal(random);
  const errors = factorWithRidge(covariance, size).correlate(normals);
  const timesInPlace = new Uint16Array(size * size);
  const order = indexes(size);
  const scores = new Float64Array(size);

  for (let pair = 0; pair < pairs; pair++) {
    // A draw's mirror image is as likely, costs nothing, and steadies the result.
    for (const side of [1, -1]) {
      for (let agent = 0; agent < size; agent++) scores[agent] = mean[agent] + side * errors[pair * size + agent];
      sortBestFirst(order, scores);
      for (let place = 0; place < size; place++) timesInPlace[order[place] * size + place]++;
    }
  }

  const draws = 2 * pairs;
  const rankAt = (agent: number, share: number): number => {
    let rank = 0;
    for (let seen = 0; seen < share * draws; rank++) seen += timesInPlace[agent * size + rank];
    return rank;
  };
  return {
    best: indexes(size).map((agent) => rankAt(agent, TAIL)),
    worst: indexes(size).map((agent) => rankAt(agent, 1 - TAIL)),
    pFirst: mean.map((_, agent) => timesInPlace[agent * size] / draws),
  };
}

/** Neither way calls a comparator, which would cost several times as much. */
function sortBestFirst(order: Int32Array, scores: Float64Array): void {
  const size = order.length;
  if (size > 30) {
    // Each score becomes a whole number that carries its agent as the remainder.
    let [low, high] = [scores[0], scores[0]];
    for (let agent = 1; agent < size; agent++) {
      low = Math.min(low, scores[agent]);
      high = Math.max(high, scores[agent]);
    }
    const scale = Math.floor(2 ** 31 / size - 1) / (high - low || 1);
    for (let agent = 0; agent < size; agent++) order[agent] = Math.floor((high - scores[agent]) * scale) * size + agent;
    order.sort();
    for (let place = 0; place < size; place++) order[place] %= size;
    return;
  }
  for (let next = 1; next < order.length; next++) {
    const agent = order[next];
    let place = next;
    for (; place > 0 && scores[order[place - 1]] < scores[agent]; place--) order[place] = order[place - 1];
    order[place] = agent;
  }
}
