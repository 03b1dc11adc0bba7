import { Cholesky } from '../cholesky.ts';
import { type Parameters, priorWeight } from './parameters.ts';
import { type Posterior, workerSurplus } from './posterior.ts';
import { meetingsEnd, meetingsStart, type Tallies, workerEpisodes } from './tallies.ts';

/** The posterior after all the tallied episodes at once: one factorisation in place of an update for each. */
export function fitPublished(tallies: Tallies, parameters: Parameters): Posterior {
  const { agents, meetings } = tallies;
  const weight = priorWeight(parameters);
  const precision = new Float64Array(agents * agents);
  const information = new Float64Array(agents);

  for (let i = 0; i < agents; i++) {
    precision[i * agents + i] = weight + tallies.agentEpisodes[i];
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
        const j = meetings[b];
        precision[Math.max(i, j) * agents + Math.min(i, j)] -= share * meetings[b + 1];
      }
    }
  }

  const factor = new Cholesky(precision, agents);
  return { parameters, tallies, mean: factor.solve(information), covariance: factor.inverse(), stride: agents };
}
