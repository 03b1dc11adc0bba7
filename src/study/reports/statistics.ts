import { z } from 'zod';
import { interval } from '../../board/leaderboard/schema.ts';
import { Z_95 } from '../../rating/calibrated/normal.ts';
import { clamp, dot, mean } from '../../rating/vectors.ts';

const FEWEST_PAIRS = 4;

export const correlationSchema = z
  .object({ rho: z.number(), interval: interval.describe('95%.'), n: z.int() })
  .nullable()
  .describe(`Spearman's. Null with fewer than ${FEWEST_PAIRS} workers, or if they are all alike.`);

export const meanOf = (values: number[]): number | null => (values.length > 0 ? mean(Float64Array.from(values)) : null);

function centred(values: number[]): Float64Array {
  const centre = mean(Float64Array.from(values));
  return Float64Array.from(values, (value) => value - centre);
}

export function standardError(values: number[]): number | null {
  const [deviations, n] = [centred(values), values.length];
  return n > 1 ? Math.sqrt(dot(deviations, deviations) / (n - 1) / n) : null;
}

/** Ties share the mean of their ranks. */
function ranks(values: number[]): number[] {
  const [first, last] = [new Map<number, number>(), new Map<number, number>()];
  for (const [place, value] of [...values].sort((a, b) => a - b).entries()) {
    if (!first.has(value)) first.set(value, place);
    last.set(value, place);
  }
  return values.map((value) => ((first.get(value) as number) + (last.get(value) as number)) / 2);
}

export function spearman(pairs: [number, number][]): z.output<typeof correlationSchema> {
  const [x, y] = [0, 1].map((side) => centred(ranks(pairs.map((pair) => pair[side]))));
  const [n, scale] = [pairs.length, Math.sqrt(dot(x, x) * dot(y, y))];
  if (n < FEWEST_PAIRS || scale === 0) return null;
  const rho = clamp(dot(x, y) / scale, -1, 1);
  // Fisher's transform, with the variance that Fieller, Hartley and Pearson give for ranks.
  const margin = Z_95 * Math.sqrt(1.06 / (n - 3));
  // A correlation of 1 would have an interval of no width, so use the bound for one swapped pair of neighbours.
  const nearlyPerfect = 1 - 12 / (n ** 3 - n);
  const centre = Math.atanh(clamp(rho, -nearlyPerfect, nearlyPerfect));
  return { rho, interval: [Math.min(rho, Math.tanh(centre - margin)), Math.max(rho, Math.tanh(centre + margin))], n };
}
