import { conjugateGradients, type LinearMap } from '../conjugate-gradients.ts';
import { mean, sum } from '../vectors.ts';
import { diagonalOf, type Ratios, type Solver, solveThroughCore } from './equations.ts';
import { INTERCEPT, type Layout, lessMean, part } from './layout.ts';
import { type Sampling, sampledVariances } from './sampled-variances.ts';

/** Sampling error dwarfs the loose tolerance, so the probes need no better. */
const [TIGHT, LOOSE] = [1e-7, 1e-3];

/** Linear in the episodes, in time and memory. Effects and the agents' covariance are exact; `variances` is sampled. */
export function iterativeSolver(layout: Layout, sampling: Sampling): Solver {
  return (ratios) => {
    const diagonal = diagonalOf(layout, ratios);
    const multiply: LinearMap = (x, result) => multiplyCore(layout, diagonal, x, result);
    const precondition = preconditioner(layout, ratios, diagonal);
    const solveCore = (b: Float64Array, tolerance: number): Float64Array =>
      conjugateGradients(multiply, precondition, b, tolerance);
    const solve = (b: Float64Array, tolerance: number): Float64Array =>
      solveThroughCore(layout, diagonal, b, (reduced) => solveCore(reduced, tolerance));
    return {
      solve: (b) => solve(b, TIGHT),
      variances: () => sampledVariances(layout, ratios, (b) => solve(b, LOOSE), sampling),
      agentCovariance: () => agentCovariance(layout, (b) => solveCore(b, TIGHT)),
    };
  };
}

/** The core's precision times `x`, without forming it: each row's fitted value, less its absorbed level's share. */
function multiplyCore(layout: Layout, diagonal: Float64Array, x: Float64Array, result: Float64Array): void {
  const { absorbed, coreSize, agentAt, keptAt, rowStarts, counts } = layout;
  for (let at = 0; at < coreSize; at++) result[at] = (diagonal[at] - counts[at]) * x[at];
  const intercept = x[INTERCEPT];
  for (let level = 0; level < absorbed.size; level++) {
    const start = rowStarts[level];
    const end = rowStarts[level + 1];
    let total = (end - start) * intercept;
    for (let row = start; row < end; row++) total += x[agentAt[row]] + x[keptAt[row]];
    const share = total / diagonal[absorbed.start + level];
    for (let row = start; row < end; row++) {
      const agent = agentAt[row];
      const kept = keptAt[row];
      const rest = intercept - share + x[agent] + x[kept];
      result[agent] += rest;
      result[kept] += rest;
    }
    result[INTERCEPT] += total - (end - start) * share;
  }
}

/**
 * The inverse of the diagonal, plus the exact answer along the directions it serves worst:
 * raising a whole factor and lowering the intercept changes no fitted value, so only the prior resists.
 */
function preconditioner(layout: Layout, ratios: Ratios, diagonal: Float64Array): LinearMap {
  const { absorbed, coreSize, counts, factors } = layout;
  const coreDiagonal = diagonal.slice(0, coreSize);
  for (let at = absorbed.start; at < diagonal.length; at++) coreDiagonal[INTERCEPT] -= counts[at] ** 2 / diagonal[at];
  return (residual, result) => {
    for (let at = 0; at < coreSize; at++) result[at] = residual[at] / coreDiagonal[at];
    for (const [k, factor] of factors.entries()) {
      if (factor === absorbed) continue;
      const shift = ((sum(part(residual, factor)) - residual[INTERCEPT]) * ratios[k]) / factor.size;
      for (let at = factor.start; at < factor.start + factor.size; at++) result[at] += shift;
      result[INTERCEPT] -= shift;
    }
  };
}

/** One solve for each agent. */
function agentCovariance(
  { factors: [agents], coreSize }: Layout,
  solveCore: (b: Float64Array) => Float64Array,
): Float64Array {
  const { size } = agents;
  const result = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    const column = part(solveCore(lessMean(agents, i, coreSize)), agents);
    const centre = mean(column);
    // Each entry is found twice, and the mean of the two is exactly symmetric.
    for (let j = 0; j < size; j++) {
      result[i * size + j] += (column[j] - centre) / 2;
      result[j * size + i] += (column[j] - centre) / 2;
    }
  }
  return result;
}
