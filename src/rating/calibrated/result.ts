/** `score = intercept + agent + worker + task + noise`, fitted. Plain data, indexed like the design. */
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
}

/** The SD of agents, workers or tasks is 0 when the board has fewer than two of them. */
export interface CalibratedParameters {
  intercept: number;
  agentSd: number;
  workerSd: number;
  taskSd: number;
  noiseSd: number;
}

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
