import { seededRandom } from '../random.ts';
import { mean, sum } from '../vectors.ts';
import { diagonalOf, type Equations, type Ratios } from './equations.ts';
import { type Layout, part, sumByPosition } from './layout.ts';

const PROBES = 12;

/**
 * An unbiased estimate of the diagonal of C⁻¹, but for the intercept's entry. When z has covariance C, x = C⁻¹z
 * has covariance C⁻¹. Most of an effect's variance is known without sampling: 1/d given all the other effects, and
 * the factor's mean, which only the prior holds. The probes estimate the rest, the spread of the conditional means.
 * They are the same at every call, so the estimate is a smooth function of the ratios.
 */
export function sampledVariances(
  layout: Layout,
  ratios: Ratios,
  solve: Equations['solve'],
  seed: number,
): Float64Array {
  const random = seededRandom(seed);
  const sign = (): number => 2 * Math.floor(2 * random()) - 1;
  const diagonal = diagonalOf(layout, ratios);
  const variances = new Float64Array(diagonal.length);
  const noise = new Float64Array(layout.episodes);

  for (let probe = 0; probe < PROBES; probe++) {
    for (let row = 0; row < noise.length; row++) noise[row] = sign();
    const z = sumByPosition(layout, noise);
    for (let at = 0; at < z.length; at++) z[at] += sign() * Math.sqrt(diagonal[at] - layout.counts[at]);
    const conditionalMeans = solve(z);
    for (let at = 0; at < z.length; at++) conditionalMeans[at] -= z[at] / diagonal[at];
    for (const factor of layout.factors) {
      const centre = mean(part(conditionalMeans, factor));
      for (let at = factor.start; at < factor.start + factor.size; at++) {
        variances[at] += (conditionalMeans[at] - centre) ** 2 / PROBES;
      }
    }
  }

  for (const [k, factor] of layout.factors.entries()) {
    const { start, size } = factor;
    const ofMean = ratios[k] / size + sum(part(diagonal, factor).map((d) => 1 / d)) / size ** 2;
    for (let at = start; at < start + size; at++) variances[at] += (1 - 2 / size) / diagonal[at] + ofMean;
  }
  return variances;
}
