import { setTimeout as pause } from 'node:timers/promises';
import { isOutage, messageOf } from '../core/errors.ts';
import type { Member, Notification, Seat } from '../gym/runtime/member.ts';
import { actionBasedOn } from '../gym/runtime/read-action.ts';
import { UnfitQuestion } from '../llm/failure.ts';
import type { RestartableMember } from './sandboxed-agent.ts';

const RETRY_MS = { passing: 5000, lasting: 60_000 };

export interface AgentWatcher {
  onState(state: 'thinking' | 'waiting'): void;
  /** `isOutage` means that the fault is not the agent's. */
  onStop(problem: string, isOutage: boolean): void;
}

/** Shows what an agent is doing, and keeps its failure from ending the session of the person beside it. */
export function hostedAgent(agent: RestartableMember, { onState, onStop }: AgentWatcher): Member {
  let hasTriedToFinish = false;

  /** Only the person can finish. An agent written for simulations would answer its own last edit with another, for ever. */
  const isEchoAfterFinish = ({ events }: Notification, name: string): boolean =>
    hasTriedToFinish && events.every((event) => event.type === 'act' && event.member === name);

  async function* watched(seat: Seat, isRetry: boolean): AsyncGenerator<Notification> {
    if (isRetry) {
      onState('thinking');
      yield { events: [], view: seat.view() };
    }
    onState('waiting');
    for await (const notification of seat.notifications) {
      if (isEchoAfterFinish(notification, seat.briefing.name)) continue;
      hasTriedToFinish = false;
      onState('thinking');
      yield notification;
      onState('waiting');
    }
  }

  return {
    async play(seat) {
      const submit: Seat['submit'] = (given) => {
        // Parsed here, so that the room's rules hold for Co-Gym's strings too.
        const action =
          typeof given === 'string'
            ? (actionBasedOn(given, seat.briefing.actions, seat.view().revision) ?? given)
            : given;
        hasTriedToFinish = typeof action !== 'string' && action.type === 'finish';
        return seat.submit(action);
      };
      for (let isRetry = false; !seat.signal.aborted; isRetry = true) {
        try {
          await agent.play({ ...seat, submit, notifications: watched(seat, isRetry) });
          if (!seat.signal.aborted) onStop('The agent has left.', false);
          return;
        } catch (error) {
          if (seat.signal.aborted) return;
          if (!isOutage(error) && agent.canRestart?.()) {
            onStop(`${messageOf(error)} Write to the agent to start it again.`, false);
            await nextMessage(seat);
            continue;
          }
          onStop(messageOf(error), isOutage(error));
          if (!isOutage(error)) return;
          const wait = error.lasting || error instanceof UnfitQuestion ? RETRY_MS.lasting : RETRY_MS.passing;
          await pause(wait, undefined, { signal: seat.signal }).catch(() => {});
        }
      }
    },
  };
}

/** Resolves when the person next writes, or the session ends. */
async function nextMessage({ notifications }: Seat): Promise<void> {
  for await (const { events } of notifications) if (events.some(({ patch }) => patch.chat?.from === 'user')) return;
}
