import { type RecordedEpisode, readPublicEpisodes } from '../../board/leaderboard/answers/episodes.ts';
import { type BoardView, SERVICE_ACCESS } from '../../board/leaderboard/view.ts';
import { OPERATOR_SOURCE } from '../../board/ledger/store.ts';
import type { Needs } from './context.ts';

export const boardOf = ({ boards }: Needs<'boards'>, study: string): Promise<BoardView> =>
  boards.view(study, SERVICE_ACCESS);

/** Episodes by assignment id. Scores are read from the ledger, since an episode can be regraded or voided there. */
export async function episodesOf(view: BoardView, assignments: string[]): Promise<Map<string, RecordedEpisode>> {
  const found = await view.ledger.store.episodesById(view.board, OPERATOR_SOURCE, assignments);
  const posted = found.filter(({ number }) => number <= view.sequence).sort((a, b) => a.number - b.number);
  const episodes = await readPublicEpisodes(
    view,
    posted.map(({ number }) => number),
  );
  return new Map(posted.map(({ id }, at) => [id, episodes[at]]));
}

/** Pseudonyms by participant id. A participant gets one with their first episode. */
export async function pseudonymsOf(view: BoardView, participants: string[]): Promise<Map<string, string>> {
  const workers = await view.ledger.store.workersById(view.board, OPERATOR_SOURCE, participants);
  return new Map(workers.map(({ id, pseudonym }) => [id, pseudonym]));
}
