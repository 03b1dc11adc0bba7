/*
 * Dense algebra for a symmetric positive-definite matrix, row-major in a Float64Array.
 * Each O(n³) step is phrased as dot products of rows, a tile at a time, so that one
 * kernel that keeps its sums in registers does nearly all the work.
 */

const TILE = 4;
const tile = new Float64Array(TILE * TILE);

/** The factorisation A = L Lᵀ. */
export class Cholesky {
  readonly #size: number;
  /** Rows are padded with the identity to a whole number of tiles. */
  readonly #stride: number;
  readonly #lower: Float64Array;

  /** Reads only the lower triangle of `matrix`, and leaves it unchanged. */
  constructor(matrix: Float64Array, size: number) {
    const stride = Math.ceil(size / TILE) * TILE;
    const lower = new Float64Array(stride * stride);
    for (let i = 0; i < size; i++) lower.set(matrix.subarray(i * size, i * size + i + 1), i * stride);
    for (let i = size; i < stride; i++) lower[i * stride + i] = 1;
    factorInPlace(lower, stride);
    this.#size = size;
    this.#stride = stride;
    this.#lower = lower;
  }

  /** The x for which A x = b. */
  solve(b: Float64Array): Float64Array {
    const [size, stride, lower] = [this.#size, this.#stride, this.#lower];
    const x = b.slice(0, size);
    for (let i = 0; i < size; i++) {
      let sum = x[i];
      for (let k = 0; k < i; k++) sum -= lower[i * stride + k] * x[k];
      x[i] = sum / lower[i * stride + i];
    }
    for (let i = size - 1; i >= 0; i--) {
      x[i] /= lower[i * stride + i];
      for (let k = 0; k < i; k++) x[k] -= lower[i * stride + k] * x[i];
    }
    return x;
  }

  /** L z for each row z of `draws`, which turns independent standard normal draws into draws with covariance A. */
  correlate(draws: Float64Array): Float64Array {
    const [size, stride] = [this.#size, this.#stride];
    const count = draws.length / size;
    const result = new Float64Array(draws.length);
    const batch = new Float64Array(TILE * stride);
    for (let first = 0; first < count; first += TILE) {
      const last = Math.min(first + TILE, count);
      for (let i = first; i < last; i++) batch.set(draws.subarray(i * size, (i + 1) * size), (i - first) * stride);
      for (let left = 0; left < stride; left += TILE) {
        multiplyTile(batch, 0, this.#lower, left, stride, 0, left + TILE);
        for (let i = first; i < last; i++) {
          for (let j = left; j < left + TILE && j < size; j++)
            result[i * size + j] = tile[(i - first) * TILE + j - left];
        }
      }
    }
    return result;
  }

  logDeterminant(): number {
    let sum = 0;
    for (let i = 0; i < this.#size; i++) sum += Math.log(this.#lower[i * this.#stride + i]);
    return 2 * sum;
  }

  /** The diagonal of A⁻¹, for half the cost of the whole. */
  inverseDiagonal(): Float64Array {
    const [size, stride] = [this.#size, this.#stride];
    const upper = invertTransposed(this.#lower, stride);
    const diagonal = new Float64Array(size);
    for (let i = 0; i < size; i++) {
      for (let k = i; k < size; k++) diagonal[i] += upper[i * stride + k] ** 2;
    }
    return diagonal;
  }

  /** A⁻¹ = L⁻ᵀ L⁻¹, with both triangles filled. */
  inverse(): Float64Array {
    const [size, stride] = [this.#size, this.#stride];
    const upper = invertTransposed(this.#lower, stride);
    const inverse = new Float64Array(size * size);
    for (let top = 0; top < stride; top += TILE) {
      for (let left = 0; left <= top; left += TILE) {
        multiplyTile(upper, top, upper, left, stride, top, stride);
        for (let i = top; i < Math.min(top + TILE, size); i++) {
          for (let j = left; j < left + TILE && j <= i; j++) {
            inverse[i * size + j] = inverse[j * size + i] = tile[(i - top) * TILE + j - left];
          }
        }
      }
    }
    return inverse;
  }
}

function factorInPlace(a: Float64Array, stride: number): void {
  for (let top = 0; top < stride; top += TILE) {
    for (let left = 0; left <= top; left += TILE) {
      multiplyTile(a, top, a, left, stride, 0, left);
      for (let i = top; i < top + TILE; i++) {
        for (let j = left; j < left + TILE && j <= i; j++) {
          let rest = a[i * stride + j] - tile[(i - top) * TILE + j - left];
          for (let k = left; k < j; k++) rest -= a[i * stride + k] * a[j * stride + k];
          if (i === j && !(rest > 0)) throw new RangeError('The matrix is not positive definite');
          a[i * stride + j] = i === j ? Math.sqrt(rest) : rest / a[j * stride + j];
        }
      }
    }
  }
}

/** L⁻ᵀ: row j is the solution of L x = eⱼ. */
function invertTransposed(lower: Float64Array, stride: number): Float64Array {
  const upper = new Float64Array(stride * stride);
  for (let top = 0; top < stride; top += TILE) {
    for (let left = top; left < stride; left += TILE) {
      multiplyTile(upper, top, lower, left, stride, top, left);
      for (let j = top; j < top + TILE; j++) {
        for (let i = Math.max(left, j); i < left + TILE; i++) {
          let rest = (i === j ? 1 : 0) - tile[(j - top) * TILE + i - left];
          for (let k = left; k < i; k++) rest -= lower[i * stride + k] * upper[j * stride + k];
          upper[j * stride + i] = rest / lower[i * stride + i];
        }
      }
    }
  }
  return upper;
}

/** Fills `tile` with the dot products, over columns [from, to), of four rows of `a` with four rows of `b`. */
function multiplyTile(
  a: Float64Array,
  rowA: number,
  b: Float64Array,
  rowB: number,
  stride: number,
  from: number,
  to: number,
): void {
  // Two rows of `a` at a time: sixteen sums would not fit in the registers.
  for (let half = 0; half < TILE; half += 2) {
    // biome-ignore format: laid out as the tile is
    let s00 = 0, s01 = 0, s02 = 0, s03 = 0,
        s10 = 0, s11 = 0, s12 = 0, s13 = 0;
    const end = (rowB * stride + to) | 0;
    // `| 0` spares V8 an overflow check on each index.
    for (let i = ((rowA + half) * stride + from) | 0, j = (rowB * stride + from) | 0; j < end; i++, j++) {
      const a0 = a[i];
      const a1 = a[(i + stride) | 0];
      let at = j;
      let value = b[at];
      s00 += a0 * value;
      s10 += a1 * value;
      at = (at + stride) | 0;
      value = b[at];
      s01 += a0 * value;
      s11 += a1 * value;
      at = (at + stride) | 0;
      value = b[at];
      s02 += a0 * value;
      s12 += a1 * value;
      value = b[(at + stride) | 0];
      s03 += a0 * value;
      s13 += a1 * value;
    }
    const out = half * TILE;
    tile[out] = s00;
    tile[out + 1] = s01;
    tile[out + 2] = s02;
    tile[out + 3] = s03;
    tile[out + 4] = s10;
    tile[out + 5] = s11;
    tile[out + 6] = s12;
    tile[out + 7] = s13;
  }
}

/**
 * Factors a matrix that is positive definite but for rounding. On a board with next to no noise, its eigenvalues
 * can span more digits than the solvers keep; the diagonal is then raised by as little as will do.
 */
export function factorWithRidge(matrix: Float64Array, size: number, ridge = 1e-12): Cholesky {
  try {
    return new Cholesky(matrix, size);
  } catch (error) {
    if (ridge > 1) throw error;
    let largest = 0;
    for (let i = 0; i < size; i++) largest = Math.max(largest, Math.abs(matrix[i * size + i]));
    const raised = matrix.slice();
    for (let i = 0; i < size; i++) raised[i * size + i] += ridge * largest;
    return factorWithRidge(raised, size, 10 * ridge);
  }
}
