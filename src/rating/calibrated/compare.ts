import { normalCdf, Z_95 } from './normal.ts';
import type { CalibratedFit } from './result.ts';

/** Agent a's expected score less agent b's. The two are statistically tied when the interval holds 0. */
export interface AgentComparison {
  difference: number;
  sd: number;
  /** 95%. */
  interval: [number, number];
  pBetter: number;
}

/** For a power of 80%. With only enough episodes to bring the interval's end to 0, half of all promises would fail. */
const Z_SEPARATE = Z_95 + 0.8416;
const MOST_REALISTIC_EPISODES = 100_000;

export function compareAgents({ agents, covariance }: CalibratedFit, a: number, b: number): AgentComparison {
  const count = agents.mu.length;
  const difference = agents.mu[a] - agents.mu[b];
  const variance = covariance[a * count + a] + covariance[b * count + b] - 2 * covariance[a * count + b];
  const sd = Math.sqrt(Math.max(0, variance));
  return {
    difference,
    sd,
    interval: [difference - Z_95 * sd, difference + Z_95 * sd],
    pBetter: sd > 0 ? normalCdf(difference / sd) : 0.5,
  };
}

/**
 * About how many more episodes of each agent would take the 95% interval off 0, if the gap stays as estimated and
 * both draw on the same workers and tasks. 0 if they are separate already; null if no realistic number would do.
 */
export function episodesToSeparate(fit: CalibratedFit, a: number, b: number): number | null {
  const { difference, sd, interval } = compareAgents(fit, a, b);
  if (interval[0] > 0 || interval[1] < 0) return 0;
  if (difference === 0) return null;
  // An episode of each adds 1 / (2·episodeSd²) to the precision of the difference.
  const missingPrecision = (Z_SEPARATE / difference) ** 2 - 1 / sd ** 2;
  const episodes = Math.max(1, Math.ceil(2 * fit.episodeSd ** 2 * missingPrecision));
  return episodes <= MOST_REALISTIC_EPISODES ? episodes : null;
}
