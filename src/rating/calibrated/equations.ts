import { addScaled, dot } from '../vectors.ts';
import { type Choice, INTERCEPT, type Layout, PRACTICE_AT, part } from './layout.ts';

/** Each block's variance over the variance of the noise, in the order of `BLOCKS`. */
export type Ratios = Float64Array;

/**
 * The mixed-model equations C x = b at one set of ratios. C = XᵀX + Lᵀ diag(1/ratio) L is the posterior precision of
 * all the effects, where L takes each effect's prior mean off it. Variances are in units of the noise's.
 */
export interface Equations {
  /** Where a few digits will do, `tolerance` lets an iterative solver stop early. */
  solve(b: Float64Array, tolerance?: number): Float64Array;
  /** For each block, how many of its effects the data, and not the prior, have pinned down. */
  freedom(probes?: number): Float64Array;
  /** The diagonal of C⁻¹, but for each block's effects less their mean. Only workers' and tasks' are wanted. */
  variances(): Float64Array;
  /** Between the agent effects less their mean, row-major. */
  agentCovariance(): Float64Array;
}

export type Solver = (ratios: Ratios) => Equations;

/** C, in the form that both solvers multiply by. */
export class Precision {
  /** An effect's episodes plus the episodes that its prior is worth. It is C's diagonal but for choice coefficients. */
  readonly diagonal: Float64Array;
  readonly #rowValues: Float64Array;

  constructor(
    readonly layout: Layout,
    readonly ratios: Ratios,
  ) {
    this.diagonal = layout.counts.slice();
    for (const { index, start, size } of layout.blocks) {
      for (let at = start; at < start + size; at++) this.diagonal[at] += 1 / ratios[index];
    }
    this.#rowValues = new Float64Array(layout.episodes);
  }

  /** Block elimination. No two absorbed levels share a row, so only the core needs a real solver. */
  solve(b: Float64Array, solveCore: (reduced: Float64Array) => Float64Array): Float64Array {
    const { coreSize } = this.layout;
    const x = new Float64Array(b.length);
    const product = new Float64Array(coreSize);
    this.multiplyCore(x, product, b);
    x.set(solveCore(product.map((value, at) => b[at] - value)));
    this.multiplyCore(x, product, b);
    return x;
  }

  /**
   * Sets the absorbed part of `x` to solve its own equations, given the core part and `b`, and writes the core part
   * of C x to `result`. Without `b`, that is the core's precision times the core part of `x`.
   */
  multiplyCore(x: Float64Array, result: Float64Array, b?: Float64Array): void {
    const { layout, ratios, diagonal } = this;
    const { absorbed, coreSize, counts, choices, practice } = layout;
    const values = this.#rowValues.fill(x[INTERCEPT]);
    for (const [k, column] of practice.entries()) addScaled(values, x[PRACTICE_AT + k], column);
    for (let at = 0; at < coreSize; at++) result[at] = (diagonal[at] - counts[at]) * x[at];

    const own = part(x, absorbed);
    if (b) own.set(part(b, absorbed));
    else own.fill(0);
    const priorMeans = choices.map((choice) => timesShares(choice, x));
    for (const [k, { levels }] of choices.entries()) {
      if (levels === absorbed) addScaled(own, 1 / ratios[levels.index], priorMeans[k]);
      else addScaled(part(result, levels), -1 / ratios[levels.index], priorMeans[k]);
    }
    sweepRows(layout, diagonal, x, values, result);
    for (const [k, column] of practice.entries()) result[PRACTICE_AT + k] += dot(column, values);
    for (const [k, choice] of choices.entries()) {
      addScaled(priorMeans[k], -1, part(x, choice.levels));
      addTimesSharesTransposed(choice, 1 / ratios[choice.levels.index], priorMeans[k], result);
    }
  }
}

/** Completes each row's fitted value in `values`, solving for its absorbed level on the way, and adds Xᵀ values. */
function sweepRows(
  { absorbed, agentAt, keptAt, rowStarts }: Layout,
  diagonal: Float64Array,
  x: Float64Array,
  values: Float64Array,
  result: Float64Array,
): void {
  let overall = 0;
  for (let level = 0, at = absorbed.start; level < absorbed.size; level++, at++) {
    const start = rowStarts[level];
    const end = rowStarts[level + 1];
    let total = 0;
    for (let row = start; row < end; row++) total += values[row] += x[agentAt[row]] + x[keptAt[row]];
    const effect = (x[at] - total) / diagonal[at];
    x[at] = effect;
    for (let row = start; row < end; row++) {
      const value = values[row] + effect;
      values[row] = value;
      result[agentAt[row]] += value;
      result[keptAt[row]] += value;
    }
    overall += total + (end - start) * effect;
  }
  result[INTERCEPT] += overall;
}

/** L x: each effect less its prior mean. */
export function lessPriorMeans({ choices }: Layout, x: Float64Array): Float64Array {
  const result = x.slice();
  for (const choice of choices) addScaled(part(result, choice.levels), -1, timesShares(choice, x));
  return result;
}

/** Lᵀ v. */
export function lessPriorMeansTransposed({ choices }: Layout, v: Float64Array): Float64Array {
  const result = v.slice();
  for (const choice of choices) addTimesSharesTransposed(choice, -1, part(v, choice.levels), result);
  return result;
}

/** Each level's prior mean, under the coefficients in `x`. */
function timesShares({ levels, coefficients, starts, agent, share }: Choice, x: Float64Array): Float64Array {
  const values = part(x, coefficients);
  const result = new Float64Array(levels.size);
  for (let level = 0; level < levels.size; level++) {
    let total = 0;
    for (let at = starts[level], end = starts[level + 1]; at < end; at++) total += share[at] * values[agent[at]];
    result[level] = total;
  }
  return result;
}

function addTimesSharesTransposed(
  { coefficients, starts, agent, share }: Choice,
  scale: number,
  byLevel: Float64Array,
  result: Float64Array,
): void {
  const sums = part(result, coefficients);
  for (let level = 0; level < byLevel.length; level++) {
    const value = scale * byLevel[level];
    for (let at = starts[level], end = starts[level + 1]; at < end; at++) sums[agent[at]] += share[at] * value;
  }
}
