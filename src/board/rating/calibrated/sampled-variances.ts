import { seededRandom } from '../random.ts';
import { dot, mean, sum } from '../vectors.ts';
import { diagonalOf, type Equations, type Ratios } from './equations.ts';
import { type Factor, type Layout, part, sumByPosition } from './layout.ts';

export interface Sampling {
  probes: number;
  seed: number;
}

/** Sampling errors cancel over a factor's levels. With this few they do not, and a solve for each is affordable. */
const FEW_LEVELS = 20;

/**
 * The diagonal of C⁻¹, but for the intercept's entry, without bias. When z has covariance C, x = C⁻¹z has covariance
 * C⁻¹. Most of an effect's variance is known without sampling: 1/d given all the other effects, and the variance of
 * its factor's mean, which only the prior holds. The probes estimate the rest: the spread of the conditional means.
 */
export function sampledVariances(
  layout: Layout,
  ratios: Ratios,
  solve: Equations['solve'],
  sampling: Sampling,
): Float64Array {
  const diagonal = diagonalOf(layout, ratios);
  const variances = spreadOfConditionalMeans(layout, diagonal, solve, sampling);
  for (const [k, factor] of layout.factors.entries()) {
    const { start, size } = factor;
    const ofMean = ratios[k] / size;
    const ofConditionalMean = sum(part(diagonal, factor).map((d) => 1 / d)) / size ** 2;
    for (let at = start; at < start + size; at++) {
      const aboutMean =
        size <= FEW_LEVELS
          ? exactVarianceAboutMean(layout, factor, at, solve)
          : variances[at] + (1 - 2 / size) / diagonal[at] + ofConditionalMean;
      variances[at] = ofMean + aboutMean;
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

function exactVarianceAboutMean({ counts }: Layout, factor: Factor, at: number, solve: Equations['solve']): number {
  const contrast = new Float64Array(counts.length);
  part(contrast, factor).fill(-1 / factor.size);
  contrast[at] += 1;
  return dot(contrast, solve(contrast));
}
