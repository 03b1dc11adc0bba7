import type { Design } from '../design.ts';
import { fitAgentSkills, fitPublished } from '../published/information-form.ts';
import type { Parameters } from '../published/parameters.ts';
import { agentSkills, type Posterior, type Skills } from '../published/posterior.ts';
import { type Tallies, tallyDesign } from '../published/tallies.ts';
import { type Ranking, rankScores } from '../ranking.ts';

/** The published model on the whole board, which every refit is compared with. */
export interface Baseline {
  design: Design;
  posterior: Posterior;
  ranking: Ranking;
}

export function fitBaseline(design: Design, parameters: Parameters): Baseline {
  const posterior = fitPublished(tallyDesign(design), parameters);
  return {
    design,
    posterior,
    ranking: rankSkills({ design, posterior }, agentSkills(posterior), posterior.tallies.agentEpisodes),
  };
}

export function rankRefit(baseline: Baseline, tallies: Tallies): Ranking {
  return rankSkills(baseline, fitAgentSkills(tallies, baseline.posterior.parameters), tallies.agentEpisodes);
}

/** By μ − kσ. An agent left with no episodes would be off the board, so it ranks last whatever the prior says. */
export function rankSkills(
  { design, posterior }: Omit<Baseline, 'ranking'>,
  { mu, sigma }: Skills,
  agentEpisodes: Float64Array,
): Ranking {
  const { k } = posterior.parameters;
  const scores = mu.map((value, agent) => (agentEpisodes[agent] > 0 ? value - k * sigma[agent] : -Number.MAX_VALUE));
  return rankScores(design.agents, scores);
}
