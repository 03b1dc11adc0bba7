import type { Effort } from '../../board/episodes/episode.ts';
import type { AgentRelease } from '../../live/store.ts';
import type { QueueEntry } from '../../queue/work.ts';
import type { AssignedEpisode } from '../../rating/pairing/information.ts';
import type { NamedFile } from '../../task-bank/documents/named-file.ts';
import type { Verdict } from '../../task-bank/grading/outcome.ts';
import type { Mark } from '../../task-bank/rubric.ts';
import type { StudyDefinition } from './definition.ts';
import type { Answers, SurveyMoment } from './surveys.ts';

export const PARTICIPANT_STATES = ['invited', 'active', 'finished', 'excluded', 'withdrawn'] as const;
export const UPLOAD_KINDS = ['deliverable', 'log'] as const;
export const MATCHES = ['exact', 'related', 'group', 'anyone'] as const;
export const GRADERS = ['judges', 'operator', 'workspace', 'undelivered', 'check'] as const;

export interface Study {
  id: string;
  definition: StudyDefinition;
  /** Every version that has been offered. */
  consents: StudyDefinition['consent'][];
  /** The hash of the open link's token. */
  tokenHash: string | null;
  isClosed: boolean;
  createdAt: string;
  /** The sequences of its own board up to which its standing board has the episodes, and the corrections. */
  fed?: { copied: number; corrected: number };
}

/** A worker in one study. The id is random, and is all that the ledger learns. */
export interface Participant {
  id: string;
  study: string;
  state: (typeof PARTICIPANT_STATES)[number];
  tokenHash: string | null;
  /** The only identity that is kept: the name on the invitation, or the id in the open link. */
  name?: string;
  via?: 'invitation' | 'link';
  /** Their worker id on the standing board, which they share with their namesakes in its other studies. */
  standingId?: string;
  consents: { version: string; at: string }[];
  /** They agree that the operator may show their files and logs. */
  showsFiles?: boolean;
  occupation?: string;
  answers: Partial<Record<SurveyMoment, Answers>>;
  /** How many tasks they have been given. The ids of their assignments follow from it. */
  assigned: number;
  /** Whether any of those tasks was played in the workspace. */
  hasLiveTasks?: boolean;
  hasStopped?: boolean;
  finishedAt?: string;
  exclusion?: string;
  /** They were erased without withdrawing their work, so their episodes still count. */
  keepsScores?: boolean;
  /** When they withdrew or were excluded, and when to clear up after that. */
  leftAt?: number;
  dueAt: number | null;
}

export interface Upload extends NamedFile {
  kind: (typeof UPLOAD_KINDS)[number];
  /** Set for a log whose format is known. */
  effort?: Effort;
}

/** One worker, one task, one agent. Its id also names its files' owner, its live session and its episode. */
export interface Assignment {
  id: string;
  study: string;
  participant: string;
  position: number;
  state: 'open' | 'submitted' | 'skipped' | 'abandoned';
  agent: string;
  task: string;
  taskVersion: number;
  match: (typeof MATCHES)[number];
  occupation?: string;
  sector?: string;
  /** It is played in the workspace. */
  isLive: boolean;
  /** It is a bank's task with a hosted agent. When its session ends, the delivered files and the log become its `uploads`. */
  isHosted?: boolean;
  release?: AgentRelease;
  /** Why its session should not be scored, if so. */
  problem?: string;
  /** Its worker has been excluded. */
  isVoid?: boolean;
  uploads: Upload[];
  /** What was handed in holds nothing. Unset until that is checked, and where judges have read it. */
  isBlank?: boolean;
  assignedAt: string;
  activeAt: string;
  endedAt?: string;
  satisfaction?: number;
  /** The reason for a skip, or a comment on a submission. */
  remark?: string;
  effort?: Effort;
}

export interface Grade {
  score: number;
  by: (typeof GRADERS)[number];
  marks?: Mark[];
  /** Why it replaces a recorded grade. */
  reason?: string;
}

/** A submitted assignment's entry in the queue, with its grading so far. It has the assignment's id. */
export interface Submission extends QueueEntry {
  id: string;
  study: string;
  participant: string;
  /** Also those of judges who have been replaced since, so that none is ever asked twice. */
  verdicts: Verdict[];
  /** The judges of the last attempt that had any. */
  judges?: string[];
  /** The grader's `setUp`, if another attempt under it would leave this to the operator again. */
  stuckUnder?: string;
  grade?: Grade;
}

export interface Reader<Item> {
  get(id: string): Promise<Item | undefined>;
  /** In order of id. */
  where(field: Extract<keyof Item, 'study' | 'participant' | 'tokenHash'>, value: string): Promise<Item[]>;
}

export interface Collection<Item> extends Reader<Item> {
  save(item: Item): Promise<void>;
  delete(id: string): Promise<void>;
}

export interface Items {
  studies: Study;
  participants: Participant;
  assignments: Assignment;
  submissions: Submission;
}

export type Readers = { [Name in keyof Items]: Reader<Items[Name]> };

export type Records = { [Name in keyof Items]: Collection<Items[Name]> } & {
  /** Stores the hash of a recruited worker's id, or gives false if it is there already. It is kept after a withdrawal. */
  addEnrolment(mark: string): Promise<boolean>;
  countAssignments(study: string): Promise<number>;
};

export interface StudyStore extends Readers, Pick<Records, 'countAssignments'> {
  /** The assignments that have given an episode, or still may, a few workers' at a time. */
  assignedEpisodes(study: string): AsyncIterable<AssignedEpisode[]>;
  allStudies(): Promise<Study[]>;
  /** The ids of those that have been due for longest. */
  due(name: 'participants' | 'submissions', now: number): Promise<string[]>;
  /** One transaction, serialised with the study's others on all nodes. `work` may be retried, so it uses only `records`. */
  write<T>(study: string, work: (records: Records) => Promise<T>): Promise<T>;
  /** Makes sure that no copy of a deleted row is left on disk. */
  scrub(): Promise<void>;
}
