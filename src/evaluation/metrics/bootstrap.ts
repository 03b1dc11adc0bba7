import { randomIndex, seededRandom } from '../../rating/random.ts';

const RESAMPLES = 1000;

export interface Estimate {
  value: number;
  /** 95%, by the percentile bootstrap over sessions. */
  interval: [low: number, high: number];
  /** The sessions or cases behind it. */
  n: number;
}

/** Figures from columns of one length, a row for each session. All of them see the same resamples. */
export class Bootstrap {
  readonly #n: number;
  readonly #means: number[];
  /** The columns' means in each resample. */
  readonly #resampled: number[][];

  constructor(columns: number[][], seed: number) {
    const n = columns[0].length;
    const random = seededRandom(seed);
    const packed = columns.map((column) => Float64Array.from(column));
    const weights = new Float64Array(n).fill(1);
    const weightedMeans = (): number[] => packed.map((column) => weightedMean(column, weights));

    this.#n = n;
    this.#means = weightedMeans();
    this.#resampled = Array.from({ length: RESAMPLES }, () => {
      weights.fill(0);
      for (let draw = 0; draw < n; draw++) weights[randomIndex(random, n)]++;
      return weightedMeans();
    });
  }

  /** Any statistic of the columns' means. Null where it is not defined, as with no sessions or a ratio to 0. */
  figure(statistic: (means: number[]) => number): Estimate | null {
    const value = statistic(this.#means);
    if (this.#n === 0 || !Number.isFinite(value)) return null;
    const draws = Float64Array.from(this.#resampled.map(statistic).filter(Number.isFinite)).sort();
    const tail = Math.floor(0.025 * draws.length);
    return { value, interval: [draws[tail], draws[draws.length - 1 - tail]], n: this.#n };
  }

  mean(column: number): Estimate | null {
    return this.figure((means) => means[column]);
  }
}

function weightedMean(column: Float64Array, weights: Float64Array): number {
  let sum = 0;
  for (let row = 0; row < column.length; row++) sum += column[row] * weights[row];
  return sum / column.length;
}

/** The mean of the values that there are. */
export function meanOf(values: (number | null | undefined)[], seed: number): Estimate | null {
  const known = values.filter((value) => typeof value === 'number');
  return known.length === 0 ? null : new Bootstrap([known], seed).mean(0);
}
