import { isCollaboration } from './action.ts';
import { formatAction } from './action-string.ts';
import type { Environment } from './environment.ts';
import { ENVIRONMENT, type SessionEvent } from './events.ts';
import type { Json } from './json.ts';
import { SessionState } from './state.ts';
import type { Components, Details } from './workspace.ts';

const timestamp = (at: number): string => new Date(at).toISOString().slice(0, 19).replace('T', ' ');

/** Follows a session, and turns each event into Co-Gym's line for it, which repeats the whole state. */
export function cogymLines(environment: Pick<Environment, 'present'>): (event: SessionEvent) => Json | undefined {
  const present = (components: Components): Details => environment.present?.(components, 'log') ?? components;
  let state: SessionState;

  return (event) => {
    if (event.type === 'start') state = new SessionState(event);
    state.apply(event.patch);
    if (event.type !== 'start' && event.type !== 'act') return undefined;

    const act = event.type === 'act' ? event : undefined;
    // Co-Gym logs a message before it reaches the chat.
    const chat = act?.action.type === 'message' ? state.chat.slice(0, -1) : state.chat;
    return {
      role: act?.member ?? ENVIRONMENT,
      timestamp: timestamp(event.at),
      action:
        event.type === 'act'
          ? formatAction(event.action)
          : `START(task_description=${event.description}, query=${event.query})`,
      action_status: act?.error === undefined ? 'succeeded' : `failed (action_error: ${act.error})`,
      action_type: act && isCollaboration(act.action) ? 'collaborative' : 'environment',
      current_chat_history: chat.map(({ from, at, text }) => ({ role: from, timestamp: timestamp(at), message: text })),
      current_observation: {
        public: present(state.shared),
        private: Object.fromEntries([...state.private].map(([member, own]) => [member, present(own)])),
      },
    };
  };
}
