import { LRUCache } from 'lru-cache';
import { Refusal } from '../../core/errors.ts';
import type { Dated, LedgerData } from '../ledger/columns.ts';
import { LIMITS } from '../limits.ts';
import { JobQueue, type QueuedJob } from './job-queue.ts';
import {
  JOBS,
  type JobArguments,
  type JobName,
  type JobResult,
  type Lane,
  type Runner,
  THREADS,
} from './jobs/index.ts';

const CACHE_BYTES = 256 * 2 ** 20;

/** On a longer ledger a slow job takes seconds, and would never catch up with a stream of posts. */
const LONG_LEDGER = 20_000;

/** For `askSoon`: how long a caller waits for a first result, and how long a result serves before it is made again. */
const [PATIENCE_MS, RENEW_AFTER_MS] = [5_000, 60_000];

/** Whoever waits for an analysis. */
export interface Waiter {
  /** The same for all requests of one address or vendor. Absent for an operator, who has no limits. */
  client?: string;
  /** Aborts when the request is abandoned. */
  signal?: AbortSignal;
}

export interface AnalysisRequest {
  board: string;
  data: LedgerData;
  sequence: number;
  /** Whether the caller wants the present board, and so accepts a slightly earlier result. */
  isLatest: boolean;
  waiter(): Waiter;
  /** Called before new work starts. It throws if the caller is over its rate limit. */
  checkRateLimit(): void;
}

/** A job that is queued or running. */
interface Run extends QueuedJob {
  key: string;
  lane: Lane;
  hasStarted: boolean;
  answer: Promise<Dated<unknown>>;
  waiters: number;
  controller: AbortController;
}

const abandoned = (): Refusal => new Refusal('malformed', 'The request was abandoned before its answer was ready.');

/** Runs jobs off the main thread, in turns. Callers share a job and its result, and it stops when the last one leaves. */
export class Analyses {
  readonly #runner: Runner;
  readonly #answers: LRUCache<string, Dated<unknown>>;
  readonly #runs = new Map<string, Run>();
  readonly #queues = new Map(Object.entries(THREADS).map(([lane, threads]) => [lane, new JobQueue(threads)]));
  /** How many unfinished jobs each client has started. */
  readonly #started = new Map<string, number>();
  /** For `askSoon`, by topic: the last result, and the run of the next. */
  readonly #recent = new Map<string, { answer?: Dated<unknown>; renewAt: number; renewal?: Promise<unknown> }>();

  constructor(runner: Runner, cacheBytes = CACHE_BYTES) {
    this.#runner = runner;
    this.#answers = new LRUCache<string, Dated<unknown>>({ maxSize: cacheBytes, sizeCalculation: roughBytes });
  }

  async ask<Name extends JobName>(
    request: AnalysisRequest,
    name: Name,
    ...rest: JobArguments<Name>
  ): Promise<Dated<JobResult<Name>>> {
    const { board, data, sequence, isLatest } = request;
    const job = JOBS[name];
    const fit = 'takesFit' in job ? (rest.at(-1) as Dated<unknown> | undefined) : undefined;
    const topic = JSON.stringify([board, name, fit ? rest.slice(0, -1) : rest]);
    const key = `${topic} at ${sequence}, fitted at ${fit?.sequence}`;
    const runKey = isLatest && job.lane === 'slow' && sequence > LONG_LEDGER ? topic : key;

    const kept = this.#answers.get(key);
    if (kept) return kept as Dated<JobResult<Name>>;
    const waiter = request.waiter();
    if (waiter.signal?.aborted) throw abandoned();

    const shared = this.#runs.get(runKey);
    if (shared) return this.#await(shared, waiter) as Promise<Dated<JobResult<Name>>>;

    this.#checkPile(waiter);
    request.checkRateLimit();
    const run = this.#newRun(runKey, board, job.lane, async (signal) => {
      const answer = { sequence, value: await this.#runner(name, [data, sequence, ...rest], signal) };
      this.#answers.set(key, answer);
      return answer;
    });
    this.#count(waiter, 1);
    return this.#await(run, waiter).finally(() => this.#count(waiter, -1)) as Promise<Dated<JobResult<Name>>>;
  }

  /**
   * For a part of an answer that can take far longer than the rest. On a long ledger the caller gets the last result,
   * or nothing if the first is slow to come, and the job runs on for later callers. Use it for few topics a board.
   */
  async askSoon<Name extends JobName>(
    request: AnalysisRequest,
    name: Name,
    ...rest: JobArguments<Name>
  ): Promise<Dated<JobResult<Name>> | undefined> {
    const { board, data, sequence, isLatest } = request;
    if (!isLatest || sequence <= LONG_LEDGER) return this.ask(request, name, ...rest);
    const topic = JSON.stringify([board, name, rest]);
    const recent = this.#recent.get(topic) ?? { renewAt: 0 };
    this.#recent.set(topic, recent);

    if (!recent.renewal && (recent.answer?.sequence ?? 0) < sequence && Date.now() >= recent.renewAt) {
      const service = { board, data, sequence, isLatest, waiter: () => ({}), checkRateLimit: () => {} };
      recent.renewal = this.ask(service, name, ...rest)
        .then((answer) => Object.assign(recent, { answer, renewAt: Date.now() + RENEW_AFTER_MS }))
        .finally(() => Object.assign(recent, { renewal: undefined }));
      // A failure reaches only those who wait, and the next caller tries again.
      recent.renewal.catch(() => {});
    }
    if (!recent.answer) {
      let timer: ReturnType<typeof setTimeout> | undefined;
      const patience = new Promise((resolve) => {
        timer = setTimeout(resolve, PATIENCE_MS);
      });
      await Promise.race([recent.renewal, patience]).finally(() => clearTimeout(timer));
    }
    return recent.answer as Dated<JobResult<Name>> | undefined;
  }

  #checkPile({ client }: Waiter): void {
    if (client === undefined || (this.#started.get(client) ?? 0) < LIMITS.queuedRefits) return;
    throw new Refusal('unavailable', `${LIMITS.queuedRefits} of your refits are already waiting. Try again shortly.`);
  }

  #count({ client }: Waiter, change: 1 | -1): void {
    if (client === undefined) return;
    const count = (this.#started.get(client) ?? 0) + change;
    if (count > 0) this.#started.set(client, count);
    else this.#started.delete(client);
  }

  #newRun(key: string, board: string, lane: Lane, work: (signal: AbortSignal) => Promise<Dated<unknown>>): Run {
    let resolve: (answer: Promise<Dated<unknown>>) => void;
    const run: Run = {
      key,
      board,
      lane,
      hasStarted: false,
      waiters: 0,
      controller: new AbortController(),
      answer: new Promise((settle) => {
        resolve = settle;
      }),
      async run() {
        run.hasStarted = true;
        resolve(work(run.controller.signal));
        await Promise.allSettled([run.answer]);
      },
    };
    this.#runs.set(key, run);
    return run;
  }

  async #await(run: Run, { client = 'operator', signal }: Waiter): Promise<Dated<unknown>> {
    run.waiters++;
    const leaveQueue = run.hasStarted ? undefined : this.#queues.get(run.lane)?.add(run, client);
    let onAbort = (): void => {};
    try {
      return await new Promise((resolve, reject) => {
        onAbort = () => reject(abandoned());
        signal?.addEventListener('abort', onAbort);
        run.answer.then(resolve, reject);
      });
    } finally {
      signal?.removeEventListener('abort', onAbort);
      leaveQueue?.();
      if (--run.waiters === 0) {
        this.#runs.delete(run.key);
        if (signal?.aborted) run.controller.abort();
      }
    }
  }
}

function roughBytes(value: unknown): number {
  if (ArrayBuffer.isView(value)) return 1 + value.byteLength;
  if (value instanceof Map) return roughBytes([...value]);
  if (Array.isArray(value)) return 16 + value.length * roughBytes(value[0]);
  if (typeof value !== 'object' || value === null) return 32;
  return Object.values(value).reduce((sum: number, child) => sum + roughBytes(child), 32);
}
