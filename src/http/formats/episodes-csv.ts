import {
  type EpisodeQuestion,
  findEpisodes,
  type RecordedEpisode,
  readPublicEpisodes,
} from '../../board/leaderboard/answers/episodes.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { type CsvCell, csvText } from '../../files/write-csv.ts';

/** About a millisecond's work, which is the longest that another request waits. */
const PAGE = 100;
export const EPISODE_COLUMNS =
  'number,status,agent,worker,solo,task,score,occupation,sector,date,rounds,minutes,tokens,costUsd,vendor'.split(',');

export function episodeCells({ effort, ...episode }: RecordedEpisode): CsvCell[] {
  const fields: Record<string, unknown> = { ...episode, ...effort };
  return EPISODE_COLUMNS.map((column) => fields[column] as CsvCell);
}

/** Public fields only, whoever asks. `collabskill rank` reads the result. */
export async function* episodesCsv(view: BoardView, question: EpisodeQuestion): AsyncGenerator<string> {
  yield csvText([EPISODE_COLUMNS]);
  for (let numbers = findEpisodes(view, question, PAGE); numbers.length > 0; ) {
    yield csvText((await readPublicEpisodes(view, numbers)).map(episodeCells));
    numbers = findEpisodes(view, { ...question, after: numbers.at(-1) }, PAGE);
  }
}
