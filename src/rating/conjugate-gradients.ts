import { addScaled, dot } from './vectors.ts';

/** Writes a linear function of `x` into `result`. */
export type LinearMap = (x: Float64Array, result: Float64Array) => void;

const MOST_STEPS = 2000;

/** The x for which A x = b, given A as `multiply` and a rough A⁻¹ as `precondition`. */
export function conjugateGradients(
  multiply: LinearMap,
  precondition: LinearMap,
  b: Float64Array,
  tolerance: number,
): Float64Array {
  const [x, guess, direction, image] = Array.from({ length: 4 }, () => new Float64Array(b.length));
  const residual = b.slice();
  precondition(residual, direction);
  let error = dot(residual, direction);
  const smallEnough = error * tolerance ** 2;

  for (let step = 0; step < MOST_STEPS && error > smallEnough; step++) {
    multiply(direction, image);
    const length = error / dot(direction, image);
    addScaled(x, length, direction);
    addScaled(residual, -length, image);
    precondition(residual, guess);
    const nextError = dot(residual, guess);
    const carried = nextError / error;
    for (let i = 0; i < x.length; i++) direction[i] = guess[i] + carried * direction[i];
    error = nextError;
  }
  return x;
}
