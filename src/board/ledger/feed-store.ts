/** A board's ranks when its feed was last brought up to date. */
export interface SeenRanks {
  sequence: number;
  /** By agent index. 0 is unranked. */
  ranks: number[];
}

/** One agent's change of rank, at the last entry of a commit. */
export interface RankMove {
  sequence: number;
  agent: string;
  /** 0 is unranked. */
  from: number;
  to: number;
  /** The agent's rated episodes then, and how many of them a vendor had posted, or run in a trial. */
  episodes: number;
  vendorPosted: number;
  vendorRun: number;
}

/** Changes of rank, kept once they are seen so that a feed never rewrites its past. */
export interface FeedStore {
  seen(board: string): Promise<SeenRanks | undefined>;
  /** False, with nothing written, if the sequence last seen is no longer `expected`. */
  record(board: string, expected: number | undefined, seen: SeenRanks, moves: RankMove[]): Promise<boolean>;
  /** The moves of the latest `commits` up to `until` that have any, newest first. */
  moves(board: string, query: { until: number; commits: number; agent?: string }): Promise<RankMove[]>;
}
