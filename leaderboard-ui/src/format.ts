import { chance, count, fixed } from '../../src/http/wording.ts';

export { chance, count, day, fixed, rankRange, span } from '../../src/http/wording.ts';

export const signed = (value: number, digits = 2): string =>
  (Number(value.toFixed(digits)) > 0 ? '+' : '') + fixed(value, digits);

/** A share that was counted. It is 0% or 100% only if exactly so. */
export const percent = (share: number): string => (share === 0 || share === 1 ? `${100 * share}%` : chance(share));

/** Two significant digits, for a figure that is only a rough guide. */
export const roughly = (value: number): string => count(Number(value.toPrecision(2)));

export function fileSize(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} kB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}
