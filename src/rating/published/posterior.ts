import { type Parameters, priorWeight } from './parameters.ts';
import { emptyTallies, meetingsEnd, meetingsStart, type Tallies, workerEpisodes, workerTotal } from './tallies.ts';

/**
 * The exact joint posterior of `score = agent + worker + noise`, with the workers integrated out.
 * Only the agents' block is stored; a worker's posterior follows from it and the tallies.
 */
export interface Posterior {
  parameters: Parameters;
  tallies: Tallies;
  /** How many episodes an agent's prior is worth, if not as many as a worker's. */
  agentWeight?: number;
  /** Each agent's mean, less mu0. */
  mean: Float64Array;
  /**
   * Between agents, in units of beta². Rows are `stride` long, which leaves room for newcomers.
   * A fit fills both triangles; the Kalman update keeps up only the lower.
   */
  covariance: Float64Array;
  stride: number;
}

/** One side's ratings, by index. */
export interface Skills {
  mu: Float64Array;
  sigma: Float64Array;
}

export const lowerIndex = (i: number, j: number, stride: number): number => (i > j ? i * stride + j : j * stride + i);

export function prior(parameters: Parameters): Posterior {
  return { parameters, tallies: emptyTallies(), mean: new Float64Array(0), covariance: new Float64Array(0), stride: 0 };
}

export function agentSigma({ parameters, covariance, stride }: Posterior, agent: number): number {
  return parameters.beta * Math.sqrt(covariance[agent * stride + agent]);
}

export function agentSkills(posterior: Posterior): Skills {
  const mean = posterior.mean.subarray(0, posterior.tallies.agents);
  return {
    mu: mean.map((value) => posterior.parameters.mu0 + value),
    sigma: mean.map((_, agent) => agentSigma(posterior, agent)),
  };
}

/** With d = prior weight + episodes and c = episodes per agent: mean (s − c·m)/d, variance 1/d + cᵀΣc/d². */
export function workerSkills({ parameters, tallies, mean, covariance, stride }: Posterior): Skills {
  const { meetings } = tallies;
  const mu = new Float64Array(tallies.workers);
  const sigma = new Float64Array(tallies.workers);
  for (let worker = 0; worker < tallies.workers; worker++) {
    const [start, end] = [meetingsStart(tallies, worker), meetingsEnd(tallies, worker)];
    let explained = 0;
    let spread = 0;
    for (let a = start; a < end; a += 2) {
      explained += meetings[a + 1] * mean[meetings[a]];
      for (let b = start; b < end; b += 2) {
        spread += meetings[a + 1] * meetings[b + 1] * covariance[lowerIndex(meetings[a], meetings[b], stride)];
      }
    }
    const d = priorWeight(parameters) + workerEpisodes(tallies, worker);
    mu[worker] = parameters.mu0 + (workerSurplus(parameters, tallies, worker) - explained) / d;
    sigma[worker] = parameters.beta * Math.sqrt(1 / d + spread / d ** 2);
  }
  return { mu, sigma };
}

/** A worker's total score above what the prior expects of a team, 2·mu0 an episode. */
export function workerSurplus({ mu0 }: Parameters, tallies: Tallies, worker: number): number {
  return workerTotal(tallies, worker) - 2 * mu0 * workerEpisodes(tallies, worker);
}

export type AgentCovariance = Pick<Posterior, 'parameters' | 'covariance' | 'stride'>;

/** The standard deviation of agent a's skill minus agent b's. */
export function differenceSd({ parameters, covariance, stride }: AgentCovariance, a: number, b: number): number {
  const variance = covariance[a * stride + a] + covariance[b * stride + b] - 2 * covariance[lowerIndex(a, b, stride)];
  return parameters.beta * Math.sqrt(variance);
}
