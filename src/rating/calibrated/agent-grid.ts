import { type Cholesky, factorWithRidge } from '../cholesky.ts';
import { addScaled, dot, sum } from '../vectors.ts';
import { expectedNoiseVariance, type Noise } from './noise.ts';

/** A belief about the agents' expected scores. */
export interface Belief {
  mean: Float64Array;
  covariance: Float64Array;
}

interface GridPoint {
  logDensity: number;
  mean: Float64Array;
  precision: Cholesky;
  noise: Noise;
}

const POINTS = 15;
/** The grid ends where the log density has fallen this far. */
const NEGLIGIBLE = 8;

/**
 * A few agents say little about how much agents differ, and acting on the best guess makes intervals too narrow.
 * This averages the belief over the posterior of the agent ratio, and returns the mixture's mean and covariance.
 * `atMode` has its covariance in units of the noise's variance; the result has it in squared points.
 */
export function mixOverAgentRatio(atMode: Belief, ratio: number, noise: Noise): Belief {
  const pointAt = reweigher(atMode, ratio, noise);
  const peak = pointAt(0).logDensity;
  const [low, high] = [-1, 1].map((side) => {
    let offset = side / 4;
    while (pointAt(offset).logDensity > peak - NEGLIGIBLE) offset *= 1.5;
    return offset;
  });
  const points = Array.from({ length: POINTS }, (_, i) => pointAt(low + ((high - low) * (i + 0.5)) / POINTS));
  const highest = Math.max(...points.map((point) => point.logDensity));
  const densities = Float64Array.from(points, (point) => Math.exp(point.logDensity - highest));
  const weights = densities.map((density) => density / sum(densities));

  const size = atMode.mean.length;
  const mean = new Float64Array(size);
  const covariance = new Float64Array(size * size);
  for (const [i, point] of points.entries()) addScaled(mean, weights[i], point.mean);
  for (const [i, point] of points.entries()) {
    addScaled(covariance, weights[i] * expectedNoiseVariance(point.noise), point.precision.inverse());
    const gap = point.mean.map((value, agent) => value - mean[agent]);
    for (let a = 0; a < size; a++)
      for (let b = 0; b < size; b++) covariance[a * size + b] += weights[i] * (gap[a] * gap[b]);
  }
  return { mean, covariance };
}

/** The belief at `ratio · exp(offset)`. Only the prior on the gaps between agents changes, so no episode is read. */
function reweigher(atMode: Belief, ratio: number, noise: Noise): (offset: number) => GridPoint {
  const size = atMode.mean.length;
  const covariance = factorWithRidge(atMode.covariance, size);
  const precisionAtMode = covariance.inverse();
  const information = covariance.solve(atMode.mean);
  const explained = dot(information, atMode.mean);

  return (offset) => {
    const moved = ratio * Math.exp(offset);
    const extra = 1 / moved - 1 / ratio;
    const matrix = precisionAtMode.map((value) => value - extra / size);
    for (let i = 0; i < size; i++) matrix[i * size + i] += extra;
    const precision = factorWithRidge(matrix, size);
    const mean = precision.solve(information);
    const sumOfSquares = noise.sumOfSquares + explained - dot(information, mean);
    const deviance = noise.degrees * Math.log(sumOfSquares) + precision.logDeterminant() + (size - 1) * offset;
    // Gamma(2, 1) for the ratio r of SDs has density r² e⁻ʳ on the log scale.
    const logPrior = offset - Math.sqrt(moved);
    return { logDensity: logPrior - deviance / 2, mean, precision, noise: { ...noise, sumOfSquares } };
  };
}
