/** How much a ranking depends on luck. Ready for JSON: null where there is no answer, and no worker ids. */
export interface Robustness {
  episodes: number;
  /** In ranked order. */
  agents: AgentStanding[];
  /** Kendall's τ between the ranked order and that of plain averages. */
  averageTau: number | null;
  bootstrap: Bootstrap | null;
  leaveOneWorkerOut: LeaveOneOut | null;
  leaveOneTaskOut: LeaveOneOut | null;
  variance: VarianceShares | null;
  solo: SoloComparison | null;
}

export interface AgentStanding {
  id: string;
  rank: number;
  n: number;
  meanScore: number;
  /** The rank by `meanScore`, which ignores who the agent worked with. */
  averageRank: number;
}

/** The model, refitted to episodes drawn with replacement. */
export interface Bootstrap {
  /** As many as were made: a large board gets fewer than the default. */
  draws: number;
  seed: number;
  meanTau: number | null;
  /** In ranked order. Agents that tie for first share that draw. */
  agents: { id: string; firstShare: number; meanRank: number }[];
}

/** The model, refitted without one worker, or one task, at a time. */
export interface LeaveOneOut {
  /** `tried` is a seeded sample of the `total` on a large board. */
  tried: number;
  total: number;
  /** The shares of those tried that changed neither first place, nor any rank. */
  leaderHolds: number;
  orderHolds: number;
  meanTau: number | null;
  lowestTau: number | null;
  /** In ranked order. */
  agents: { id: string; best: number; worst: number }[];
}

/** Shares of the calibrated model's variance. They sum to 1. */
export interface VarianceShares {
  agent: number;
  worker: number;
  task: number;
  noise: number;
}

/** Team episodes against the mean score of the same agent alone on the same task. */
export interface SoloComparison {
  overall: SoloRecord;
  /** By the worker's effect, learnt without the episode compared. Quartile 1 is the weakest and 4 the strongest. */
  quartiles: (SoloRecord & { quartile: number })[];
  /** Episodes that are in no quartile, since their worker has no other episode to be judged by. */
  unplaced: number;
}

export interface SoloRecord {
  episodes: number;
  wins: number;
  ties: number;
  /** wins / episodes */
  winRate: number | null;
  /** The team's score less the agent's alone. */
  meanGain: number | null;
}
