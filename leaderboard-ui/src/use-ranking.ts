import type { BoardLeaderboard, LeaderboardQuery } from '../../src/client/index.ts';
import { type PageProps, sliceIn } from './api.ts';
import { isPaper } from './models.ts';
import { type Load, useLoad } from './use-load.ts';

/** The agents in the visitor's slice, with their verdict. One answer, so that a page's parts agree. */
export function useRanking({ board, api, query }: PageProps, question: LeaderboardQuery): Load<BoardLeaderboard> {
  const asked = { ...sliceIn(query), ...question };
  const withVerdict = (): Promise<BoardLeaderboard> =>
    api.leaderboard({ ...asked, include: [...(asked.include ?? []), 'confidence'] });
  return useLoad(async () => {
    if (!isPaper(asked.model ?? board.model)) return withVerdict();
    // The paper's figures need no calibrated fit. But at an earlier moment the board may have had another model.
    const answer = await api.leaderboard(asked);
    return isPaper(answer.model) ? answer : withVerdict();
  }, [asked]);
}
