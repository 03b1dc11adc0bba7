import type { DisputeStatus } from '../../src/board/ledger/dispute-store.ts';
import type { StoredApplication } from '../../src/board/vendors/applications.ts';

export interface VendorTables {
  applications: {
    id: string;
    token_hash: string;
    board: string;
    vendor: string;
    agent: string;
    contact: string;
    message: string | null;
    applied_with: string | null;
    created_at: string;
    status: StoredApplication['status'];
    reason: string | null;
    key_salt: string | null;
  };
  disputes: {
    id: string;
    board: string;
    episode: number;
    agent: string;
    vendor: string;
    reason: string | null;
    opened_at: string;
    /** The next ledger entry when it was opened. */
    opened_before: number;
    status: DisputeStatus;
    /** JSON. */
    settlement: string | null;
    /** The entry that settled it, or else the next one. */
    settled_by: number | null;
  };
}
