import type { Design } from '../../rating/design.ts';
import { type Fit, type FitOf, type FitOptions, type ModelName, modelNamed } from '../../rating/models.ts';
import type { Parameters } from '../../rating/published/parameters.ts';
import { agentSkills, type Posterior, type Skills } from '../../rating/published/posterior.ts';
import { type Tallies, tallyDesign, workerEpisodes, workerTotal } from '../../rating/published/tallies.ts';
import { type Ranking, rankScores } from '../../rating/ranking.ts';
import type { Leaderboard, Side, Warning } from './schema.ts';
import { ceilingWarning, disconnectedWarning } from './warnings.ts';

/** One side of a board, rated and ranked, in columns by index. Only the page that is shown becomes objects. */
export interface Standings<Name extends ModelName = ModelName> extends Skills, Ranking {
  model: Name;
  of: Side;
  episodes: number;
  /** Whether these are a full fit's figures. */
  settled: boolean;
  parameters: Leaderboard['parameters'];
  ids: string[];
  conservative: Float64Array;
  n: Float64Array;
  totalScore: Float64Array;
  vendorPosted: Fitted['vendorPosted'];
  vendorRun: Fitted['vendorRun'];
  warnings: Warning[];
  fit: FitOf<Name>;
}

export interface StandingsRequest<Name extends ModelName = ModelName> {
  model: Name;
  of: Side;
  /** Whether agents will be compared in pairs. */
  pairs?: boolean;
}

/** A model's fit, with the episodes' tallies and the ids that its indexes stand for. */
export interface Fitted {
  model: ModelName;
  fit: Fit;
  tallies: Tallies;
  ids: Record<Side, string[]>;
  /** How many of each agent's episodes a vendor posted, by agent id. */
  vendorPosted?: Map<string, number>;
  /** How many are of its trial. */
  vendorRun?: Map<string, number>;
  /** Default: true. */
  settled?: boolean;
}

export function fitDesign(design: Design, parameters: Parameters, model: ModelName, options: FitOptions): Fitted {
  const tallies = tallyDesign(design);
  return { model, fit: modelNamed(model).fit({ design, tallies }, parameters, options), tallies, ids: design };
}

export function rateDesign(
  design: Design,
  parameters: Parameters,
  { model, of, ...options }: StandingsRequest & FitOptions,
): Standings {
  return standingsOf(fitDesign(design, parameters, model, { ...options, workers: of === 'workers' }), of, parameters.k);
}

/** Ranks one side of a fit by μ − kσ. */
export function standingsOf(
  { model, tallies, ids, vendorPosted, vendorRun, settled = true, ...fitted }: Fitted,
  of: Side,
  k: number,
): Standings {
  const fit = fitted.fit as FitOf<ModelName>;
  const { mu, sigma } = fit[of] as Skills;
  const isAgents = of === 'agents';
  const n = mu.map((_, index) => (isAgents ? tallies.agentEpisodes[index] : workerEpisodes(tallies, index)));
  return {
    model,
    of,
    episodes: tallies.episodes,
    settled,
    parameters: { ...fit.parameters, k },
    ids: ids[of],
    mu,
    sigma,
    n,
    totalScore: mu.map((_, index) => (isAgents ? tallies.agentTotal[index] : workerTotal(tallies, index))),
    ...rankSkills({ mu, sigma }, k, n, ids[of]),
    vendorPosted,
    vendorRun,
    warnings: [...disconnectedWarning(tallies, ids.agents), ...ceilingWarning(tallies), ...fit.caveats],
    fit,
  };
}

/** The index of a ranked entry. */
export function findRanked({ ids, rank }: Standings, id: string): number | undefined {
  const index = ids.indexOf(id);
  return rank[index] > 0 ? index : undefined;
}

/** Only the ranks, by agent index, for histories that need them at many sequences. Unranked is 0. */
export function agentRanks(posterior: Posterior, agents: string[]): Int32Array {
  return rankSkills(agentSkills(posterior), posterior.parameters.k, posterior.tallies.agentEpisodes, agents).rank;
}

export function rankSkills(
  { mu, sigma }: Skills,
  k: number,
  n: Float64Array,
  ids: string[],
): Ranking & { conservative: Float64Array } {
  const conservative = mu.map((value, index) => value - k * sigma[index]);
  // An entry with no episode has only the prior, so it is unranked.
  const rated = [...mu.keys()].filter((index) => n[index] > 0);
  return { conservative, ...rankScores(ids, conservative, rated) };
}
