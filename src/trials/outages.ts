import { setTimeout as pause } from 'node:timers/promises';
import { isOutage } from '../core/errors.ts';
import type { Member, Notification } from '../gym/runtime/member.ts';
import type { ActionDefinition } from '../gym/runtime/workspace.ts';
import type { SessionClock } from '../live/session-clock.ts';
import { Flagged, TooLong } from '../llm/failure.ts';

const RETRY_MS = { first: 500, most: 60_000 };

/**
 * Holds a trial's session still through an outage of ours. A simulation would end the session and play it again, but a
 * vendor's agent would then start afresh with what the user had told it.
 */
export class OutageGuard {
  readonly #clock: SessionClock;
  readonly #excuse: (from: number, until: number) => Promise<void>;

  /** `excuse` is told of the time that is lost. */
  constructor(clock: SessionClock, excuse: (from: number, until: number) => Promise<void>) {
    this.#clock = clock;
    this.#excuse = excuse;
  }

  /** After an outage the user plays on, from the notification that it was answering. */
  user(user: Member): Member {
    return {
      play: (seat) => {
        let unanswered: Notification | undefined;
        return this.#retrying(seat.signal, (progressed) => {
          async function* notifications(): AsyncGenerator<Notification> {
            if (unanswered) yield { ...unanswered, view: seat.view() };
            progressed();
            for await (unanswered of seat.notifications) {
              progressed();
              yield unanswered;
            }
          }
          return user.play({ ...seat, notifications: notifications() });
        });
      },
    };
  }

  /** An action that meets an outage, as a search may, is run again. */
  actions(actions: Record<string, ActionDefinition> = {}): Record<string, ActionDefinition> {
    const guard = (action: ActionDefinition): ActionDefinition => ({
      ...action,
      run: (args, context) => {
        const first = action.run(args, context);
        // An instant action must stay instant, or it could be overtaken.
        if (!(first instanceof Promise)) return first;
        let tries = 0;
        return this.#retrying(context.signal, async () => (tries++ === 0 ? first : action.run(args, context)));
      },
    });
    return Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, guard(action)]));
  }

  /** Work that lasts calls `progressed` whenever it is past any outage. */
  async #retrying<Result>(signal: AbortSignal, work: (progressed: () => void) => Promise<Result>): Promise<Result> {
    let [since, waitMs] = [0, 0];
    const progressed = (): void => {
      [since, waitMs] = [this.#clock.now(), RETRY_MS.first];
      this.#clock.restart(work);
    };
    progressed();
    try {
      for (;;) {
        try {
          return await work(progressed);
        } catch (error) {
          if (!isOutage(error)) throw error;
          // What the agent wrote can cause these two, so they must not buy it time or a way out.
          if (error instanceof TooLong || error instanceof Flagged) throw new Error(error.message);
          this.#clock.stop(work);
          await this.#excuse(since, this.#clock.now() + waitMs);
          await pause(waitMs, undefined, { signal });
          waitMs = Math.min(2 * waitMs, RETRY_MS.most);
        }
      }
    } finally {
      this.#clock.restart(work);
    }
  }
}
