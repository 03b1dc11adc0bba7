import { Refusal } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import type { BoardState } from './board-state.ts';
import { isEpisode, type Status, scoreAt, statusAt } from './columns.ts';
import type { LedgerEvent } from './entry.ts';
import type { Erasure, LedgerStore, Source } from './store.ts';

export type Revision = Extract<LedgerEvent, { episode: number }>;

/** What each revision applies to, and the status in which it has nothing left to do. */
const TRANSITIONS: Record<Revision['type'], { from: Status[]; done?: Status }> = {
  accept: { from: ['pending'], done: 'counted' },
  reject: { from: ['pending'], done: 'rejected' },
  void: { from: ['counted', 'pending'], done: 'voided' },
  regrade: { from: ['counted', 'pending'] },
};

export const noSuchEpisode = (number: number): Refusal => new Refusal('not-found', `There is no episode ${number}.`);

/** Whether the revision would change anything. A repeat does not; one that makes no sense is refused. */
export function changesAnything({ columns, head }: BoardState, revision: Revision): boolean {
  const { episode, type } = revision;
  if (episode > head.sequence || !isEpisode(columns, episode)) throw noSuchEpisode(episode);

  const status = statusAt(columns, episode, head.sequence);
  const { from, done } = TRANSITIONS[type];
  if (status === done) return false;
  if (!from.includes(status)) {
    throw new Refusal('conflict', `Cannot ${type} episode ${episode}: it is ${status}, not ${from.join(' or ')}.`);
  }
  return revision.type !== 'regrade' || revision.score !== scoreAt(columns, episode, head.sequence);
}

export const tombstoneOf = (board: string, source: Source, id: string): string =>
  sha256(JSON.stringify([board, source, id]));

/** Removes all that ties a pseudonym to a person. The scores stay. */
export async function planErasure(
  { board, store, state }: { board: string; store: LedgerStore; state: BoardState },
  pseudonym: string,
): Promise<{ events: LedgerEvent[]; erasure?: Erasure }> {
  const worker = state.workers.find(pseudonym);
  if (worker === undefined) throw new Refusal('not-found', `There is no worker "${pseudonym}" on this board.`);
  if ((await store.workersByPseudonym(board, [pseudonym])).length === 0) return { events: [] };

  const { columns, head } = state;
  const episodes: number[] = [];
  for (let number = 1; number <= head.sequence; number++) {
    if (columns.worker[number] === worker && isEpisode(columns, number)) episodes.push(number);
  }
  const posted = await store.episodesByNumber(board, episodes);
  const tombstones = posted.map(({ source, id }) => tombstoneOf(board, source, id));
  // The entry moves the head, so a concurrent post that has looked this worker up is planned again.
  return { events: [{ type: 'erase' }], erasure: { pseudonym, episodes, tombstones } };
}
