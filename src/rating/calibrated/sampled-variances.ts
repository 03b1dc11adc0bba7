import { seededRandom } from '../random.ts';
import { dot, mean, sum } from '../vectors.ts';
import { diagonalOf, type Equations, type Ratios } from './equations.ts';
import { type Layout, lessMean, part, sumByPosition } from './layout.ts';

export interface Sampling {
  probes: number;
  seed: number;
}

/** Sampling errors cancel over a factor's levels. With this few they do not, and a solve for each is affordable. */
const FEW_LEVELS = 20;

/**
 * Estimates `Equations.variances` without bias. When z has covariance C, x = C⁻¹z has covariance C⁻¹.
 * Most of an effect's variance needs no sampling: it is 1/d given all the other effects.
 * The probes estimate the rest, which is the spread of its mean given those others.
 */
export function sampledVariances(
  layout: Layout,
  ratios: Ratios,
  solve: Equations['solve'],
  sampling: Sampling,
): Float64Array {
  const diagonal = diagonalOf(layout, ratios);
  const variances = spreadOfConditionalMeans(layout, diagonal, solve, sampling);
  for (const factor of layout.factors) {
    const { start, size } = factor;
    // With the 2/size below, this allows for the factor's mean having been taken off.
    const ofMean = sum(part(diagonal, factor).map((d) => 1 / d)) / size ** 2;
    for (let level = 0, at = start; level < size; level++, at++) {
      if (size > FEW_LEVELS) {
        variances[at] += (1 - 2 / size) / diagonal[at] + ofMean;
      } else {
        const weights = lessMean(factor, level, diagonal.length);
        variances[at] = dot(weights, solve(weights));
      }
    }
  }
  return variances;
}

/** The probes are the same at every call, so the result is a smooth function of the ratios. */
function spreadOfConditionalMeans(
  layout: Layout,
  diagonal: Float64Array,
  solve: Equations['solve'],
  { probes, seed }: Sampling,
): Float64Array {
  const random = seededRandom(seed);
  const sign = (): number => 2 * Math.floor(2 * random()) - 1;
  const spread = new Float64Array(diagonal.length);
  const noise = new Float64Array(layout.episodes);

  for (let probe = 0; probe < probes; probe++) {
    for (let row = 0; row < noise.length; row++) noise[row] = sign();
    const z = sumByPosition(layout, noise);
    for (let at = 0; at < z.length; at++) z[at] += sign() * Math.sqrt(diagonal[at] - layout.counts[at]);
    const conditionalMeans = solve(z);
    for (let at = 0; at < z.length; at++) conditionalMeans[at] -= z[at] / diagonal[at];
    for (const factor of layout.factors) {
      const centre = mean(part(conditionalMeans, factor));
      for (let at = factor.start; at < factor.start + factor.size; at++) {
        spread[at] += (conditionalMeans[at] - centre) ** 2 / probes;
      }
    }
  }
  return spread;
}
