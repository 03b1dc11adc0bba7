import pLimit, { type LimitFunction } from 'p-limit';

const POLL_MS = 1_000;

/** A kind of background job, whose due times are kept in the database. */
export interface JobKind {
  /** How many this node runs at once. */
  concurrency: number;
  /** The ids of the jobs that are due, oldest first. */
  due(now: number): Promise<string[]>;
  /** Another node may be given the same id at the same time, so it must take a lease or be safe to repeat. */
  run(id: string): Promise<void>;
}

/**
 * Runs the jobs that the database says are due. It keeps no state of its own, so any number of nodes can run one.
 *
 * @example
 * scheduler.add({ concurrency: 1, due: (now) => store.expired(now), run: (id) => store.remove(id) });
 * scheduler.start();
 */
export class Scheduler {
  readonly #now: () => number;
  readonly #onError: (error: unknown) => void;
  readonly #kinds: { kind: JobKind; limit: LimitFunction; taken: Set<string> }[] = [];
  readonly #running = new Set<Promise<unknown>>();
  readonly #stopping = new AbortController();
  #polling?: Promise<void>;
  #timer?: ReturnType<typeof setInterval>;

  constructor(now: () => number, onError: (error: unknown) => void) {
    this.#now = now;
    this.#onError = onError;
  }

  /** Aborted by `stop`. */
  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  add(kind: JobKind): void {
    this.#kinds.push({ kind, limit: pLimit(kind.concurrency), taken: new Set() });
  }

  start(): void {
    this.#timer = setInterval(() => this.#poll(), POLL_MS);
  }

  /** Resolves when every job that is due now has been tried. */
  async runDue(): Promise<void> {
    await this.#poll();
    await Promise.allSettled(this.#running);
  }

  /** Makes `stop` wait for a job that was started ahead of the next poll. */
  track<Result>(job: Promise<Result>): Promise<Result> {
    this.#running.add(job);
    return job.finally(() => this.#running.delete(job));
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#stopping.abort();
    await Promise.allSettled(this.#running);
  }

  #poll(): Promise<void> {
    this.#polling ??= this.track(this.#startDueJobs())
      .catch(this.#onError)
      .finally(() => {
        this.#polling = undefined;
      });
    return this.#polling;
  }

  async #startDueJobs(): Promise<void> {
    for (const { kind, limit, taken } of this.#kinds) {
      for (const id of await kind.due(this.#now())) {
        if (taken.has(id)) continue;
        taken.add(id);
        const job = limit(() => (this.signal.aborted ? undefined : kind.run(id)));
        void this.track(job.catch(this.#onError).finally(() => taken.delete(id)));
      }
    }
  }
}
