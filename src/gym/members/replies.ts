import { BadReply } from '../../llm/failure.ts';
import type { Action } from '../runtime/action.ts';
import { parseAction } from '../runtime/action-string.ts';
import type { Briefing, View } from '../runtime/member.ts';

/** An edit is tied to the view that its author read. What cannot be read is left for the session to refuse. */
export function actionFrom(text: string, { actions }: Briefing, { revision }: View): Action | string {
  const action = parseAction(text, actions) ?? text;
  return typeof action !== 'string' && action.type === 'task' ? { ...action, basedOn: revision } : action;
}

/** Replaces a model's unusable reply with `fallback`. An outage is thrown on, and ends the session. */
export function orElse<Fallback>(fallback: Fallback): (error: unknown) => Fallback {
  return (error) => {
    if (error instanceof BadReply) return fallback;
    throw error;
  };
}
