/** Uniform on [0, 1). */
export type Random = () => number;

/** A 32-bit counter passed through an avalanching hash: the same stream for a seed on every platform. */
export function seededRandom(seed: number): Random {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

export function randomIndex(random: Random, length: number): number {
  return Math.floor(random() * length);
}

/** A standard normal draw, by the Box–Muller transform. */
export function randomNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
