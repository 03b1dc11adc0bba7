import { Cholesky } from '../cholesky.ts';
import { type Parameters, priorWeight } from './parameters.ts';
import { lowerIndex, type Posterior, type Skills, workerSurplus } from './posterior.ts';
import { meetingsEnd, meetingsStart, type Tallies, workerEpisodes } from './tallies.ts';

/** The posterior after all the tallied episodes at once: one factorisation in place of an update for each. */
export function fitPublished(tallies: Tallies, parameters: Parameters, agentWeight?: number): Posterior {
  const { factor, mean } = solveAgents(tallies, parameters, agentWeight);
  return { parameters, tallies, agentWeight, mean, covariance: factor.inverse(), stride: tallies.agents };
}

/** Only each agent's own μ and σ, which saves a third of the work. */
export function fitAgentSkills(tallies: Tallies, parameters: Parameters): Skills {
  const { factor, mean } = solveAgents(tallies, parameters);
  return {
    mu: mean.map((value) => parameters.mu0 + value),
    sigma: factor.inverseDiagonal().map((variance) => parameters.beta * Math.sqrt(variance)),
  };
}

function solveAgents(
  tallies: Tallies,
  parameters: Parameters,
  agentWeight: number = priorWeight(parameters),
): { factor: Cholesky; mean: Float64Array } {
  const { agents, meetings } = tallies;
  const weight = priorWeight(parameters);
  const precision = new Float64Array(agents * agents);
  const information = new Float64Array(agents);

  for (let i = 0; i < agents; i++) {
    precision[i * agents + i] = agentWeight + tallies.agentEpisodes[i];
    information[i] = tallies.agentTotal[i] - 2 * parameters.mu0 * tallies.agentEpisodes[i];
  }
  // Integrating a worker out subtracts c cᵀ/d from the precision and c s/d from the information.
  for (let worker = 0; worker < tallies.workers; worker++) {
    const start = meetingsStart(tallies, worker);
    const end = meetingsEnd(tallies, worker);
    const d = weight + workerEpisodes(tallies, worker);
    const surplus = workerSurplus(parameters, tallies, worker);
    for (let a = start; a < end; a += 2) {
      const i = meetings[a];
      const share = meetings[a + 1] / d;
      information[i] -= share * surplus;
      for (let b = start; b <= a; b += 2) {
        precision[lowerIndex(i, meetings[b], agents)] -= share * meetings[b + 1];
      }
    }
  }

  const factor = new Cholesky(precision, agents);
  return { factor, mean: factor.solve(information) };
}
