import Papa from 'papaparse';
import {
  type EpisodeQuestion,
  findEpisodes,
  type RecordedEpisode,
  readPublicEpisodes,
} from '../../board/leaderboard/answers/episodes.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';

const PAGE = 1_000;
const COLUMNS =
  'number,status,agent,worker,solo,task,score,occupation,sector,date,rounds,minutes,tokens,costUsd,vendor'.split(',');

const flatten = ({ effort, ...episode }: RecordedEpisode): object => ({ ...episode, ...effort });

/** Public fields only, whoever asks. `collabskill rank` reads the result. */
export async function* episodesCsv(view: BoardView, question: EpisodeQuestion): AsyncGenerator<string> {
  yield `${COLUMNS.join(',')}\r\n`;
  for (let numbers = findEpisodes(view, question, PAGE); numbers.length > 0; ) {
    const rows = (await readPublicEpisodes(view, numbers)).map(flatten);
    yield `${Papa.unparse(rows, { columns: COLUMNS, header: false, escapeFormulae: true })}\r\n`;
    await view.ledger.host.nextTurn();
    numbers = findEpisodes(view, { ...question, after: numbers.at(-1) }, PAGE);
  }
}
