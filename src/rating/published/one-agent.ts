import { conjugateGradients, type LinearMap } from '../conjugate-gradients.ts';
import { type Parameters, priorWeight } from './parameters.ts';
import { workerSurplus } from './posterior.ts';
import { meetingsEnd, meetingsStart, type Tallies, workerEpisodes } from './tallies.ts';

const TOLERANCE = 1e-10;

/**
 * One agent's μ and σ, from its column of the covariance alone. The precision is never formed,
 * so the cost follows the episodes and not the cube of the agents.
 */
export function rateOneAgent(tallies: Tallies, parameters: Parameters, agent: number): { mu: number; sigma: number } {
  const { agents, workers, meetings, agentEpisodes, agentTotal } = tallies;
  const weight = priorWeight(parameters);

  /** c·x/d for one worker. */
  const shareOf = (x: Float64Array, worker: number): number => {
    let sum = 0;
    for (let at = meetingsStart(tallies, worker), end = meetingsEnd(tallies, worker); at < end; at += 2) {
      sum += meetings[at + 1] * x[meetings[at]];
    }
    return sum / (weight + workerEpisodes(tallies, worker));
  };
  const timesPrecision: LinearMap = (x, result) => {
    for (let i = 0; i < agents; i++) result[i] = (weight + agentEpisodes[i]) * x[i];
    for (let worker = 0; worker < workers; worker++) {
      const share = shareOf(x, worker);
      for (let at = meetingsStart(tallies, worker), end = meetingsEnd(tallies, worker); at < end; at += 2) {
        result[meetings[at]] -= meetings[at + 1] * share;
      }
    }
  };
  const overDiagonal: LinearMap = (x, result) => {
    for (let i = 0; i < agents; i++) result[i] = x[i] / (weight + agentEpisodes[i]);
  };

  const unit = new Float64Array(agents).fill(1, agent, agent + 1);
  const column = conjugateGradients(timesPrecision, overDiagonal, unit, TOLERANCE);
  let mu = parameters.mu0;
  for (let i = 0; i < agents; i++) mu += column[i] * (agentTotal[i] - 2 * parameters.mu0 * agentEpisodes[i]);
  for (let worker = 0; worker < workers; worker++)
    mu -= shareOf(column, worker) * workerSurplus(parameters, tallies, worker);
  return { mu, sigma: parameters.beta * Math.sqrt(column[agent]) };
}
