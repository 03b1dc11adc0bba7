import type { SessionEvent, Teammate } from './events.ts';

const HAND_OFFS = new Set(['message', 'request', 'accept', 'reject', 'sleep', 'wake']);

/** A user addresses the team, which opens a new round. The user's own searches and edits do not. */
export const isHandOff = (event: SessionEvent, team: readonly Teammate[]): boolean =>
  event.type === 'act' &&
  HAND_OFFS.has(event.action.type) &&
  team.some(({ name, kind }) => name === event.member && kind === 'user');
