import { Refusal } from '../../core/errors.ts';
import type { BoardSettings } from '../ledger/board.ts';
import { OPERATOR_SOURCE, type Source } from '../ledger/store.ts';

export type Caller = { role: 'public' } | { role: 'operator' } | { role: 'vendor'; vendor: string; boards: string[] };
export type Role = Caller['role'];

export const PUBLIC: Caller = { role: 'public' };
export const OPERATOR: Caller = { role: 'operator' };

export function canWrite(caller: Caller, board: string): boolean {
  return caller.role === 'operator' || (caller.role === 'vendor' && caller.boards.includes(board));
}

/** It names the key's own boards, since a command assumes `main`. */
export function notForBoard(caller: Caller, board: string): Refusal {
  const own = caller.role === 'vendor' && caller.boards.length > 0 ? ` It is for: ${caller.boards.join(', ')}.` : '';
  return new Refusal('forbidden', `This key is not for the board "${board}".${own}`);
}

export function canRead(caller: Caller, board: BoardSettings): boolean {
  return board.visibility === 'public' || canWrite(caller, board.id);
}

/** The source that a key holder posts as. */
export function sourceOf(caller: Caller): Source {
  return caller.role === 'vendor' ? caller.vendor : OPERATOR_SOURCE;
}

/** Posted ids and metadata are for the operator, and for the vendor that posted them. */
export function canSeePrivate(caller: Caller, board: string, source: Source): boolean {
  return canWrite(caller, board) && (caller.role === 'operator' || sourceOf(caller) === source);
}
