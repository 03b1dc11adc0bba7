import { Refusal } from '../../core/errors.ts';
import type { BoardState } from './board-state.ts';
import { isEpisode, type Status, scoreAt, statusAt } from './columns.ts';
import type { LedgerEvent } from './entry.ts';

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
