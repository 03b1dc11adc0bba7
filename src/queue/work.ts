import type { PostedEpisode } from '../board/episodes/episode.ts';
import type { NewBoard } from '../board/ledger/board.ts';
import type { WorkEvidence } from '../evidence/session-evidence.ts';

export const QUEUE_STATES = ['queued', 'review', 'recorded', 'dropped'] as const;

/** One piece of finished work's place in the queue. */
export interface QueueEntry {
  /** `review` waits for the operator, and `dropped` has no episode to record. */
  state: (typeof QUEUE_STATES)[number];
  /** When the queue may next take it. While a node holds `lease`, that is when the lease expires. */
  dueAt: number | null;
  lease: string | null;
  attempts: number;
  /** Why the last attempt failed. */
  problem?: string;
}

/** A new entry. Saved over an old one, it also cancels any attempt that is under way. */
export const queuedAt = (dueAt: number): QueueEntry => ({
  state: 'queued',
  dueAt,
  lease: null,
  attempts: 0,
  problem: undefined,
});

/** An episode, and where it goes. */
export interface Recording {
  /** It is created if it does not exist. */
  board: NewBoard;
  /** Its id must be the same on every attempt, which is what makes it count once. */
  episode: PostedEpisode;
  /** With a reason, an episode that is already there is regraded to this score. */
  regradeReason?: string;
  /** The service gave out this agent, so the work counts even if the agent has been retired since. */
  wasAssigned?: boolean;
  /** The trial that it is of, which marks it as vendor-run. */
  trial?: string;
  /** It is attached once the episode is in the ledger. */
  evidence?: WorkEvidence;
}

export interface Attempt<Entry> {
  id: string;
  /** As it was when the attempt began. */
  entry: Entry;
  /** Aborted when the lease is lost or the server stops. */
  signal: AbortSignal;
  /** Stores progress that a later attempt should not pay for again. Throws `LeaseLost` if the lease has gone. */
  save(change: (current: Entry) => Partial<Entry>): Promise<void>;
}

/**
 * A kind of finished work, such as live sessions. It stores its own entries, so that work can be finished and queued
 * in one transaction. Any step may be repeated, on any node.
 */
export interface WorkSource<Entry extends QueueEntry> {
  /** The ids of the entries that are due, oldest first. */
  due(now: number): Promise<string[]>;
  /** Atomic. Resolves to the changed entry, or to nothing if there is no entry or `change` returned nothing. */
  update(id: string, change: (entry: Entry) => Partial<Entry> | undefined): Promise<Entry | undefined>;
  /** Nothing, if there is no episode to record. An error is retried, unless it is `NeedsOperator` or a refusal. */
  score(attempt: Attempt<Entry>): Promise<Recording | undefined>;
  /** Called once the episode is in the ledger, before the entry is closed. */
  onRecorded(attempt: Attempt<Entry>, episode: { board: string; number: number | null }): Promise<void>;
}

/** Trying again would not help. */
export class NeedsOperator extends Error {
  override readonly name = 'NeedsOperator';
}

/** The work was taken over, graded by hand or erased. Its old holder must leave it alone. */
export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}
