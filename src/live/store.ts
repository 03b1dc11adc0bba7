import type { Effort } from '../board/episodes/episode.ts';
import type { Score } from '../gym/runtime/environment.ts';
import type { Ending, MemberKind, SessionEvent } from '../gym/runtime/events.ts';
import type { Usage } from '../llm/provider.ts';
import type { QueueEntry, WorkSource } from '../queue/work.ts';
import type { Invitation, LiveSession, NewLiveSession, Preference, Ratings } from './schema.ts';

export interface SessionPlan extends NewLiveSession {
  /** What a shared folder plays, as its case 0. A later version of the task leaves the session as it is. */
  bankTask?: { id: string; version: number; title: string };
}

/** What a hosted agent said of itself, and the model that did its work. It becomes the episode's `metadata`. */
export type AgentRelease = { agentVersion?: string; model?: string };
/** A session's place in a trial. Its environment, user, limits and judges are then those of the board's suite. */
export interface TrialPlace {
  id: string;
  board: string;
  /** The suite's hash. */
  suite: string;
  /** The keys of its case and its user in that suite. */
  case: string;
  user: string;
  repeat: number;
  /** It is scored, and not recorded. */
  isPractice: boolean;
  /** Whether the suite lets the vendor see its transcript afterwards. */
  showsTranscript: boolean;
}

export interface StoredSession extends SessionPlan {
  id: string;
  createdAt: string;
  /** For a study's session: the assignment that it plays. Its episode goes on that study's board. */
  assignment?: string;
  trial?: TrialPlace;
  /** Its trial's deadline passed before it ended, so it is undelivered. */
  isOverdue?: boolean;
  /** How much of its own deadline a trial's session had used when it was last suspended. */
  playedMs?: number;
  /** The page that the person is sent back to. */
  returnTo?: string;
  files: { name: string; hash: string }[];
  tokens: Usage;
  /** A model agent's scratchpad. */
  notes?: Record<string, string>;
  release?: AgentRelease;
  /** How many lines of the chat a hosted agent has answered, so that a restart does not ask it again. */
  linesAnswered?: number;
  /** Why the agent's model cannot be reached, for as long as it cannot. */
  outage?: string;
  ending?: Ending;
  result?: { score: Score; effort: Effort };
  episode?: NonNullable<LiveSession['episode']>;
  ratings?: Ratings;
  /** The person agrees that the operator may show this session. In a study, their choice there counts instead. */
  showsFiles?: boolean;
  comparison?: { autonomous: string; isTeamFirst: boolean; preferred?: Preference };
}

/** `problem` is why the queue's last attempt to record it failed. */
export type SessionWithProblem = StoredSession & { problem?: string };

/** `started` holds the ids of its latest sessions, newest first. */
export type StoredInvitation = Invitation & { started?: string[] };

/** `posting` is the lease of an attempt that has begun to post the episode, which names the worker. */
export type LiveEntry = QueueEntry & { posting?: string | null };

/** What a session in play must remember besides its log. */
export type Progress = Partial<
  Pick<StoredSession, 'playedMs' | 'tokens' | 'notes' | 'outage' | 'release' | 'linesAnswered'>
>;

/** A seat is named for its kind, since a live team has one of each. */
export interface SeatKey {
  session: string;
  member: MemberKind;
}

export interface LogLine {
  /** The holder of the lease under which it is written. */
  holder: string;
  session: string;
  event: SessionEvent;
}

export interface LiveStore {
  /** Keeps the session that is there, if the id is taken. */
  addSession(session: StoredSession): Promise<void>;
  /** Takes one of the invitation's sessions in the same transaction. False if none is left. */
  addInvitedSession(session: StoredSession, invitation: string): Promise<boolean>;
  session(id: string): Promise<SessionWithProblem | undefined>;
  /** Those that exist, in any order. `hasEnded` is true from the commit that ends the log. */
  sessionsById(ids: string[]): Promise<(SessionWithProblem & { hasEnded: boolean })[]>;
  /** Newest first, from the one after `after`. */
  sessions(limit: number, after?: StoredSession): Promise<SessionWithProblem[]>;
  /** Atomic. `change` gives the fields to replace, or throws to leave it. `entry` queues the session again. */
  change(
    id: string,
    change: (session: StoredSession) => Partial<StoredSession>,
    entry?: QueueEntry,
  ): Promise<StoredSession | undefined>;
  /** With its seats, lease, log and place in the queue. False, with nothing erased, while its episode is being posted. */
  eraseSession(id: string, now: number): Promise<boolean>;

  due: WorkSource<LiveEntry>['due'];
  updateEntry: WorkSource<LiveEntry>['update'];

  addSeat(hash: string, seat: SeatKey): Promise<void>;
  seat(hash: string): Promise<SeatKey | undefined>;

  /** False while another holder's lease lasts. */
  claim(session: string, holder: string, now: number, until: number): Promise<boolean>;
  /**
   * Extends the leases of `holders`, and appends the lines of those that still have theirs, in one transaction.
   * An `end` event queues its session in the same transaction, so no crash can lose a finished session.
   * Resolves to those holders. `node` names the caller, whose calls never overlap.
   */
  renew(node: string, holders: string[], until: number, lines: LogLine[]): Promise<string[]>;
  release(holder: string): Promise<void>;
  /** The whole log, or `limit` events after the index `after`. */
  events(session: string, page?: { after: number; limit: number }): Promise<SessionEvent[]>;
  lastEvent(session: string): Promise<SessionEvent | undefined>;

  addInvitation(hash: string, invitation: StoredInvitation): Promise<void>;
  invitation(hash: string): Promise<StoredInvitation | undefined>;
  invitations(): Promise<StoredInvitation[]>;
  /** False if there is none. */
  removeInvitation(id: string): Promise<boolean>;
}
