import type { TrialProgress } from './schema.ts';

export interface StoredTrial {
  id: string;
  board: string;
  agent: string;
  vendor: string | null;
  isPractice: boolean;
  beganAt: string;
  /** Milliseconds since 1970. */
  deadline: number;
  /** The end of the last outage that the deadline has been moved for. */
  excusedUntil: number;
  /** When it is next checked. Null once it is complete. */
  dueAt: number | null;
  /** The keys of its cases and users in the suite. Its sessions are every repeat of every case with every user. */
  cases: string[];
  users: string[];
  repeats: number;
  casesMetBefore: number;
  /** The positions of the sessions that have been begun, and were not finished when that was last looked at. */
  open: number[];
  /** Kept once it is complete, so that a list of trials need not read their sessions. */
  outcome?: TrialProgress;
}

export interface TrialStore {
  /** Atomic for the board. `choose` gives one of the `earlier` trials, or a new one to store, or throws. */
  add(board: string, choose: (earlier: StoredTrial[]) => StoredTrial): Promise<StoredTrial>;
  get(id: string): Promise<StoredTrial | undefined>;
  /** Newest first. */
  list(board: string): Promise<StoredTrial[]>;
  /** Atomic. `change` gives the fields to replace, or throws to leave it. */
  change(id: string, change: (trial: StoredTrial) => Partial<StoredTrial>): Promise<void>;
  /** The ids of those on these boards that are due to be checked. */
  due(now: number, boards: string[]): Promise<string[]>;
}

/** Moves the deadline by the length of an outage of ours. Outages that overlap count once. */
export function excused(
  { deadline, excusedUntil }: StoredTrial,
  from: number,
  until: number,
): Pick<StoredTrial, 'deadline' | 'excusedUntil'> {
  const start = Math.max(from, excusedUntil);
  if (start >= until || start > deadline) return { deadline, excusedUntil };
  return { deadline: deadline + until - start, excusedUntil: until };
}
