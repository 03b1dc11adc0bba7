import { parseOrRefuse } from '../../core/errors.ts';
import { IdIndex } from '../../rating/id-index.ts';
import { fitOfPosterior } from '../../rating/models.ts';
import { observe } from '../../rating/published/kalman.ts';
import type { Parameters } from '../../rating/published/parameters.ts';
import { type Posterior, prior } from '../../rating/published/posterior.ts';
import { parametersSchema, withParameters } from '../ledger/board.ts';
import { type LeaderboardOptions, leaderboardOptionsSchema, presentWithoutLedger } from './rank.ts';
import { checkAgentCount, checkEpisode, type RatedEpisode } from './rated-episode.ts';
import type { Leaderboard } from './schema.ts';
import { standingsOf } from './standings.ts';

/**
 * The published model as a live filter. After any episode it holds the exact joint posterior,
 * the same that `rank` gives for all the episodes at once.
 *
 * @example
 * const board = new CollabSkill();
 * board.add({ agent: 'orca-2', worker: 'w1', score: 81 });
 * board.leaderboard().entries[0].mu; // 27
 */
export class CollabSkill {
  readonly #agents = new IdIndex();
  readonly #workers = new IdIndex();
  readonly #posterior: Posterior;

  constructor(parameters: Partial<Parameters> = {}) {
    this.#posterior = prior(withParameters(parseOrRefuse(parametersSchema.partial(), parameters)));
  }

  /**
   * One Kalman measurement update. An invalid episode throws and changes nothing.
   *
   * @example
   * board.add({ agent: 'heron', worker: 'w1', score: 64 });
   */
  add<Episode extends RatedEpisode>(episode: Episode): void {
    checkEpisode(episode);
    const agent = this.#agents.find(episode.agent) ?? this.#register(episode.agent);
    if (episode.worker) observe(this.#posterior, agent, this.#workers.intern(episode.worker), episode.score);
  }

  /**
   * The ranking after the episodes added so far.
   *
   * @example
   * board.leaderboard({ of: 'workers' }).entries[0].id; // 'w1'
   */
  leaderboard(options: LeaderboardOptions = {}): Leaderboard {
    const { of, pairs } = parseOrRefuse(leaderboardOptionsSchema, options);
    const ids = { agents: this.#agents.ids, workers: this.#workers.ids };
    const { tallies, parameters } = this.#posterior;
    const fit = fitOfPosterior(this.#posterior, { workers: of === 'workers', pairs });
    const standings = standingsOf({ model: 'collabskill', fit, tallies, ids }, of, parameters.k);
    return presentWithoutLedger(standings, ids.agents, pairs);
  }

  #register(agent: string): number {
    checkAgentCount(this.#agents.ids.length + 1);
    return this.#agents.intern(agent);
  }
}
