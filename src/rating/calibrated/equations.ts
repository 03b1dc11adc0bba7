import { INTERCEPT, type Layout, part } from './layout.ts';

/** The variances of agents, workers and tasks, in that order, each over the variance of the noise. */
export type Ratios = Float64Array;

/**
 * The mixed-model equations C x = b at one set of ratios, where C = XᵀX + diag(1/ratio) is the posterior
 * precision of all the effects. Variances are in units of the noise's.
 */
export interface Equations {
  solve(b: Float64Array): Float64Array;
  /**
   * Of each effect less its factor's mean. No score can tell that mean from the intercept, so it keeps its
   * prior variance, ratio / size, and nothing that we report includes it.
   */
  variances(): Float64Array;
  /** Between the agent effects less their mean, row-major. */
  agentCovariance(): Float64Array;
}

export type Solver = (ratios: Ratios) => Equations;

/** The diagonal of C: an effect's episodes, and the episodes that its prior is worth. */
export function diagonalOf(layout: Layout, ratios: Ratios): Float64Array {
  const diagonal = new Float64Array(layout.counts.length);
  for (const [k, factor] of layout.factors.entries()) part(diagonal, factor).fill(1 / ratios[k]);
  for (let at = 0; at < diagonal.length; at++) diagonal[at] += layout.counts[at];
  return diagonal;
}

/** Block elimination. No two absorbed levels share a row, so only the core needs a real solver. */
export function solveThroughCore(
  { absorbed, coreSize, agentAt, keptAt, rowStarts }: Layout,
  diagonal: Float64Array,
  b: Float64Array,
  solveCore: (reduced: Float64Array) => Float64Array,
): Float64Array {
  const reduced = b.slice(0, coreSize);
  for (let level = 0, at = absorbed.start; level < absorbed.size; level++, at++) {
    const share = b[at] / diagonal[at];
    for (let row = rowStarts[level]; row < rowStarts[level + 1]; row++) {
      reduced[INTERCEPT] -= share;
      reduced[agentAt[row]] -= share;
      reduced[keptAt[row]] -= share;
    }
  }

  const x = new Float64Array(b.length);
  x.set(solveCore(reduced));
  for (let level = 0, at = absorbed.start; level < absorbed.size; level++, at++) {
    let rest = b[at];
    for (let row = rowStarts[level]; row < rowStarts[level + 1]; row++) {
      rest -= x[INTERCEPT] + x[agentAt[row]] + x[keptAt[row]];
    }
    x[at] = rest / diagonal[at];
  }
  return x;
}
