import { type Clock, systemClock } from '../gym/runtime/clock.ts';

interface Timer {
  /** In elapsed time. */
  dueMs: number;
  run(): void;
  cancel?(): void;
}

/**
 * A session's clock, whose timers stand still while anyone has stopped it. Its `now` is still the time of day.
 *
 * @example
 * clock.stop(outage); // The deadline comes no nearer.
 * clock.restart(outage);
 */
export class SessionClock implements Clock {
  readonly now: () => number;
  readonly #base: Clock;
  readonly #timers = new Set<Timer>();
  readonly #stoppedBy = new Set<unknown>();
  #elapsedMs: number;
  #startedAt: number;

  /** `elapsedMs` is what a session that resumes has used already. */
  constructor(now: () => number, elapsedMs = 0, base: Clock = systemClock) {
    this.now = now;
    this.#base = base;
    this.#elapsedMs = elapsedMs;
    this.#startedAt = base.now();
  }

  get elapsedMs(): number {
    return this.#elapsedMs + (this.#stoppedBy.size > 0 ? 0 : this.#base.now() - this.#startedAt);
  }

  after(ms: number, run: () => void): () => void {
    const timer: Timer = { dueMs: this.elapsedMs + ms, run };
    this.#timers.add(timer);
    if (this.#stoppedBy.size === 0) this.#arm(timer);
    return () => {
      this.#timers.delete(timer);
      timer.cancel?.();
    };
  }

  /** It stays stopped until every `cause` has restarted it. */
  stop(cause: unknown): void {
    this.#elapsedMs = this.elapsedMs;
    this.#stoppedBy.add(cause);
    for (const { cancel } of this.#timers) cancel?.();
  }

  restart(cause: unknown): void {
    if (!this.#stoppedBy.delete(cause) || this.#stoppedBy.size > 0) return;
    this.#startedAt = this.#base.now();
    for (const timer of this.#timers) this.#arm(timer);
  }

  #arm(timer: Timer): void {
    timer.cancel = this.#base.after(Math.max(0, timer.dueMs - this.elapsedMs), () => {
      this.#timers.delete(timer);
      timer.run();
    });
  }
}
