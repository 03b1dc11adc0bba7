/** A job that is waiting for a thread. */
export interface QueuedJob {
  board: string;
  /** Resolves when the thread is free again. It never rejects. */
  run(): Promise<void>;
}

/** One caller's place in a board's queue. A job has one for each caller that waits for it. */
interface Place {
  job: QueuedJob;
  caller: string;
  round: number;
}

interface BoardQueue {
  places: Place[];
  /** Of the job that started last. */
  round: number;
  running: number;
}

/**
 * Hands out the threads of one lane. Boards take turns, and so do the callers of a board: a caller's nth job runs in
 * the nth round from now. No board gets the last thread, so that a small one need not wait for a large one's job.
 */
export class JobQueue {
  readonly #threads: number;
  /** The board that has waited longest comes first. */
  readonly #boards = new Map<string, BoardQueue>();
  #running = 0;

  constructor(threads: number) {
    this.#threads = threads;
  }

  /** Returns a function that gives the place up. */
  add(job: QueuedJob, caller: string): () => void {
    const queue = this.#boards.get(job.board) ?? { places: [], round: 0, running: 0 };
    this.#boards.set(job.board, queue);
    const last = queue.places.findLast((place) => place.caller === caller);
    const place = { job, caller, round: Math.max(queue.round, last?.round ?? 0) + 1 };
    queue.places.splice(queue.places.findLastIndex(({ round }) => round <= place.round) + 1, 0, place);
    this.#startNext();
    return () => {
      queue.places = queue.places.filter((other) => other !== place);
    };
  }

  #startNext(): void {
    if (this.#running === this.#threads) return;
    const share = Math.max(1, this.#threads - 1);
    const next = [...this.#boards.values()].find(({ places, running }) => places.length > 0 && running < share);
    if (!next) return;

    const [{ job, round }] = next.places;
    next.places = next.places.filter((place) => place.job !== job);
    next.round = round;
    this.#boards.delete(job.board);
    this.#boards.set(job.board, next);
    next.running++;
    this.#running++;
    void job.run().then(() => {
      next.running--;
      this.#running--;
      this.#startNext();
    });
  }
}
