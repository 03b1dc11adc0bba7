import type { Boards } from '../board/boards.ts';
import { postedEpisodeSchema } from '../board/episodes/episode.ts';
import { SERVICE_ACCESS } from '../board/leaderboard/view.ts';
import { OPERATOR_SOURCE } from '../board/ledger/store.ts';
import { isOutage, messageOf, parseOrRefuse, Refusal } from '../core/errors.ts';
import type { Host } from '../core/host.ts';
import type { Scheduler } from '../core/scheduler.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { type Attempt, LeaseLost, NeedsOperator, type QueueEntry, type Recording, type WorkSource } from './work.ts';

/** A node that dies holds up its work for this long. */
const LEASE_MS = 60_000;
/** The waits between attempts. After the last, the work goes to the operator. */
const RETRY_MS = [30_000, 120_000, 600_000, 1_800_000];
const MOST_ATTEMPTS = RETRY_MS.length + 1;
/** How often work that waits on a lasting outage, such as an empty account, finds out whether it is mended. */
const MENDED_CHECK_MS = 600_000;
/** For each source, on each node. */
const CONCURRENCY = 4;
/** How often a caller who waits for another attempt checks whether it has ended. */
const RECHECK_MS = 100;

export interface QueueOptions {
  boards: Pick<Boards, 'createIfAbsent' | 'view'>;
  evidence: Pick<Evidence, 'attachWork' | 'store'>;
  scheduler: Pick<Scheduler, 'add' | 'track' | 'signal'>;
  host: Pick<Host, 'now' | 'randomHex'>;
  /** For a failure that no request is waiting for. */
  onError(error: unknown): void;
}

/**
 * Turns finished work into exactly one episode, whichever nodes die or judges fail on the way. An attempt takes a
 * lease, asks the source for the score, and posts the episode. A failed one is retried with back-off, and in the end
 * left to the operator.
 *
 * @example
 * const queue = new EpisodeQueue(submissions, { boards, evidence, scheduler, host, onError });
 * await store.save({ ...submission, ...queuedAt(host.now()) });
 * await queue.runNow(submission.id); // Or leave it to the scheduler's next poll.
 */
export class EpisodeQueue<Entry extends QueueEntry = QueueEntry> {
  readonly #source: WorkSource<Entry>;
  readonly #options: QueueOptions;

  constructor(source: WorkSource<Entry>, options: QueueOptions) {
    this.#source = source;
    this.#options = options;
    options.scheduler.add({
      concurrency: CONCURRENCY,
      due: (now) => source.due(now),
      run: async (id) => {
        const entry = await source.update(id, (current) => this.#leaseIfDue(current));
        if (entry) await this.#attempt(id, entry);
      },
    });
  }

  /** Makes an attempt now if the work is due, after waiting for one that is under way on any node. */
  runNow(id: string): Promise<void> {
    return this.#attemptWhenFree(id, (entry) => this.#leaseIfDue(entry));
  }

  /** Like `runNow`, but also for work that is backing off or waiting for the operator. Its attempts start again. */
  retryNow(id: string): Promise<void> {
    return this.#attemptWhenFree(id, ({ state }) =>
      state === 'queued' || state === 'review' ? this.#newLease(1) : undefined,
    );
  }

  #attemptWhenFree(id: string, claim: (entry: Entry) => Partial<Entry> | undefined): Promise<void> {
    const { scheduler, host } = this.#options;
    const run = async (): Promise<void> => {
      while (!scheduler.signal.aborted) {
        let isHeld = false;
        const entry = await this.#source.update(id, (current) => {
          isHeld = current.lease !== null && Number(current.dueAt) > host.now();
          return isHeld ? undefined : claim(current);
        });
        if (!isHeld) return entry && this.#attempt(id, entry);
        await new Promise((resolve) => setTimeout(resolve, RECHECK_MS));
      }
    };
    return scheduler.track(run());
  }

  /** An attempt counts from its start, so work that kills its node is not tried for ever. */
  #leaseIfDue({ dueAt, attempts }: Entry): Partial<Entry> | undefined {
    return dueAt !== null && dueAt <= this.#options.host.now() ? this.#newLease(attempts + 1) : undefined;
  }

  #newLease(attempts: number): Partial<Entry> {
    const { host } = this.#options;
    return { state: 'queued', lease: host.randomHex(8), dueAt: host.now() + LEASE_MS, attempts } as Partial<Entry>;
  }

  async #attempt(id: string, entry: Entry): Promise<void> {
    const { scheduler, host, onError } = this.#options;
    const lost = new AbortController();
    const save = async (change: (current: Entry) => Partial<Entry> | Partial<QueueEntry>): Promise<void> => {
      const saved = await this.#source.update(id, (current) =>
        current.lease === entry.lease ? { ...current, dueAt: host.now() + LEASE_MS, ...change(current) } : undefined,
      );
      if (!saved) throw new LeaseLost();
    };
    const heartbeat = setInterval(
      () => save(() => ({})).catch((error) => (error instanceof LeaseLost ? lost.abort(error) : onError(error))),
      LEASE_MS / 4,
    );
    try {
      const signal = AbortSignal.any([lost.signal, scheduler.signal]);
      const outcome = await this.#scoreAndRecord({ id, entry, signal, save }).catch((error) =>
        this.#afterFailure(entry, error),
      );
      await save(() => ({ ...outcome, lease: null }));
    } catch (error) {
      if (!(error instanceof LeaseLost)) throw error;
    } finally {
      clearInterval(heartbeat);
    }
  }

  async #scoreAndRecord(attempt: Attempt<Entry>): Promise<Partial<QueueEntry>> {
    if (attempt.entry.attempts > MOST_ATTEMPTS)
      throw new NeedsOperator('Grading was cut short every time that it was tried.');
    const recording = await this.#source.score(attempt);
    if (recording) {
      const { boards, evidence } = this.#options;
      const number = await record(boards, recording);
      if (recording.evidence && number !== null)
        await evidence.attachWork(await boards.view(recording.board.id, SERVICE_ACCESS), number, recording.evidence);
      await this.#source.onRecorded(attempt, { board: recording.board.id, number });
    }
    return { state: recording ? 'recorded' : 'dropped', dueAt: null, problem: undefined };
  }

  #afterFailure({ attempts }: Entry, error: unknown): Partial<QueueEntry> {
    const { scheduler, host, onError } = this.#options;
    if (error instanceof LeaseLost) throw error;
    // A clean stop costs no attempt, and the next node takes the work at once.
    if (scheduler.signal.aborted) return { dueAt: host.now(), attempts: attempts - 1 };

    const isRefused = error instanceof Refusal && error.kind !== 'unavailable';
    const isFinal = error instanceof NeedsOperator || isRefused;
    if (!isFinal && !isOutage(error)) onError(error);
    const problem = messageOf(error);
    if (isOutage(error) && error.lasting)
      return { state: 'review', dueAt: host.now() + MENDED_CHECK_MS, attempts: 0, problem };
    if (isFinal || attempts >= MOST_ATTEMPTS) return { state: 'review', dueAt: null, problem };
    return { dueAt: host.now() + RETRY_MS[attempts - 1], problem };
  }
}

/** Resolves to the episode's number. It is safe to repeat. */
async function record(
  boards: QueueOptions['boards'],
  { board, episode, regradeReason: reason, wasAssigned, trial }: Recording,
): Promise<number | null> {
  const posted = parseOrRefuse(postedEpisodeSchema, episode);
  await boards.createIfAbsent(board);
  const { ledger, settings } = await boards.view(board.id, SERVICE_ACCESS);
  if (board.kind && settings.kind !== board.kind)
    throw new Refusal('conflict', `The board "${board.id}" is of the kind ${settings.kind}, not ${board.kind}.`);

  const [earlier] = await ledger.store.episodesById(board.id, OPERATOR_SOURCE, [episode.id]);
  const post = { source: OPERATOR_SOURCE, episodes: [posted], allowsRetired: wasAssigned, trial };
  if (!earlier) return (await ledger.post(post)).episodes[0].number;
  if (reason) await ledger.revise([{ type: 'regrade', episode: earlier.number, score: posted.score, reason }]);
  return earlier.number;
}
