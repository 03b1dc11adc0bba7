/*
 * The Kalman update's inner loops, on a symmetric matrix of which only the lower triangle is kept.
 * `| 0` spares V8 an overflow check on each index.
 */

/** sum += Σx, a column for each x that is not 0. */
export function addSparseProduct(
  sum: Float64Array,
  lower: Float64Array,
  stride: number,
  x: Float64Array,
  size: number,
): void {
  for (let column = 0; column < size; column++) {
    const weight = x[column];
    if (weight === 0) continue;
    let at = (column * stride) | 0;
    for (let i = 0; i < column; i++, at++) sum[i] += weight * lower[at];
    for (let i = column; i < size; i++, at = (at + stride) | 0) sum[i] += weight * lower[at];
  }
}

/** sum += Σx, reading each cell once for itself and its mirror image. */
export function addDenseProduct(
  sum: Float64Array,
  lower: Float64Array,
  stride: number,
  x: Float64Array,
  size: number,
): void {
  for (let i = 0; i < size; i++) {
    const weight = x[i];
    let at = (i * stride) | 0;
    let row = 0;
    for (let j = 0; j < i; j++, at++) {
      const cell = lower[at];
      row += cell * x[j];
      sum[j] += cell * weight;
    }
    sum[i] += row + weight * lower[at];
  }
}

/** Nearly all the time goes here on a board with many agents, and V8 does not unroll loops itself. */
export function subtractScaled(
  target: Float64Array,
  start: number,
  scale: number,
  values: Float64Array,
  length: number,
): void {
  let at = start | 0;
  let j = 0;
  for (; j < length - 3; j += 4, at = (at + 4) | 0) {
    target[at] -= scale * values[j];
    target[(at + 1) | 0] -= scale * values[(j + 1) | 0];
    target[(at + 2) | 0] -= scale * values[(j + 2) | 0];
    target[(at + 3) | 0] -= scale * values[(j + 3) | 0];
  }
  for (; j < length; j++, at++) target[at] -= scale * values[j];
}
