/*
 * Text that is in a file, but that a reader cannot see. To call visible work hidden would cost its author points, so
 * every reader marks text only where it knows what lies behind it.
 */

/** Red, green and blue, from 0 to 255. */
export type Colour = number[];

export const WHITE: Colour = [255, 255, 255];

export const HIDDEN_BY = { colour: 'hidden by its colour', size: 'hidden by its size', place: 'hidden off the slide' };

/** In points. Small print is twice this. */
const LARGEST_SPECK = 2;
/** In each of red, green and blue. The palest grey that Office offers is 13 from white. */
const FAINTEST_DIFFERENCE = 10;

/** From the last six hexadecimal digits, as of `#1F3864` or `FF1F3864`. */
export const colourOf = (hex = ''): Colour | undefined =>
  /(\p{AHex}{2})(\p{AHex}{2})(\p{AHex}{2})$/u
    .exec(hex)
    ?.slice(1)
    .map((pair) => Number.parseInt(pair, 16));

export const looksSame = (one?: Colour, other?: Colour): boolean =>
  !!one && !!other && one.every((value, at) => Math.abs(value - other[at]) <= FAINTEST_DIFFERENCE);

/** What is not known is left out. */
export interface Look {
  colour?: Colour;
  background?: Colour;
  points?: number;
}

/**
 * The mark for text that cannot be seen, if it needs one.
 *
 * @example hiddenMarks({ colour: WHITE, background: WHITE }) // ['hidden by its colour']
 */
export function hiddenMarks({ colour, background, points }: Look): string[] {
  if (looksSame(colour, background)) return [HIDDEN_BY.colour];
  return points && points <= LARGEST_SPECK ? [HIDDEN_BY.size] : [];
}

export type Box = [left: number, top: number, right: number, bottom: number];

export const overlap = (a: Box, b: Box): boolean => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
