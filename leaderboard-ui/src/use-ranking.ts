import type { BoardLeaderboard, LeaderboardQuery } from '../../src/client/index.ts';
import { type PageProps, sliceIn } from './api.ts';
import { isPaper } from './models.ts';
import { type Load, useLoad } from './use-load.ts';

/** The agents in the visitor's slice, with their verdict. A page shows one answer, so that its parts agree. */
export function useRanking({ api, query }: PageProps, question: LeaderboardQuery): Load<BoardLeaderboard> {
  const asked = { ...sliceIn(query), ...question };
  return useLoad(async () => {
    // Only an answer tells its model: a board may once have had another, or be too large for its host to calibrate.
    const answer = await api.leaderboard(asked);
    if (isPaper(answer.model)) return answer;
    return api.leaderboard({ ...asked, include: [...(asked.include ?? []), 'confidence'] });
  }, [asked]);
}
