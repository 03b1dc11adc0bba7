import { z } from 'zod';
import { parseOrRefuse, Refusal } from '../../core/errors.ts';
import { type Assignment, DEFAULT_MODEL, type ModelName, modelNamed } from '../../rating/models.ts';
import type { Parameters } from '../../rating/published/parameters.ts';
import { assignmentSchema, modelSchema, parametersSchema, priorIn, type Rating, withRating } from '../ledger/board.ts';
import { namedById, present } from './present.ts';
import { collect, type RatedEpisode, tallyEpisodes } from './rated-episode.ts';
import { type Leaderboard, SIDES, type Side } from './schema.ts';
import { rateDesign, type Standings, standingsOf } from './standings.ts';
import { similarIdsWarning } from './warnings.ts';

export interface LeaderboardOptions {
  /** Default: `agents`. */
  of?: Side;
  /** Adds each pair of agents: their difference, its SD, and the chance that the first is better. */
  pairs?: boolean;
}

export interface RankOptions extends LeaderboardOptions, Partial<Parameters> {
  /** `calibrated`, the default, learns its priors from the episodes. `collabskill` is the paper's model, which naming `mu0`, `sigma0` or `beta` also chooses. */
  model?: ModelName;
  /** Say `random` if agents were given their workers and tasks by lot. The default, `chosen`, allows for who picked what. The paper's model takes neither. */
  assignment?: Assignment;
}

export const leaderboardOptionsSchema = z.strictObject({
  of: z.enum(SIDES).default('agents'),
  pairs: z.boolean().optional(),
});

const rankOptionsSchema = leaderboardOptionsSchema.extend({
  model: modelSchema.optional(),
  assignment: assignmentSchema.optional(),
  ...parametersSchema.partial().shape,
});

/** The rating that the options ask for. Unlike a board, `rank` uses one model alone, so an option that it would ignore is refused. */
export function ratingFor(options: RankOptions): Required<Rating> {
  const rating = withRating({ ...options, parameters: options });
  if (options.assignment === undefined || modelNamed(rating.model).hasChoiceAndPractice) return rating;
  const prior = options.model ? undefined : priorIn(options);
  const chosen = `the ${rating.model} model${prior ? `, which ${prior} chooses,` : ''}`;
  const message = `belongs to the ${DEFAULT_MODEL} model, and ${chosen} has no use for it. Leave out one of the two`;
  throw Refusal.of('invalid', [{ field: 'assignment', message }]);
}

/**
 * Ranks agents, or workers, by μ − kσ. The order of the episodes does not matter.
 *
 * @example
 * const { entries } = rank([
 *   { agent: 'orca-2', worker: 'w1', score: 81 },
 *   { agent: 'heron', worker: 'w1', score: 64 },
 * ]);
 * entries.map(({ id }) => id); // ['orca-2', 'heron']
 *
 * @example
 * // With the chance that one agent is better than another.
 * const { entries, pairs } = rank(episodes, { pairs: true });
 *
 * @example
 * // The paper's own numbers.
 * rank(episodes, { model: 'collabskill' });
 */
export function rank<Episode extends RatedEpisode>(
  episodes: Iterable<Episode>,
  options: RankOptions = {},
): Leaderboard {
  const { of, pairs, ...given } = parseOrRefuse(rankOptionsSchema, options);
  const { model, assignment, parameters } = ratingFor(given);
  const { fitTallies } = modelNamed(model);
  if (fitTallies) {
    const { tallies, ...ids } = tallyEpisodes(episodes);
    const fit = fitTallies(tallies, parameters, { workers: of === 'workers', pairs });
    return presentWithoutLedger(standingsOf({ model, fit, tallies, ids }, of, parameters.k), ids.agents, pairs);
  }
  const { design, agents } = collect(episodes);
  return presentWithoutLedger(rateDesign(design, parameters, { model, assignment, of, pairs }), agents, pairs);
}

/** Names agents by their ids, and warns of look-alike ids, which a ledger would have refused. */
export function presentWithoutLedger(standings: Standings, agents: string[], pairs: boolean | undefined): Leaderboard {
  const leaderboard = present(standings, { agents: agents.map(namedById), pairs });
  return { ...leaderboard, warnings: [...leaderboard.warnings, ...similarIdsWarning(agents)] };
}
