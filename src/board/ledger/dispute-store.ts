export const DISPUTE_STATUSES = ['open', 'regraded', 'voided', 'upheld'] as const;
export type DisputeStatus = (typeof DISPUTE_STATUSES)[number];

export interface Settlement {
  at: string;
  reason: string;
  /** The episode's score once it was settled. */
  score: number;
}

/** A dispute stays out of the chain, since its vendor's words may name a worker. */
export interface StoredDispute {
  id: string;
  episode: number;
  agent: string;
  vendor: string;
  /** Null once the episode's worker has been erased. */
  reason: string | null;
  openedAt: string;
  status: DisputeStatus;
  settlement: Settlement | null;
}

export interface SettledDispute {
  id: string;
  status: Exclude<DisputeStatus, 'open'>;
  settlement: Settlement;
  /** The first sequence at which the board shows it as settled. */
  sequence: number;
}

export interface DisputeFilter extends Partial<Pick<StoredDispute, 'id' | 'episode' | 'agent' | 'vendor' | 'status'>> {
  /** As they stood when this entry was recorded. */
  asOf?: number;
}

export interface DisputeStore {
  /** Newest first. */
  list(board: string, filter: DisputeFilter, page: { offset: number; limit: number }): Promise<StoredDispute[]>;
  count(board: string, filter: DisputeFilter): Promise<Record<DisputeStatus, number>>;
  /**
   * Stores the dispute, which the board shows from `sequence` on, unless `check` throws or returns one to use instead.
   * `check` runs in the transaction, and is given the episode's latest dispute and the count of the vendor's open ones.
   */
  open(
    board: string,
    dispute: StoredDispute,
    sequence: number,
    check: (latest: StoredDispute | undefined, open: number) => StoredDispute | undefined,
  ): Promise<StoredDispute>;
  /** For a settlement that adds nothing to the ledger. It refuses a dispute that is not open. */
  settle(board: string, settled: SettledDispute): Promise<void>;
}
