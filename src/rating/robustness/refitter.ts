import type { Design } from '../design.ts';
import type { Skills } from '../published/posterior.ts';
import { type Ranking, rankScores } from '../ranking.ts';

/**
 * What the checks need of a model. Work is counted, never timed, so that every machine gives the same answer.
 * The unit of cost is about one multiply-add of a plain loop.
 */
export interface Refitter {
  design: Design;
  /** Of the whole board, which every refit is compared with. */
  ranking: Ranking;
  /** With each row counted `copies[row]` times. */
  rankResample(copies: Uint8Array): Ranking;
  resampleCost: number;
  rankWithout(rows: Int32Array): { ranking: Ranking; cost: number };
}

/** For each leave-one-out check. */
export const BUDGET = 5e8;

/** Sorting the agents, and comparing the order with the baseline's. */
export const rankingCost = (agents: number): number => 1500 + 12 * agents * Math.log2(2 * agents);

/** By μ − kσ. An agent left with no episodes would be off the board, so it ranks last whatever the prior says. */
export function rankSkills({ agents }: Design, k: number, { mu, sigma }: Skills, agentEpisodes: Float64Array): Ranking {
  const scores = mu.map((value, agent) => (agentEpisodes[agent] > 0 ? value - k * sigma[agent] : -Number.MAX_VALUE));
  return rankScores(agents, scores);
}
