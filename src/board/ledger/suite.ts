import { Refusal } from '../../core/errors.ts';
import type { PostedEpisode } from '../episodes/episode.ts';
import type { BoardState } from './board-state.ts';
import { isEpisode } from './columns.ts';
import { type EntryOf, type LedgerEvent, parseLine } from './entry.ts';
import { type LedgerStore, OPERATOR_SOURCE, type Source } from './store.ts';

const LINES_AT_ONCE = 500;

const short = (hash: string): string => hash.slice(0, 12);

/** Ties a simulated board to a suite, for good. The episodes that it has must be the operator's, under that suite. */
export async function planSuite(
  { board, state, store }: { board: string; state: BoardState; store: Pick<LedgerStore, 'lines'> },
  suite: string,
): Promise<LedgerEvent[]> {
  const { data, columns, head } = state;
  if (data.suite === suite) return [];
  const refuse = (why: string): Refusal => new Refusal('conflict', `The board "${board}" ${why}`);
  if (!data.simulated) throw refuse('is not of the simulated kind. Name a simulated board, or a new one.');
  if (data.suite)
    throw refuse(
      `is tied to the suite ${short(data.suite)}, and this one is ${short(suite)}. Undo the change to its cases, users, limits or judges, or name a new board.`,
    );
  for (let after = 0; after < head.sequence; after += LINES_AT_ONCE) {
    const entries = (await store.lines(board, after, Math.min(head.sequence, after + LINES_AT_ONCE))).map(parseLine);
    const standing = entries.filter(
      ({ sequence }) => isEpisode(columns, sequence) && columns.droppedAt[sequence] === 0,
    ) as EntryOf<'episode'>[];
    const other = standing.find((episode) => episode.suite !== suite || episode.vendor !== undefined);
    if (other)
      throw refuse(`has episodes that you did not play under this suite, such as ${other.sequence}. Name a new board.`);
  }
  return [{ type: 'suite', suite }];
}

/** Why a board that is tied to a suite does not take the episode. A vendor could state any hash, so it plays a trial. */
export function suiteFault(
  { data: { suite } }: BoardState,
  source: Source,
  episode: PostedEpisode,
): string | undefined {
  if (suite === undefined) return undefined;
  if (source !== OPERATOR_SOURCE)
    return "this board takes a vendor's scores only from a trial of its suite. Run `collabskill trial`";
  return episode.suite === suite
    ? undefined
    : `this board takes only episodes of the suite ${short(suite)}. Play that suite with \`collabskill sweep\`, or use another board`;
}
