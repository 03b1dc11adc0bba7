import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { isOutage, messageOf } from '../../core/errors.ts';
import { Flagged } from '../../llm/failure.ts';
import type { Environment } from '../runtime/environment.ts';
import { withCaseLock } from './case-lock.ts';
import { type CaseOutcome, type NumberedCase, playCase, type Simulation } from './play-case.ts';
import { sessionName } from './run-folder.ts';

/** After this many outages in a row, the service is taken to be down. */
const OUTAGES_IN_A_ROW = 5;

export interface Selection {
  /** Case numbers, without the end. */
  range?: [start: number, end: number];
  /** Counted from 1. */
  shard?: [index: number, count: number];
}

export function selectCases(environment: Environment, { range, shard }: Selection): NumberedCase[] {
  const all = environment.cases.map((item, position) => ({ item, number: environment.numberOf?.(item) ?? position }));
  const [[start, end], [index, count]] = [range ?? [0, Number.POSITIVE_INFINITY], shard ?? [1, 1]];
  const inRange = all.filter(({ number }) => number >= start && number < end);
  if (inRange.length === 0)
    throw new Error(`No case is in that range. They run from ${all[0].number} to ${all.at(-1)?.number}.`);
  return inRange.filter(({ number }) => number % count === index - 1);
}

export interface SessionSummary {
  case: number;
  status: 'scored' | 'undelivered' | 'unscored' | 'unfinished';
  /** Null unless scored. */
  performance: number | null;
  ending: string | null;
  /** What went wrong, if anything did. */
  problem?: string;
  reused: boolean;
}

export interface BatchOptions {
  concurrency: number;
  signal?: AbortSignal;
  onSession?(summary: SessionSummary): void;
}

export interface Batch {
  sessions: SessionSummary[];
  /** Why no further session was started. */
  stopped?: string;
  /** The cases that have no result because a provider's moderation rejected a question. */
  flagged: number[];
}

/** One session's failure never stops the others, unless it shows that they would all fail. */
export async function simulate(simulation: Simulation, cases: NumberedCase[], options: BatchOptions): Promise<Batch> {
  const { concurrency, signal = new AbortController().signal, onSession } = options;
  setMaxListeners(0, signal);
  let stopped: string | undefined;
  let outages = 0;
  const flagged: number[] = [];

  const sessions = await pLimit(concurrency).map(cases, async (numbered) => {
    const wasStopped = signal.aborted || stopped !== undefined;
    const outcome = await withCaseLock(simulation.out, sessionName(simulation.environment.name, numbered.number), () =>
      playCase(simulation, numbered, wasStopped ? AbortSignal.abort() : signal),
    ).catch((error: unknown): CaseOutcome => ({ error }));
    const { error, reused } = outcome;
    if (error instanceof Flagged) flagged.push(numbered.number);
    // A resumed run meets the same flagged cases first, and must get past them.
    else if (!reused) outages = isOutage(error) ? outages + 1 : 0;
    if (isOutage(error) && (error.lasting || outages >= OUTAGES_IN_A_ROW)) stopped ??= error.message;

    const summary = summaryOf(numbered.number, signal.aborted ? { ...outcome, error: undefined } : outcome);
    if (!wasStopped) onSession?.(summary);
    return summary;
  });
  return { sessions, stopped, flagged: flagged.sort((a, b) => a - b) };
}

function summaryOf(number: number, { record, reused = false, error }: CaseOutcome): SessionSummary {
  const { score, ending } = record ?? {};
  const crash = ending?.detail && `${ending.member} failed: ${ending.detail}`;
  return {
    case: number,
    status: score?.status ?? 'unfinished',
    performance: score?.status === 'scored' ? score.performance : null,
    ending: ending?.reason ?? null,
    problem: score?.status === 'unscored' ? score.reason : error === undefined ? crash : messageOf(error),
    reused,
  };
}
