import { expect, it } from 'vitest';
import { measureCoverage, misorderedShare } from '../../scripts/coverage/measure.ts';
import { oracleEffects } from '../../scripts/coverage/oracles.ts';
import { trueScores } from '../../scripts/coverage/true-scores.ts';
import { designOf } from '../../scripts/design-of.ts';
import { TRUTH } from '../../scripts/synthetic-board.ts';

it('takes the truth to be the expected score after clipping', () => {
  // Centred on the ceiling, a score loses the mean of a half-normal; far from both ends it loses nothing on balance.
  const agents = [100 - TRUTH.intercept, 50 - TRUTH.intercept];
  const [atCeiling, inMiddle] = trueScores({ agents, workers: [0], tasks: [0] });
  expect(atCeiling).toBeCloseTo(100 - TRUTH.noiseSd / Math.sqrt(2 * Math.PI), 6);
  expect(inMiddle).toBeCloseTo(50, 6);
});

it('counts a reversed pair as misordered, and a tie as half', () => {
  expect(misorderedShare([10, 20, 30], [1, 2, 3])).toBe(0);
  expect(misorderedShare([20, 10, 30], [1, 2, 3])).toBe(1 / 3);
  expect(misorderedShare([10, 100, 100], [1, 2, 3])).toBe(1 / 6);
});

it('has the oracle shrink a gap by the true share of signal', () => {
  // One worker and task cancel out of the gap, which leaves the textbook shrinkage of a single score.
  const design = designOf([
    { agent: 'a', worker: 'w', task: 't', score: 90 },
    { agent: 'b', worker: 'w', task: 't', score: 70 },
  ]);
  const [a, b] = oracleEffects(design, { agents: 2, episodes: 2, workers: 1, tasks: 1, agentSd: 12 }, true);
  expect(a - b).toBeCloseTo((20 * 12 ** 2) / (12 ** 2 + TRUTH.noiseSd ** 2), 6);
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
