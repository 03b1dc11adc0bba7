import { Cholesky } from '../cholesky.ts';

/**
 * Factors a matrix that is positive definite but for rounding. On a board with next to no noise, its eigenvalues
 * can span more digits than the solvers keep; the diagonal is then raised by as little as will do.
 */
export function steadyFactor(matrix: Float64Array, size: number, ridge = 1e-12): Cholesky {
  try {
    return new Cholesky(matrix, size);
  } catch (error) {
    if (ridge > 1) throw error;
    let largest = 0;
    for (let i = 0; i < size; i++) largest = Math.max(largest, Math.abs(matrix[i * size + i]));
    const raised = matrix.slice();
    for (let i = 0; i < size; i++) raised[i * size + i] += ridge * largest;
    return steadyFactor(raised, size, 10 * ridge);
  }
}
