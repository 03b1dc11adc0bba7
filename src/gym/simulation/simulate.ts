import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { isOutage, messageOf } from '../../core/errors.ts';
import { Flagged } from '../../llm/failure.ts';
import { withCaseLock } from './case-lock.ts';
import { type CaseOutcome, type NumberedCase, playCase, type Simulation } from './play-case.ts';
import { sessionName } from './run-folder.ts';

/** After this many outages in a row, the service is taken to be down. */
const OUTAGES_IN_A_ROW = 5;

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

/** Plays the sessions of one simulation. One's failure never stops the others, unless it shows that they would all fail. */
export class BatchPlayer {
  /** Once it is set, `play` starts nothing, and only reports what earlier runs have left. */
  stopped?: string;
  readonly flagged: number[] = [];
  #outages = 0;

  constructor(
    readonly simulation: Simulation,
    readonly signal: AbortSignal,
    readonly onSession?: BatchOptions['onSession'],
  ) {}

  async play(numbered: NumberedCase): Promise<SessionSummary> {
    const { simulation, signal } = this;
    const wasStopped = signal.aborted || this.stopped !== undefined;
    const name = sessionName(simulation.environment.name, numbered.number, numbered.repeat);
    const outcome = await withCaseLock(simulation.out, name, () =>
      playCase(simulation, numbered, wasStopped ? AbortSignal.abort() : signal),
    ).catch((error: unknown): CaseOutcome => ({ error }));
    const { error, reused } = outcome;
    if (error instanceof Flagged) this.flagged.push(numbered.number);
    // A resumed run meets the same flagged cases first, and must get past them.
    else if (!reused) this.#outages = isOutage(error) ? this.#outages + 1 : 0;
    if (isOutage(error) && (error.lasting || this.#outages >= OUTAGES_IN_A_ROW)) this.stopped ??= error.message;

    const summary = summaryOf(numbered.number, signal.aborted ? { ...outcome, error: undefined } : outcome);
    if (!wasStopped) this.onSession?.(summary);
    return summary;
  }
}

export async function simulate(simulation: Simulation, cases: NumberedCase[], options: BatchOptions): Promise<Batch> {
  const { concurrency, signal = new AbortController().signal, onSession } = options;
  setMaxListeners(0, signal);
  const player = new BatchPlayer(simulation, signal, onSession);
  const sessions = await pLimit(concurrency).map(cases, (numbered) => player.play(numbered));
  return { sessions, stopped: player.stopped, flagged: player.flagged.sort((a, b) => a - b) };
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
