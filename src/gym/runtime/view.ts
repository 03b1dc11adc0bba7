import type { Environment } from './environment.ts';
import type { View } from './member.ts';
import type { SessionState } from './state.ts';

/** The fields that grow with the session are lazy, so that a notification costs the same however long it has run. */
export function viewOf(
  state: SessionState,
  member: string,
  stepsLeft: number,
  environment: Pick<Environment, 'present'>,
): View {
  const { shared, asleep, revision } = state;
  const own = state.own(member);
  const chatLength = state.chat.length;
  return {
    shared,
    private: own,
    get observation() {
      const components = { ...shared, ...own };
      return environment.present?.(components, 'model') ?? components;
    },
    get chat() {
      return state.chat.slice(0, chatLength).filter(({ to = member }) => to === member);
    },
    pending: [...state.pending.values()],
    asleep,
    revision,
    stepsLeft,
  };
}
