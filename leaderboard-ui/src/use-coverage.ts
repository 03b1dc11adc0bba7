import type { Coverage } from '../../src/board/leaderboard/answers/coverage.ts';
import type { BoardClient } from '../../src/client/index.ts';
import { momentIn } from './api.ts';
import type { Query } from './location.ts';
import { type Load, useLoad } from './use-load.ts';

/** The board's occupations and sectors, and the titles of those that `query` filters by. */
export function useCoverage(api: BoardClient | undefined, query: Query): Load<Coverage | undefined> {
  const asked = { occupation: query.occupation, sector: query.sector, ...momentIn(query) };
  return useLoad(
    async () => (await api?.leaderboard({ ...asked, limit: 0, include: ['coverage'] }))?.coverage,
    [api !== undefined, asked],
  );
}
