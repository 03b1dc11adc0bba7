import { LRUCache } from 'lru-cache';
import { Refusal } from '../../core/errors.ts';
import type { Dated, LedgerData } from '../ledger/columns.ts';
import { LIMITS } from '../limits.ts';
import { JOBS, type JobArguments, type JobName, type JobResult, type Runner } from './jobs/index.ts';

const CACHE_BYTES = 256 * 2 ** 20;

/** On a longer ledger a slow job takes seconds, and would never catch up with a stream of posts. */
const LONG_LEDGER = 20_000;

export interface AnalysisRequest {
  board: string;
  data: LedgerData;
  sequence: number;
  /** Whether the caller wants the present board, and so accepts a slightly earlier result. */
  isLatest: boolean;
  /** Called before new work starts. It throws if the caller is over its rate limit. */
  checkRateLimit(): void;
}

/** Runs jobs off the main thread, shares a running job between callers, and caches the results. */
export class Analyses {
  readonly #runner: Runner;
  readonly #answers: LRUCache<string, Dated<unknown>>;
  readonly #running = new Map<string, Promise<Dated<unknown>>>();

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
    const topic = JSON.stringify([board, name, rest]);
    const key = `${topic}@${sequence}`;
    const runKey = isLatest && JOBS[name].lane === 'slow' && sequence > LONG_LEDGER ? topic : key;

    let answer = this.#answers.get(key) ?? this.#running.get(runKey);
    if (!answer) {
      if (this.#running.size >= LIMITS.queuedRefits)
        throw new Refusal('unavailable', `${LIMITS.queuedRefits} refits are already waiting. Try again shortly.`);
      request.checkRateLimit();
      const run = this.#runner(name, [data, sequence, ...rest]).then((value) => {
        this.#answers.set(key, { sequence, value });
        return { sequence, value };
      });
      answer = run.finally(() => this.#running.delete(runKey));
      this.#running.set(runKey, answer);
    }
    return answer as Dated<JobResult<Name>> | Promise<Dated<JobResult<Name>>>;
  }
}

function roughBytes(value: unknown): number {
  if (ArrayBuffer.isView(value)) return 1 + value.byteLength;
  if (Array.isArray(value)) return 16 + value.length * roughBytes(value[0]);
  if (typeof value !== 'object' || value === null) return 32;
  return Object.values(value).reduce((sum: number, child) => sum + roughBytes(child), 32);
}
