import { type Action, type ActionOffer, EDIT } from './action.ts';
import { readAction } from './read-action.ts';

/** The action that an outsider sent, with an edit tied to the revision that they had read. Nothing, if it is none. */
export function actionBasedOn(input: unknown, offers: readonly ActionOffer[], revision: number): Action | undefined {
  const { action } = readAction(input, offers, false);
  if (action.type === 'unreadable') return undefined;
  const inner = action.type === 'request' ? action.action : action;
  if (inner.type === 'task' && inner.name === EDIT) inner.basedOn ??= revision;
  return action;
}
