import { compareAgents } from '../../src/rating/calibrated/compare.ts';
import { fitCalibrated } from '../../src/rating/calibrated/fit.ts';
import { Z_95 } from '../../src/rating/calibrated/normal.ts';
import { fitPublished } from '../../src/rating/published/information-form.ts';
import { PUBLISHED_PARAMETERS } from '../../src/rating/published/parameters.ts';
import { differenceSd } from '../../src/rating/published/posterior.ts';
import { tallyDesign } from '../../src/rating/published/tallies.ts';
import { seededRandom } from '../../src/rating/random.ts';
import { mean } from '../../src/rating/vectors.ts';
import { type Shape, type SyntheticBoard, syntheticBoard } from '../synthetic-board.ts';
import { trueScores } from './true-scores.ts';

/** The share of 95% intervals on agent differences that held the truth. */
export interface Coverage {
  calibrated: number;
  /** Of `calibrated`, from the spread between replicates, since the pairs of one board are not independent. */
  standardError: number;
  published: number;
}

export function measureCoverage(shape: Shape, replicates: number, seed: number): Coverage {
  const random = seededRandom(seed);
  const boards = Array.from({ length: replicates }, () => coverageOn(syntheticBoard(shape, random)));
  const shares = Float64Array.from(boards, (board) => board.calibrated);
  const calibrated = mean(shares);
  return {
    calibrated,
    standardError: Math.sqrt(mean(shares.map((share) => (share - calibrated) ** 2)) / replicates),
    published: mean(Float64Array.from(boards, (board) => board.published)),
  };
}

function coverageOn({ design, effects }: SyntheticBoard): Omit<Coverage, 'standardError'> {
  const truth = trueScores(effects);
  const fit = fitCalibrated(design);
  const posterior = fitPublished(tallyDesign(design), PUBLISHED_PARAMETERS);
  let [pairs, calibrated, published] = [0, 0, 0];
  for (let a = 0; a < truth.length; a++) {
    for (let b = 0; b < a; b++) {
      const gap = truth[a] - truth[b];
      const [low, high] = compareAgents(fit, a, b).interval;
      pairs++;
      if (low <= gap && gap <= high) calibrated++;
      if (Math.abs(posterior.mean[a] - posterior.mean[b] - gap) <= Z_95 * differenceSd(posterior, a, b)) published++;
    }
  }
  return { calibrated: calibrated / pairs, published: published / pairs };
}
