import { erf } from 'mathjs/number';

/** 95% of a normal distribution lies within this many SDs of its mean. */
export const Z_95 = 1.959963984540054;

export const normalCdf = (z: number): number => (1 + erf(z / Math.SQRT2)) / 2;
