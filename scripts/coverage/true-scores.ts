import { normalCdf } from '../../src/rating/calibrated/normal.ts';
import { type SyntheticBoard, TRUTH } from '../synthetic-board.ts';

/** Sums of a worker's and a task's effect are rounded to this, which moves a true score by under 0.01. */
const BIN = 0.25;
const BINS = 2000;

/** Each agent's expected clipped score, averaged over every pairing of the board's own workers and tasks. */
export function trueScores({ agents, workers, tasks }: SyntheticBoard['effects']): number[] {
  const pairings = new Int32Array(BINS);
  for (const worker of workers) for (const task of tasks) pairings[Math.round((worker + task) / BIN) + BINS / 2]++;
  return agents.map((agent) => {
    let total = 0;
    for (let bin = 0; bin < BINS; bin++) {
      if (pairings[bin] > 0) total += pairings[bin] * expectedClipped(TRUTH.intercept + agent + (bin - BINS / 2) * BIN);
    }
    return total / (workers.length * tasks.length);
  });
}

/** A score clipped to 0–100 is its excess over 0 less its excess over 100. */
const expectedClipped = (mean: number): number => expectedExcess(mean) - expectedExcess(mean - 100);

/** E max(0, mean + noise). */
function expectedExcess(mean: number): number {
  const z = mean / TRUTH.noiseSd;
  return mean * normalCdf(z) + (TRUTH.noiseSd * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}
