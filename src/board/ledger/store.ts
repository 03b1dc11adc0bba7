import type { BoardSettings } from './board.ts';
import type { DisputeStore, SettledDispute } from './dispute-store.ts';
import type { FeedStore } from './feed-store.ts';

/** Who posted an episode or worker id: a vendor's name, or `OPERATOR_SOURCE`. Each source has its own ids. */
export type Source = string;
export const OPERATOR_SOURCE: Source = '';

export interface StoredBoard extends BoardSettings {
  /** The sequence of its last entry. */
  head: number;
}

/** The part of a post that stays out of the chain. */
export interface PrivateEpisode {
  number: number;
  source: Source;
  id: string;
  /** Of the first post, so that a retry still matches after a regrade. */
  digest: string;
  completedAt: string | null;
  /** JSON text. */
  metadata: string | null;
}

export interface PrivateWorker {
  pseudonym: string;
  source: Source;
  id: string;
}

export interface Erasure {
  pseudonym: string;
  episodes: number[];
  /** Hashes of the erased episode ids, tied to no worker or score. They stop a retry from counting twice. */
  tombstones: string[];
}

export interface PrivateRows {
  episodes?: PrivateEpisode[];
  workers?: PrivateWorker[];
  erasure?: Erasure;
  settledDispute?: SettledDispute;
}

/** A board's columns, or its last full fit. */
export type SnapshotKind = 'state' | 'fit';

/** Where boards live. Only a store opens transactions. */
export interface LedgerStore {
  readonly feeds: FeedStore;
  readonly disputes: DisputeStore;
  boards(): Promise<StoredBoard[]>;
  board(id: string): Promise<StoredBoard | undefined>;
  /** False if the id is taken. */
  createBoard(settings: BoardSettings, firstLine: string): Promise<boolean>;
  updateBoard(id: string, changes: Partial<Omit<BoardSettings, 'id' | 'kind'>>): Promise<void>;

  /** Atomic and durable. False, with nothing written, if the head is no longer `expectedHead`. */
  append(board: string, expectedHead: number, lines: string[], privateRows: PrivateRows): Promise<boolean>;
  /** Makes sure that no copy of an erased row is left on disk. */
  scrub(): Promise<void>;
  /** The lines after sequence `after`, up to and including `until`. */
  lines(board: string, after: number, until: number): Promise<string[]>;
  /** In order of sequence. */
  linesAt(board: string, sequences: number[]): Promise<string[]>;

  episodesById(board: string, source: Source, ids: string[]): Promise<PrivateEpisode[]>;
  episodesByNumber(board: string, numbers: number[]): Promise<PrivateEpisode[]>;
  workersById(board: string, source: Source, ids: string[]): Promise<PrivateWorker[]>;
  workersByPseudonym(board: string, pseudonyms: string[]): Promise<PrivateWorker[]>;
  /** Those of `tombstones` that exist. */
  tombstones(board: string, tombstones: string[]): Promise<string[]>;

  /** Each part, in chunks. Empty if there is no such snapshot. */
  snapshot(board: string, kind: SnapshotKind): Promise<Map<string, Uint8Array[]>>;
  /** Replaces all of its parts at once. */
  saveSnapshot(board: string, kind: SnapshotKind, parts: Record<string, Uint8Array>): Promise<void>;
}
