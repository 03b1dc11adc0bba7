/**
 * 95% intervals for a mean that hold for small samples, whatever the shape of the data.
 *
 * A standard error or a bootstrap sees only the values that turned up, so four successes in four look certain. Gaffke's
 * bound (2005; also Learned-Miller and Thomas, 2019) adds one imagined observation at the end of the range, and takes a
 * quantile of the mean under Dirichlet weights. Here that quantile comes from the beta distribution with the same mean and
 * variance, which needs no random draws. For a rate it is exactly the Clopper–Pearson interval.
 */
import { lgamma } from 'mathjs/number';

const TAIL = 0.025;

/** The least and the most that a measure can be. The most may be `Infinity`. */
export type Range = readonly [least: number, most: number];

export interface MeanEstimate {
  value: number;
  /** 95%, and within the measure's range. */
  interval: [low: number, high: number];
  /** How many values it rests on, repeats included. */
  n: number;
}

/** The items of one cluster, such as the repeats of a case, may resemble each other. Clusters are independent. */
export type Clusters<Item> = readonly (readonly Item[])[];

interface ClusterMean {
  mean: number;
  size: number;
}

/**
 * The mean of a measure over the items that have it, or null if none has. Each cluster is one observation, weighted by its size.
 *
 * @example
 * estimateMean([[1], [1], [1], [1]], (delivered) => delivered, [0, 1]); // 1, from 0.398 to 1
 */
export function estimateMean<Item>(
  clusters: Clusters<Item>,
  measure: (item: Item) => number | null | undefined,
  [least, most]: Range,
): MeanEstimate | null {
  const means: ClusterMean[] = [];
  let [total, n, largest] = [0, 0, least];
  for (const cluster of clusters) {
    let [sum, size] = [0, 0];
    for (const item of cluster) {
      const value = measure(item);
      if (typeof value !== 'number') continue;
      sum += value;
      size++;
    }
    if (size === 0) continue;
    means.push({ mean: sum / size, size });
    total += sum;
    n += size;
    largest = Math.max(largest, sum / size);
  }
  if (n === 0) return null;

  const value = total / n;
  const ceiling = Number.isFinite(most) ? most : assumedCeiling(largest, means.length);
  const [low, high] = [limitTowards(least, means), limitTowards(ceiling, means)];
  return { value, interval: [Math.min(low, value), Math.max(high, value)], n };
}

/**
 * One mean over another, for two measures from 0 to 1. Null if the second is 0. As in Fieller's method, the interval holds
 * each ratio r for which the mean of `numerator − r × denominator` may be 0.
 */
export function estimateRatio<Item>(
  clusters: Clusters<Item>,
  numerator: (item: Item) => number,
  denominator: (item: Item) => number,
): MeanEstimate | null {
  const [above, below] = [numerator, denominator].map((measure) => estimateMean(clusters, measure, [0, 1]));
  if (!above || !below?.value) return null;
  const [low, high] = [0, 1].map((end) => {
    // With r = t / (1 − t), every ratio has its t between 0 and 1.
    const root = bisect(0, 1, (t) => {
      const gap = estimateMean(clusters, (item) => (1 - t) * numerator(item) - t * denominator(item), [-t, 1 - t]);
      return (gap as MeanEstimate).interval[end] > 0;
    });
    return root / (1 - root);
  });
  return { value: above.value / below.value, interval: [low, high], n: below.n };
}

/**
 * No interval can cover the mean of an unbounded count without some assumption. Ours is that the count stays under a multiple
 * of the largest seen: 6 times with two clusters, twice with ten, and hardly more with many. The tests check it by simulation.
 */
const assumedCeiling = (largest: number, clusters: number): number => Math.max(1, largest) * (1 + 10 / clusters);

/** The end of the interval that lies towards `bound`. */
function limitTowards(bound: number, clusters: ClusterMean[]): number {
  const sumOf = (term: (cluster: ClusterMean) => number, over = clusters): number =>
    over.reduce((sum, cluster) => sum + term(cluster), 0);
  // Signed, so that dividing by it puts every mean between 0, at the bound, and 1.
  const span = clusters.reduce((far, { mean }) => (Math.abs(mean - bound) > Math.abs(far) ? mean - bound : far), 0);
  if (span === 0) return bound;

  // The imagined cluster is as large as the cluster of an average item.
  const imagined = { mean: bound, size: sumOf(({ size }) => size ** 2) / sumOf(({ size }) => size) };
  const all = [...clusters, imagined];
  const weight = sumOf(({ size }) => size, all);
  const centre = sumOf(({ mean, size }) => (size * (mean - bound)) / span, all) / weight;
  const squares = sumOf(({ mean, size }) => ((size / weight) * ((mean - bound) / span - centre)) ** 2, all);
  const variance = (squares * all.length) / (all.length + 1);

  const concentration = (centre * (1 - centre)) / variance - 1;
  const [a, b] = [centre * concentration, (1 - centre) * concentration];
  return bound + span * bisect(0, centre, (x) => betaCdf(x, a, b) < TAIL);
}

/** The point at which `isBelow` stops being true. */
function bisect(low: number, high: number, isBelow: (x: number) => boolean): number {
  for (let step = 0; step < 40; step++) {
    const middle = (low + high) / 2;
    if (isBelow(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** For an x below the mean, where the continued fraction (DLMF 8.17.22) converges quickly. Evaluated by Lentz's method. */
function betaCdf(x: number, a: number, b: number): number {
  let [fraction, c, d] = [1, 1, 0];
  for (let term = 1, change = 0; Math.abs(change - 1) > 1e-12; term++) {
    const m = Math.floor(term / 2);
    const coefficient = (x * (term % 2 ? -(a + m) * (a + b + m) : m * (b - m))) / ((a + term - 1) * (a + term));
    d = 1 / (1 + coefficient * d);
    c = 1 + coefficient / c;
    change = c * d;
    fraction *= change;
  }
  const logBeta = lgamma(a) + lgamma(b) - lgamma(a + b);
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) / (a * fraction);
}
