import type { CalibratedFit } from './result.ts';

/** Raise this whenever the same board would get another fit, so that older snapshots are thrown away. */
const VERSION = 1;
const WORD = Float64Array.BYTES_PER_ELEMENT;

/**
 * A fit as bytes: 4·agents² of them, and 16 to 24 for each worker and task. They hold no ids, so they suit only the
 * design that was fitted. The format is the version, the length of the numbers, the numbers, and the rest as JSON.
 *
 * @example
 * const fit = decodeFit(await readFile('fit.bin')) ?? fitCalibrated(design);
 */
export function encodeFit(fit: CalibratedFit): Uint8Array {
  const size = fit.agents.mu.length;
  const triangle = new Float64Array((size * (size + 1)) / 2);
  for (let i = 0; i < size; i++) triangle.set(fit.covariance.subarray(i * size, i * size + i + 1), (i * (i + 1)) / 2);

  const columns: (Float64Array | Int32Array)[] = [];
  let length = 2;
  const json = JSON.stringify({ ...fit, covariance: triangle }, (_, value: unknown) => {
    if (!(value instanceof Float64Array || value instanceof Int32Array)) return value;
    columns.push(value);
    length += value.length;
    return { from: length - value.length, to: length, whole: value instanceof Int32Array };
  });
  const text = new TextEncoder().encode(json);
  const bytes = new Uint8Array(length * WORD + text.length);
  const numbers = new Float64Array(bytes.buffer, 0, length);
  let at = 0;
  for (const column of [[VERSION, length], ...columns]) {
    numbers.set(column, at);
    at += column.length;
  }
  bytes.set(text, length * WORD);
  return bytes;
}

/** Null if the bytes are cut short, or come from another version. A snapshot is disposable: fit again. */
export function decodeFit(bytes: Uint8Array): CalibratedFit | null {
  try {
    const { buffer } = new Uint8Array(bytes);
    const [version, length] = new Float64Array(buffer, 0, 2);
    if (version !== VERSION) return null;
    const numbers = new Float64Array(buffer, 0, length);
    const fit: CalibratedFit = JSON.parse(new TextDecoder().decode(bytes.subarray(length * WORD)), (_, value) => {
      if (value?.whole === undefined) return value;
      return new (value.whole ? Int32Array : Float64Array)(numbers.subarray(value.from, value.to));
    });
    const size = fit.agents.mu.length;
    const covariance = new Float64Array(size * size);
    for (let i = 0, at = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) covariance[i * size + j] = covariance[j * size + i] = fit.covariance[at++];
    }
    return { ...fit, covariance };
  } catch {
    return null;
  }
}
