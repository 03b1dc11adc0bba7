import type { CalibratedFit } from '../../rating/calibrated/result.ts';
import type { Parameters } from '../../rating/published/parameters.ts';
import {
  type AgentCovariance,
  agentSkills,
  type Posterior,
  type Skills,
  workerSkills,
} from '../../rating/published/posterior.ts';
import { type Tallies, workerEpisodes, workerTotal } from '../../rating/published/tallies.ts';
import { type Ranking, rankScores } from '../../rating/ranking.ts';
import type { Leaderboard, Model, Side, Warning } from './schema.ts';
import { disconnectedWarning } from './warnings.ts';

/** One side of a board, rated and ranked, in columns by index. Only the page that is shown becomes objects. */
export interface Standings extends Skills, Ranking {
  model: Model;
  of: Side;
  episodes: number;
  parameters: Leaderboard['parameters'];
  ids: string[];
  conservative: Float64Array;
  n: Float64Array;
  totalScore: Float64Array;
  warnings: Warning[];
  /** What it takes to compare two agents: one or the other, by model. */
  joint?: AgentCovariance;
  fit?: CalibratedFit;
}

export type Ids = Record<Side, string[]>;

export function publishedStandings(posterior: Posterior, ids: Ids, of: Side): Standings {
  const { parameters, tallies, covariance, stride } = posterior;
  if (of === 'workers') return skillStandings(workerSkills(posterior), parameters, tallies, ids, of);
  return {
    ...skillStandings(agentSkills(posterior), parameters, tallies, ids, of),
    joint: { parameters, covariance, stride },
  };
}

/** The published model's standings, with no means to compare pairs. */
export function skillStandings(
  skills: Skills,
  parameters: Parameters,
  tallies: Tallies,
  ids: Ids,
  of: Side,
): Standings {
  return { model: 'collabskill', parameters: { ...parameters }, ...ranked(skills, parameters.k, tallies, ids, of) };
}

export function calibratedStandings(fit: CalibratedFit, k: number, tallies: Tallies, ids: Ids, of: Side): Standings {
  const standings = ranked(fit[of], k, tallies, ids, of);
  return {
    model: 'calibrated',
    parameters: { ...fit.parameters, k },
    ...standings,
    warnings: [...standings.warnings, ...fit.caveats],
    fit,
  };
}

function ranked(
  { mu, sigma }: Skills,
  k: number,
  tallies: Tallies,
  ids: Ids,
  of: Side,
): Omit<Standings, 'model' | 'parameters'> {
  const isAgents = of === 'agents';
  const n = mu.map((_, index) => (isAgents ? tallies.agentEpisodes[index] : workerEpisodes(tallies, index)));
  return {
    of,
    episodes: tallies.episodes,
    ids: ids[of],
    mu,
    sigma,
    n,
    totalScore: mu.map((_, index) => (isAgents ? tallies.agentTotal[index] : workerTotal(tallies, index))),
    ...rankSkills({ mu, sigma }, k, n, ids[of]),
    warnings: disconnectedWarning(tallies, ids.agents),
  };
}

/** The index of a ranked entry. */
export function findRanked({ ids, rank }: Standings, id: string): number | undefined {
  const index = ids.indexOf(id);
  return rank[index] > 0 ? index : undefined;
}

/** Only the ranks, by agent index, for those who need them at many points. Unranked is 0. */
export function agentRanks(posterior: Posterior, agents: string[]): Int32Array {
  return rankSkills(agentSkills(posterior), posterior.parameters.k, posterior.tallies.agentEpisodes, agents).rank;
}

function rankSkills(
  { mu, sigma }: Skills,
  k: number,
  n: Float64Array,
  ids: string[],
): Ranking & { conservative: Float64Array } {
  const conservative = mu.map((value, index) => value - k * sigma[index]);
  // With no episode there is only the prior, and that earns no place.
  const rated = [...mu.keys()].filter((index) => n[index] > 0);
  return { conservative, ...rankScores(ids, conservative, rated) };
}
