/** What the board says of the noise: its variance is about `sumOfSquares / degrees`. */
export interface Noise {
  sumOfSquares: number;
  degrees: number;
}

const TYPICAL_SCORE_SD = 20;

/**
 * A handful of episodes, or equal scores, cannot show how noisy scores are. This prior is worth three episodes on a
 * board of one and fades as 3/n, so it keeps small boards' intervals wide and leaves a quiet large board alone.
 */
export function withNoisePrior({ sumOfSquares, degrees }: Noise, episodes: number): Noise {
  const worth = 3 / episodes;
  return { sumOfSquares: sumOfSquares + worth * TYPICAL_SCORE_SD ** 2, degrees: degrees + worth };
}

export const noiseVariance = ({ sumOfSquares, degrees }: Noise): number => sumOfSquares / degrees;

/**
 * The posterior mean of the noise's variance. A normal interval on this scale is all but Student's t interval.
 * With the prior there are always more than two degrees of freedom.
 */
export function expectedNoiseVariance({ sumOfSquares, degrees }: Noise): number {
  return sumOfSquares / Math.max(degrees - 2, 0.5);
}
