import { parseOrRefuse, Refusal } from '../../core/errors.ts';
import { LIMITS } from '../limits.ts';
import { withParameters } from './board.ts';
import { BoardState } from './board-state.ts';
import { timeToRecord } from './columns.ts';
import { type Entry, envelopeSchema, eventSchema, parseLine } from './entry.ts';
import { checkRelease } from './releases.ts';
import { changesAnything } from './revisions.ts';

export interface Verified {
  board: string;
  state: BoardState;
  /** The entry that has the trusted hash, which vouches for it and for all before it. */
  trustedUntil?: number;
}

/** Checks an exported ledger line by line, trusting none of it, and rebuilds its board. */
export async function verifyLedger(
  lines: AsyncIterable<string> | Iterable<string>,
  trustedHash?: string,
): Promise<Verified> {
  let trustedUntil: number | undefined;
  const state = new BoardState();
  let board: string | undefined;
  let lineNumber = 0;
  for await (const text of lines) {
    lineNumber++;
    // An editor may add a byte-order mark or blank lines. No entry begins or ends with white space.
    const line = text.trim();
    if (line === '') continue;
    try {
      const entry = checkEntry(line, state);
      if (entry.type === 'board') board = entry.board;
      state.apply([entry], line);
      if (state.head.hash === trustedHash) trustedUntil = entry.sequence;
      if (state.agents.ids.length > LIMITS.agentsPerBoard)
        throw new Error('The board has more agents than a board can.');
    } catch (error) {
      const cause = error instanceof SyntaxError ? 'It is not valid JSON.' : (error as Error).message;
      throw new Refusal('invalid', `The ledger fails at line ${lineNumber}. ${cause}`);
    }
  }
  if (board === undefined) throw new Refusal('invalid', 'The file holds no ledger entries.');
  if (trustedHash && !trustedUntil) {
    throw new Refusal(
      'invalid',
      'The chain is whole, but no entry has the hash given. It was rewritten or cut short, or is of another board.',
    );
  }
  return { board, state, trustedUntil };
}

function checkEntry(line: string, state: BoardState): Entry {
  const { head } = state;
  if (!line.startsWith('{')) throw new Error('It is not a ledger entry.');
  const raw = parseLine(line);
  const entry: Entry = { ...parseOrRefuse(envelopeSchema, raw), ...parseOrRefuse(eventSchema, raw) };

  if (entry.sequence !== head.sequence + 1) {
    throw new Error(`It is entry ${entry.sequence}, where entry ${head.sequence + 1} should be.`);
  }
  if (entry.previous !== head.hash) {
    throw new Error(`The hash that it holds is not that of entry ${head.sequence}: one of the two was altered.`);
  }
  const recordedAt = Date.parse(entry.recordedAt);
  if (head.sequence > 0 && timeToRecord(state.columns, head.sequence, recordedAt) !== recordedAt)
    throw new Error('It was recorded before the entry above it.');
  if ((entry.type === 'board') !== (entry.sequence === 1))
    throw new Error('The first entry, and no other, opens the board.');
  if ('parameters' in entry) withParameters(entry.parameters);
  if ('episode' in entry && !changesAnything(state, entry)) throw new Error(`It repeats an earlier ${entry.type}.`);
  if (entry.type === 'release') checkRelease(state, entry);
  return entry;
}
