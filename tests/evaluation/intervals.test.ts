import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { effortScaling } from '../../src/evaluation/metrics/effort-scaling.ts';
import { estimateMean } from '../../src/rating/mean-interval.ts';
import { randomNormal, seededRandom } from '../../src/rating/random.ts';

const SIZES = [2, 4, 10, 30, 100];
const [UNIT, GAP, COUNT] = [
  [0, 1],
  [-1, 1],
  [0, Number.POSITIVE_INFINITY],
];

const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const intervalOf = (clusters, range = UNIT) => estimateMean(clusters, (value) => value, range).interval;
const holds = ([low, high], truth) => low <= truth && truth <= high;

describe('against published values', () => {
  // Newcombe (1998), "Two-sided confidence intervals for the single proportion": the "exact" method.
  it.each([
    [81, 263, 0.2527, 0.3676],
    [15, 148, 0.0578, 0.1617],
    [0, 20, 0, 0.1684],
    [1, 29, 0.0009, 0.1776],
  ])("%i of %i gives Clopper and Pearson's interval", (successes, n, ...ends) => {
    expect(intervalOf(times(n, (at) => [Number(at < successes)]))).toEqual(ends.map((end) => expect.closeTo(end, 4)));
  });

  it("a skewed sample gives nearly Gaffke's bounds, drawn by their definition", () => {
    const [sample, random] = [[0.02, 0.05, 0.1, 0.1, 0.2, 0.35, 0.4, 0.9], seededRandom(1)];
    const drawn = (bound) =>
      times(10_000, () => {
        const weights = times(sample.length + 1, () => -Math.log(1 - random()));
        return (
          [...sample, bound].reduce((sum, value, at) => sum + value * weights[at], 0) / weights.reduce((a, b) => a + b)
        );
      }).sort((a, b) => a - b);
    const [low, high] = intervalOf(sample.map((value) => [value]));
    expect(Math.abs(low - drawn(0)[250])).toBeLessThan(0.02);
    expect(Math.abs(high - drawn(1)[9750])).toBeLessThan(0.02);
  });

  it('a large sample gives the normal interval, and no wider', () => {
    const n = 40_000;
    // Evenly spread on 0 to 1, whose variance is 1/12.
    const margin = 1.96 * Math.sqrt(1 / 12 / n);
    expect(intervalOf(times(n, (at) => [(at + 0.5) / n]))).toEqual([
      expect.closeTo(0.5 - margin, 4),
      expect.closeTo(0.5 + margin, 4),
    ]);
  });
});

describe('coverage', () => {
  const coin = (chance) => (random) => [Number(random() < chance)];

  /** The true mean, the range, and how one cluster is drawn. */
  const DESIGNS = {
    'a rate of 2%': [0.02, UNIT, coin(0.02)],
    'a rate of 50%': [0.5, UNIT, coin(0.5)],
    'a rate of 90%': [0.9, UNIT, coin(0.9)],
    'a rate of 99%': [0.99, UNIT, coin(0.99)],
    'scores skewed towards 0': [1 / 6, UNIT, (random) => [random() ** 5]],
    'high scores with a rare 0': [0.95 * 0.85, UNIT, (random) => [random() < 0.05 ? 0 : 0.8 + 0.1 * random()]],
    'small gaps with a rare loss': [0.9 * 0.05 - 0.09, GAP, (random) => [random() < 0.1 ? -0.9 : 0.1 * random()]],
    'five repeats of each case': [
      0.75,
      UNIT,
      (random) => {
        const chance = 1 - random() ** 3;
        return times(5, () => Number(random() < chance));
      },
    ],
    'identical repeats, in uneven numbers': [
      0.8,
      UNIT,
      (random) => Array(random() < 0.2 ? 20 : 1).fill(Number(random() < 0.8)),
    ],
    'geometric counts': [4, COUNT, (random) => [Math.floor(Math.log(1 - random()) / Math.log(0.8))]],
    'rare counts': [0.2, COUNT, (random) => [random() < 0.1 ? 2 : 0]],
    'log-normal token counts': [1000 * Math.exp(0.5), COUNT, (random) => [1000 * Math.exp(randomNormal(random))]],
  };

  // Of 400 intervals that each cover 95% of the time, under 93% do so only once in 30 tries.
  it.each(Object.entries(DESIGNS))('%s', (_name, [truth, range, draw]) => {
    const random = seededRandom(1);
    for (const n of SIZES) {
      const intervals = times(400, () =>
        intervalOf(
          times(n, () => draw(random)),
          range,
        ),
      );
      const coverage = intervals.filter((interval) => holds(interval, truth)).length / intervals.length;
      expect(coverage, `n = ${n}`).toBeGreaterThanOrEqual(0.93);
    }
  });

  it.each(SIZES)('the figures that are not plain means, on %i cases played twice', (n) => {
    // The mean curve is 0.45, 0.51, 0.51, 0.57. The tenth who stall in round 2 leave with 0.3 in place of 0.9.
    const curveOf = (draw) => (draw < 0.1 ? [0.3, 0.3, 0.3, 0.9] : draw < 0.4 ? [0.4, 0.6] : [0.5]);
    const truths = { relativeUsabilityDrop: -0.06 / 0.57, levelsOffAtRound: 4, levelsOffAtTokens: 40 };
    const random = seededRandom(n);
    const repeatsOf = (caseId) => {
      const utility = curveOf(random());
      const tokens = utility.map(() => ({ user: 10, agent: 10 }));
      return Array(2).fill({ caseId, utility, tokens, firstDraft: { round: 0, utility: utility[0] } });
    };
    const results = times(60, () => effortScaling(times(n, repeatsOf).flat(), { tau: 1, progress: 'utility' }));
    for (const [name, truth] of Object.entries(truths))
      expect(results.filter((result) => holds(result[name].interval, truth)).length, name).toBeGreaterThanOrEqual(57);
  });
});

it('an interval holds its mean, stays in range, and is never a point', () => {
  const score = fc.oneof(fc.constantFrom(0, 1), fc.double({ min: 0, max: 1, noNaN: true }));
  fc.assert(
    fc.property(fc.array(fc.array(score, { minLength: 1 }), { minLength: 1 }), (clusters) => {
      const {
        value,
        interval: [low, high],
      } = estimateMean(clusters, (one) => one, UNIT);
      return low >= 0 && low <= value && value <= high && high <= 1 && low < high;
    }),
    { seed: 1, numRuns: 300 },
  );
});
