import { BadCell } from '../../../files/cells.ts';

/** The worst and the best score of the file's own scale. 5:1 means that lower is better. */
export type Scale = [worst: number, best: number];

export function rescale(score: number, [worst, best]: Scale): number {
  if (!(score >= Math.min(worst, best) && score <= Math.max(worst, best))) {
    throw new BadCell(`is outside the scale ${worst}:${best}`);
  }
  if (worst === 0 && best === 100) return score;
  // So that 0.07 becomes 7, not 7.000000000000001.
  return Number(((100 * (score - worst)) / (best - worst)).toPrecision(14));
}
