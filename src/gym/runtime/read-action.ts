import {
  type Action,
  type ActionOffer,
  actionSchema,
  EDIT,
  isCollaboration,
  LIMITS,
  type Unreadable,
} from './action.ts';
import { parseAction } from './action-string.ts';

export type ParsedAction = { action: Action; error?: undefined } | { action: Unreadable; error: string };

/** How much of what was refused stays in the log. */
const EXCERPT = 2000;

/** Validates what a member submits, which may be anything. */
export function readAction(input: unknown, offers: readonly ActionOffer[], isAlone: boolean): ParsedAction {
  const text = typeof input === 'string' ? input : (JSON.stringify(input) ?? '');
  const refuse = (error: string): ParsedAction => ({
    action: { type: 'unreadable', text: text.slice(0, EXCERPT) },
    error,
  });

  if (text.length > LIMITS.actionLength) return refuse(`An action may have ${LIMITS.actionLength} characters at most.`);
  const { data: action } = actionSchema.safeParse(typeof input === 'string' ? parseAction(input, offers) : input);
  if (!action) return refuse('That is not one of the actions on offer. Keep to their names and parameters.');
  if (isAlone && isCollaboration(action)) return refuse('There is no teammate. Take a task action, or finish.');
  if (action.type === 'message' && action.text.trim() === '') return refuse('The message is empty.');
  if (action.type === 'message' && action.text.length > LIMITS.messageLength)
    return refuse(`A message may have ${LIMITS.messageLength} characters at most.`);
  return { action };
}

/** Parses an action, and bases an edit on the revision that its sender had read. Undefined if the input is not an action. */
export function actionBasedOn(input: unknown, offers: readonly ActionOffer[], revision: number): Action | undefined {
  const { action } = readAction(input, offers, false);
  if (action.type === 'unreadable') return undefined;
  const inner = action.type === 'request' ? action.action : action;
  if (inner.type === 'task' && inner.name === EDIT) inner.basedOn ??= revision;
  return action;
}
