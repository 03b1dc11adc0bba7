/** `score = intercept + agent + worker + task + choice + practice + noise`, fitted. Plain data, indexed like the design. */
export interface CalibratedFit {
  parameters: CalibratedParameters;
  agents: CalibratedAgents;
  /** A worker's expected score with the board's average agent on its average task. */
  workers: { mu: Float64Array; sigma: Float64Array };
  /** The expected score of the board's average team on each task. */
  tasks: { mu: Float64Array; sigma: Float64Array };
  /** Between the agents' `mu`, row-major. */
  covariance: Float64Array;
  /** One more episode measures its agent with this error: the noise, and what is unknown of its worker and task. */
  episodeSd: number;
  caveats: Caveat[];
  /**
   * How many points each term moved each agent's `mu`: this fit's figure, less that of the same fit with the term
   * held at 0. Null if the fit has no such term.
   */
  adjustments: Record<'choice' | 'practice', Float64Array | null>;
  held: HeldEffects;
}

/** What the live filter holds fixed, and a later fit starts from. */
export interface HeldEffects {
  /** Each block's variance over the noise's, in the order of `BLOCKS`. It is 0 for a term that the fit leaves out. */
  ratios: Float64Array;
  /** The score of a team whose effects are all 0. */
  intercept: number;
  /** By task, with its choice term. If some episodes name no task, the one that they share comes last. */
  tasks: Float64Array;
  /** The coefficients of these terms. Each is empty if the fit leaves it out. */
  workerChoice: Float64Array;
  practice: Float64Array;
}

/** The SD of agents, workers or tasks is 0 when the board has fewer than two of them. */
export interface CalibratedParameters {
  intercept: number;
  agentSd: number;
  workerSd: number;
  taskSd: number;
  noiseSd: number;
}

/** The model's four SDs, in points. */
export type Spread = Omit<CalibratedParameters, 'intercept'>;

/** What to assume until there are scores to fit. These are round figures, and not a measurement. */
export const TYPICAL_SPREAD: Spread = { agentSd: 5, workerSd: 10, taskSd: 12, noiseSd: 16 };

export interface CalibratedAgents {
  /** The expected score with the board's average worker on its average task. */
  mu: Float64Array;
  /**
   * The SD of `mu`, for these workers and tasks. How typical they are of others is left out:
   * that doubt moves every agent alike, and would make clearly separate agents look tied.
   */
  sigma: Float64Array;
  /** The 95% interval, which is not cut off at 0 or 100. */
  low: Float64Array;
  high: Float64Array;
  /** The 95% range of ranks. */
  best: Int32Array;
  worst: Int32Array;
  pFirst: Float64Array;
}

/** A claim that the data cannot support, in a sentence for visitors. */
export interface Caveat {
  code: string;
  message: string;
}
