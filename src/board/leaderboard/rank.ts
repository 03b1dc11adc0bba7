import { z } from 'zod';
import { parseOrRefuse } from '../../core/errors.ts';
import type { Parameters } from '../../rating/published/parameters.ts';
import { parametersSchema, withParameters } from '../ledger/board.ts';
import { namedById, present } from './present.ts';
import { rateDesign, rateTallies } from './rate-design.ts';
import { collect, type RatedEpisode, tallyEpisodes } from './rated-episode.ts';
import { type Leaderboard, MODELS, type Model, SIDES, type Side } from './schema.ts';
import type { Standings } from './standings.ts';
import { similarIdsWarning } from './warnings.ts';

export interface LeaderboardOptions {
  /** Default: `agents`. */
  of?: Side;
  /** Adds each pair of agents: their difference, its SD, and the chance that the first is better. */
  pairs?: boolean;
}

export interface RankOptions extends LeaderboardOptions, Partial<Parameters> {
  /** `collabskill`, the default, is the published model. `calibrated` says how sure a rank is, and uses only `k`. */
  model?: Model;
}

export const leaderboardOptionsSchema = z.strictObject({
  of: z.enum(SIDES).default('agents'),
  pairs: z.boolean().optional(),
});

const rankOptionsSchema = leaderboardOptionsSchema.extend({
  model: z.enum(MODELS).default('collabskill'),
  ...parametersSchema.partial().shape,
});

/**
 * Ranks agents, or workers, by μ − kσ. The order of the episodes does not matter.
 *
 * @example
 * const { entries } = rank([
 *   { agent: 'orca-2', worker: 'w1', score: 81 },
 *   { agent: 'heron', worker: 'w1', score: 64 },
 * ]);
 */
export function rank<Episode extends RatedEpisode>(
  episodes: Iterable<Episode>,
  options: RankOptions = {},
): Leaderboard {
  const { model, of, pairs, ...changes } = parseOrRefuse(rankOptionsSchema, options);
  const parameters = withParameters(changes);
  if (model === 'collabskill') {
    const { tallies, ...ids } = tallyEpisodes(episodes);
    return presentAlone(rateTallies(tallies, ids, parameters, { of, pairs }), ids.agents, pairs);
  }
  const { design, agents } = collect(episodes);
  return presentAlone(rateDesign(design, parameters, { model, of, pairs }), agents, pairs);
}

/** With no ledger behind it, agents are named by their ids and nobody has checked those for look-alikes. */
export function presentAlone(standings: Standings, agents: string[], pairs: boolean | undefined): Leaderboard {
  const leaderboard = present(standings, { agents: agents.map(namedById), pairs });
  return { ...leaderboard, warnings: [...leaderboard.warnings, ...similarIdsWarning(agents)] };
}
