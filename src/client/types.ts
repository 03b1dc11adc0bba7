import type { z } from 'zod';
import type { postedEpisodeSchema } from '../board/episodes/episode.ts';
import type { Extra } from '../board/leaderboard/answers/leaderboard.ts';
import type { Model, Side } from '../board/leaderboard/schema.ts';
import type { Status } from '../board/ledger/columns.ts';
import type { changedAgentSchema } from '../http/routes/agents.ts';
import type { episodePageSchema } from '../http/routes/episodes.ts';
import type { reviewSchema, revisedSchema } from '../http/routes/reviews.ts';

/* Types only, taken from the server's own schemas, so the client carries none of its code. */

export type { Key, NewKey } from '../board/access/keys.ts';
export type { AgentHistory, AgentReport } from '../board/leaderboard/answers/agent.ts';
export type { Board } from '../board/leaderboard/answers/board.ts';
export type { Comparison } from '../board/leaderboard/answers/compare.ts';
export type { RecordedEpisode } from '../board/leaderboard/answers/episodes.ts';
export type { BoardLeaderboard } from '../board/leaderboard/answers/leaderboard.ts';
export type { Identity as Agent } from '../board/leaderboard/schema.ts';
export type { ProfileChanges as AgentChanges } from '../board/ledger/agents.ts';
export type { BoardChanges, NewBoard } from '../board/ledger/board.ts';
export type { Receipt } from '../board/ledger/posts.ts';
export type { Problem } from '../http/problem.ts';

export type NewEpisode = z.input<typeof postedEpisodeSchema>;
export type EpisodePage = z.output<typeof episodePageSchema>;
export type RevisedEpisode = z.output<typeof revisedSchema>;
export type Review = z.input<typeof reviewSchema>;
export type ChangedAgent = z.output<typeof changedAgentSchema>;

export interface AsOf {
  /** A sequence, or an ISO 8601 recording time. */
  asOf?: number | string;
}

export interface Filters extends AsOf {
  /** An O*NET code, or the start of one. */
  occupation?: string;
  sector?: string;
  /** Completion dates, both included. */
  from?: string;
  to?: string;
}

export interface LeaderboardQuery extends Filters {
  model?: Model;
  of?: Side;
  search?: string;
  limit?: number;
  offset?: number;
  pairs?: boolean;
  include?: Extra[];
}

export interface EpisodeFilters extends Filters {
  agent?: string;
  /** A pseudonym. */
  worker?: string;
  status?: Status | 'all';
}

export interface EpisodeQuery extends EpisodeFilters {
  /** With a key: the id that the episode was posted with. */
  id?: string;
  order?: 'oldest' | 'newest';
  after?: number;
  limit?: number;
}
