import { DAY } from '../../core/time.ts';
import type { Parameters } from '../../rating/published/parameters.ts';
import type { Rating } from './board.ts';

/** In an index column: no worker, task, occupation, sector or reason. */
export const NONE = -1;

export const ENTRY_TYPES = ['other', 'episode', 'accept', 'reject', 'void', 'regrade', 'parameters'] as const;
export type ColumnEntryType = (typeof ENTRY_TYPES)[number];

const LAYOUT = {
  /** An index into `ENTRY_TYPES`. */
  type: Uint8Array,
  recordedAt: Float64Array,
  /** The number of the episode that the entry records or revises, or 0. */
  episode: Int32Array,
  /** Of an episode as posted, or of a regrade. */
  score: Float64Array,
  reason: Int32Array,

  agent: Int32Array,
  worker: Int32Array,
  task: Int32Array,
  occupation: Int32Array,
  sector: Int8Array,
  source: Int32Array,
  /** 1 for an episode of a trial. */
  vendorRun: Uint8Array,
  /** The completion date, in days since 1970. */
  day: Int32Array,
  /** NaN if unknown. */
  minutes: Float32Array,
  costUsd: Float32Array,
  tokens: Float32Array,

  /** The sequence from which the episode counts, or 0. */
  countedAt: Int32Array,
  /** The sequence that rejected or voided it, or 0. */
  droppedAt: Int32Array,
  /** The sequence of the regrade that replaces this score, or 0. */
  regradedAt: Int32Array,
};

/**
 * A ledger as columns indexed by sequence, about 75 bytes an entry. Every cell is written once, and a
 * link to a later entry is ignored by a reader who asks about an earlier sequence. So any past
 * board can be read off, and threads share the memory with no copy and no lock.
 */
export type Columns = { [Name in keyof typeof LAYOUT]: InstanceType<(typeof LAYOUT)[Name]> };

/** The columns with the lists that their indexes point into. Plain data, so it can cross to a thread. */
export interface LedgerData {
  columns: Columns;
  curves: Curves;
  agents: string[];
  workers: string[];
  tasks: string[];
  occupations: string[];
  sectors: string[];
  sources: string[];
  reasons: string[];
  ratings: Dated<Rating>[];
  /** Whether the board's workers are simulated users. */
  simulated: boolean;
  /** The hash of the suite that the board is tied to. */
  suite?: string;
}

/** A value that holds from `sequence` on. */
export interface Dated<T> {
  sequence: number;
  value: T;
}

export function valueAt<T>(history: Dated<T>[], sequence: number): T | undefined {
  return history.findLast((dated) => dated.sequence <= sequence)?.value;
}

/** The board's model, assignment and parameters at `sequence`. */
export const ratingAt = (data: LedgerData, sequence: number): Rating =>
  valueAt(data.ratings, sequence) ?? data.ratings[0].value;

export const changesModel = (data: LedgerData, sequence: number): boolean =>
  ratingAt(data, sequence).model !== ratingAt(data, sequence - 1).model;

export const parametersAt = (data: LedgerData, sequence: number): Parameters => ratingAt(data, sequence).parameters;

export function allocateColumns(capacity: number, from?: Columns): Columns {
  const entries = Object.entries(LAYOUT).map(([name, Type]) => {
    const column = new Type(new SharedArrayBuffer(capacity * Type.BYTES_PER_ELEMENT) as unknown as ArrayBuffer);
    if (from) column.set(from[name as keyof Columns]);
    return [name, column];
  });
  return Object.fromEntries(entries);
}

export const STATUSES = ['counted', 'pending', 'rejected', 'voided'] as const;
export type Status = (typeof STATUSES)[number];

const hasHappened = (at: number, sequence: number): boolean => at !== 0 && at <= sequence;

export const typeOf = (columns: Columns, sequence: number): ColumnEntryType => ENTRY_TYPES[columns.type[sequence]];

export const isEpisode = (columns: Columns, number: number): boolean =>
  number > 0 && columns.episode[number] === number;

export function statusAt(columns: Columns, episode: number, sequence: number): Status {
  const dropped = columns.droppedAt[episode];
  if (hasHappened(dropped, sequence)) return typeOf(columns, dropped) === 'void' ? 'voided' : 'rejected';
  return hasHappened(columns.countedAt[episode], sequence) ? 'counted' : 'pending';
}

/** Whether the entry is a team's episode that moves the ratings at `sequence`. */
export function isRatedAt(columns: Columns, episode: number, sequence: number): boolean {
  return (
    hasHappened(columns.countedAt[episode], sequence) &&
    !hasHappened(columns.droppedAt[episode], sequence) &&
    columns.worker[episode] !== NONE
  );
}

export function scoreAt(columns: Columns, episode: number, sequence: number): number {
  let grade = episode;
  while (hasHappened(columns.regradedAt[grade], sequence)) grade = columns.regradedAt[grade];
  return columns.score[grade];
}

/** The entries that accepted, regraded, rejected or voided an episode by `sequence`, in order. */
export function revisionsAt(columns: Columns, episode: number, sequence: number): number[] {
  const revisions = [columns.countedAt[episode], columns.droppedAt[episode]];
  for (let at = columns.regradedAt[episode]; at !== 0; at = columns.regradedAt[at]) revisions.push(at);
  return revisions.filter((at) => at !== episode && hasHappened(at, sequence)).sort((a, b) => a - b);
}

/** The last sequence up to `head` that was recorded by `instant`, or 0. It cannot bisect, since times can go back. */
export function sequenceAtTime(columns: Columns, instant: number, head: number): number {
  let sequence = head;
  while (sequence > 0 && columns.recordedAt[sequence] > instant) sequence--;
  return sequence;
}

/**
 * The time to give the entry after `head`, when the clock says `now`. A clock that steps back is not followed, unless
 * it is back from a jump: every entry that is ahead of it is ahead by more than a day, and by more than they span.
 */
export function timeToRecord(columns: Columns, head: number, now: number): number {
  const latest = columns.recordedAt[head];
  if (now >= latest - DAY) return Math.max(now, latest);
  const beforeJump = sequenceAtTime(columns, now, head);
  const jumpedTo = columns.recordedAt[beforeJump + 1];
  const isBack = beforeJump > 0 && latest >= jumpedTo && jumpedTo - now > Math.max(DAY, latest - jumpedTo);
  return isBack ? now : latest;
}

/** A utility is kept in millionths of a point. The ledger has the exact values. */
const MILLIONTHS = 1e6;

/**
 * The utility per round of the episodes that carry it, in the ledger's order: an episode's number, its count of rounds,
 * and its utilities. Other episodes cost nothing. Like the columns it is written once, and shared with threads.
 */
export type Curves = Int32Array;

export class CurveWriter {
  curves: Curves = new Int32Array(0);
  #used = 0;

  /** Appends a curve. Returns all the curves, in a new array if the old one was full. */
  add(episode: number, utility: number[]): Curves {
    const record = [episode, utility.length, ...utility.map((value) => Math.round(value * MILLIONTHS))];
    const needed = this.#used + record.length;
    if (needed > this.curves.length) {
      const larger = new Int32Array(new SharedArrayBuffer(2 * needed * Int32Array.BYTES_PER_ELEMENT));
      larger.set(this.curves);
      this.curves = larger;
    }
    this.curves.set(record, this.#used);
    this.#used = needed;
    return this.curves;
  }
}

/** The curves of the episodes up to `sequence` that are wanted. */
export function* curvesAt(
  curves: Curves,
  sequence: number,
  isWanted: (episode: number) => boolean,
): Generator<{ episode: number; utility: number[] }> {
  for (let at = 0; curves[at] > 0 && curves[at] <= sequence; at += 2 + curves[at + 1]) {
    if (!isWanted(curves[at])) continue;
    const parts = curves.subarray(at + 2, at + 2 + curves[at + 1]);
    yield { episode: curves[at], utility: Array.from(parts, (value) => value / MILLIONTHS) };
  }
}
