import type { Design } from '../design.ts';
import { priorWeight } from '../published/parameters.ts';
import { type Posterior, type Skills, workerSurplus } from '../published/posterior.ts';
import { meetingsEnd, meetingsStart, tally, workerEpisodes } from '../published/tallies.ts';
import { addScaled } from '../vectors.ts';
import { agentsMet } from './work.ts';

/** Taking back one episode changed the covariance by −gain·gainᵀ/variance. */
interface Correction {
  gain: Float64Array;
  variance: number;
}

/**
 * The agents' exact ratings without the given rows, which are taken out of `posterior.tallies` on the way.
 * These are the Kalman filter's downdates, but the corrections stay a list and the covariance is never written,
 * so a few rows cost O(agents) each and not O(agents²).
 */
export function skillsWithout(posterior: Posterior, design: Design, rows: Int32Array): Skills {
  const { parameters, tallies, covariance, stride } = posterior;
  const { agents, meetings } = tallies;
  const mean = posterior.mean.slice(0, agents);
  const variances = mean.map((_, agent) => covariance[agent * stride + agent]);
  const covarianceWith = (agent: number): Float64Array => covariance.subarray(agent * stride, agent * stride + agents);
  const corrections: Correction[] = [];

  for (const row of rows) {
    const [agent, worker, score] = [design.agent[row], design.worker[row], design.score[row]];
    tally(tallies, agent, worker, score, -1);
    const [start, end] = [meetingsStart(tallies, worker), meetingsEnd(tallies, worker)];
    const d = priorWeight(parameters) + workerEpisodes(tallies, worker);
    /** x·values, where the episode observed x = eᵢ − c/d. */
    const observed = (values: Float64Array): number => {
      let shared = 0;
      for (let at = start; at < end; at += 2) shared += meetings[at + 1] * values[meetings[at]];
      return values[agent] - shared / d;
    };

    const gain = covarianceWith(agent).slice();
    for (let at = start; at < end; at += 2) {
      if (meetings[at + 1] > 0) addScaled(gain, -meetings[at + 1] / d, covarianceWith(meetings[at]));
    }
    for (const earlier of corrections) addScaled(gain, -observed(earlier.gain) / earlier.variance, earlier.gain);

    const variance = observed(gain) - (1 + 1 / d);
    const innovation = score - 2 * parameters.mu0 - workerSurplus(parameters, tallies, worker) / d - observed(mean);
    addScaled(mean, innovation / variance, gain);
    for (let i = 0; i < agents; i++) variances[i] -= (gain[i] * gain[i]) / variance;
    corrections.push({ gain, variance });
  }
  return {
    mu: mean.map((value) => parameters.mu0 + value),
    sigma: variances.map((variance) => parameters.beta * Math.sqrt(variance)),
  };
}

export function downdateCost({ tallies }: Posterior, design: Design, rows: Int32Array): number {
  const perRow = (met: number): number =>
    200 + (tallies.agents + 10) * (met + 3) + ((tallies.agents + met + 5) * rows.length) / 2;
  return rows.reduce((cost, row) => cost + perRow(agentsMet(tallies, design.worker[row])), 0);
}
