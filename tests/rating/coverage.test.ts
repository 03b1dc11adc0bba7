import { expect, it } from 'vitest';
import { measureCoverage } from '../../scripts/coverage/measure.ts';
import { trueScores } from '../../scripts/coverage/true-scores.ts';
import { TRUTH } from '../../scripts/synthetic-board.ts';

it('takes the truth to be the expected score after clipping', () => {
  // Centred on the ceiling, a score loses the mean of a half-normal; far from both ends it loses nothing on balance.
  const agents = [100 - TRUTH.intercept, 50 - TRUTH.intercept];
  const [atCeiling, inMiddle] = trueScores({ agents, workers: [0], tasks: [0] });
  expect(atCeiling).toBeCloseTo(100 - TRUTH.noiseSd / Math.sqrt(2 * Math.PI), 6);
  expect(inMiddle).toBeCloseTo(50, 6);
});

it('holds the truth in about 95% of calibrated intervals, and in few published ones', () => {
  const { calibrated, published } = measureCoverage(
    { agents: 6, episodes: 150, workers: 36, tasks: 40 },
    'random',
    100,
    1,
  ).covered;
  expect(calibrated).toBeGreaterThan(0.92);
  expect(calibrated).toBeLessThan(0.98);
  expect(published).toBeLessThan(0.2);
});
