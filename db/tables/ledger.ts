import type { Key } from '../../src/board/access/keys.ts';
import type { BoardSettings } from '../../src/board/ledger/board.ts';

export interface LedgerTables {
  boards: BoardSettings;
  entries: { board: string; sequence: number; line: string };
  private_episodes: {
    board: string;
    number: number;
    source: string;
    id: string;
    digest: string;
    completed_at: string | null;
    metadata: string | null;
  };
  private_workers: { board: string; source: string; id: string; pseudonym: string };
  tombstones: { board: string; tombstone: string };
  /** A cache, which may be emptied at any time. */
  board_snapshots: { board: string; kind: string; position: number; part: string; bytes: Uint8Array };
  /** `ranks` is a JSON list. */
  seen_ranks: { board: string; sequence: number; ranks: string };
  rank_moves: {
    board: string;
    sequence: number;
    agent: string;
    from_rank: number;
    to_rank: number;
    episodes: number;
    vendor_posted: number;
    vendor_run: number;
  };
  /** Writes that came with an idempotency key. */
  attempts: {
    id: string;
    owner: string;
    started_at: number;
    is_personal: number;
    is_erased: number;
    reply: string | null;
  };
  keys: {
    id: string;
    hash: string;
    role: Key['role'];
    vendor: string | null;
    /** A JSON list. */
    boards: string | null;
    label: string | null;
    created_at: string;
    revoked_at: string | null;
    replaces: string | null;
    awaits_first_use: number;
  };
}
