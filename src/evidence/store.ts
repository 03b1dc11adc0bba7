import type { Source } from '../board/ledger/store.ts';
import type { StoredFile } from '../files/store.ts';
import type { Marks } from './marks.ts';

const MB = 2 ** 20;

/** docs/reference/evidence.md states these to users. */
export const EVIDENCE_LIMITS = {
  fileBytes: 100 * MB,
  marksBytes: 2 * MB,
  filesPerEpisode: 200,
  bytesPerEpisode: 600 * MB,
  bytesPerVendor: 2048 * MB,
  viewedBytes: 20 * MB,
};

export const EVIDENCE_KINDS = ['transcript', 'deliverable', 'marks'] as const;
export type EvidenceKind = (typeof EVIDENCE_KINDS)[number];

/** Each includes those before it. */
export const AUDIENCES = ['operator', 'vendor', 'public'] as const;
export type Audience = (typeof AUDIENCES)[number];

export const MARKS_FILE = 'marks.json';

/** The owner of an episode's files in the file store. */
export const ownerOf = (board: string, number: number): string => `evidence ${board} ${number}`;

export interface EvidenceFile extends StoredFile {
  name: string;
  kind: EvidenceKind;
  attachedBy: Source;
  /** For marks, this opens only their breakdown. */
  shownTo: Audience;
  /** What its audience gets. Only the operator and whoever attached it get the original. */
  copy?: StoredFile;
}

/** The part of the marks that names no criterion. `score` is the episode's when they were attached. */
export type Breakdown = Pick<Marks, 'categories' | 'checks' | 'failures'> & { score: number };

/** Where the worker's own choice about their files is kept: with a study's participant, or with a live session. */
export interface Origin {
  kind: 'study' | 'live';
  id: string;
}

export interface EvidenceRecord {
  files: EvidenceFile[];
  breakdown?: Breakdown;
  origin?: Origin;
  /** What it is erased with: a live session, or else, on a standing board, a study's participant. */
  session?: string;
  /** Where there is no `origin`: the operator's word that the worker agreed. */
  workerAgreed?: boolean;
}

export interface EvidenceStore {
  get(board: string, number: number): Promise<EvidenceRecord | undefined>;
  /** By episode number, newest first. */
  page(board: string, limit: number, before?: number): Promise<[number, EvidenceRecord][]>;
  breakdowns(board: string, numbers: number[]): Promise<Map<number, Breakdown>>;
  vendorBytes(board: string, vendor: string): Promise<number>;
  /** Atomic. Resolves to nothing, with nothing stored, if the episode's worker has been erased. */
  change(
    board: string,
    number: number,
    change: (record: EvidenceRecord) => EvidenceRecord,
  ): Promise<EvidenceRecord | undefined>;
  /** With the files, and any upload that is under way. */
  erase(board: string, numbers: number[]): Promise<void>;
  eraseSession(session: string): Promise<void>;
}
