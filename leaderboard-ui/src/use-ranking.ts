import type { BoardLeaderboard, LeaderboardQuery } from '../../src/client/index.ts';
import { type PageProps, sliceIn } from './api.ts';
import { isPaper } from './models.ts';
import { type Load, useLoad } from './use-load.ts';

/** The agents in the visitor's slice, with all that their verdict needs. One answer, so that a page's parts agree. */
export function useRanking({ board, api, query }: PageProps, question: LeaderboardQuery): Load<BoardLeaderboard> {
  const slice = sliceIn(query);
  const model = slice.model ?? (slice.asOf ? undefined : board.model);
  const include = [...(question.include ?? []), ...(isPaper(model) ? [] : ['confidence' as const])];
  const full = { ...slice, ...question, include: include.length > 0 ? include : undefined };
  return useLoad(() => api.leaderboard(full), [full]);
}
