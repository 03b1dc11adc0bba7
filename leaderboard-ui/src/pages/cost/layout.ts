/* Where the plot's ticks and labels go. */

/** The axis is logarithmic when the largest mean is this many times the smallest. */
const LOG_RATIO = 10;
const PIXELS_PER_TICK = 60;

interface Axis {
  type: 'linear' | 'log' | 'symlog';
  domain: [number, number];
  ticks: number | number[];
  constant?: number;
}

/** An axis of `length` pixels for these means. Zero has no logarithm, so with one the axis is linear below the smallest other. */
export function axisFor(means: number[], length: number): Axis {
  const positive = means.filter((mean) => mean > 0);
  const [least, most] = [Math.min(...positive), Math.max(0, ...positive)];
  const room = length / PIXELS_PER_TICK;
  if (most < LOG_RATIO * least) return { type: 'linear', domain: [0, 1.12 * most || 1], ticks: Math.min(8, room) };

  const margin = (most / least) ** 0.1;
  const [low, high] = [least / margin, most * margin];
  const hasZero = positive.length < means.length;
  const perDecade = (room - Number(hasZero)) / Math.log10(high / low);
  const multiples = perDecade >= 3 ? [1, 2, 5] : perDecade >= 2 ? [1, 3] : [1];
  const ticks: number[] = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power += Math.ceil(1 / perDecade))
    ticks.push(...multiples.map((multiple) => Number(`${multiple}e${power}`)));
  const within = ticks.filter((tick) => tick >= low && tick <= high);
  return hasZero
    ? { type: 'symlog', constant: low / 4, domain: [0, high], ticks: [0, ...within] }
    : { type: 'log', domain: [low, high], ticks: within };
}

const LONGEST_LABEL = 22;

/** Versions of one agent can look alike once their names are cut short, so such a name gets its rank. */
export function shortName({ name, rank }: { name: string; rank: number }): string {
  const letters = [...name];
  if (letters.length <= LONGEST_LABEL) return name;
  return `#${rank} ${letters
    .slice(0, LONGEST_LABEL - 5)
    .join('')
    .trim()}…`;
}

/** In pixels, by its centre. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const DOT_SIZE = 12;
const LINE_HEIGHT = 15;

/** With more dots than this, a label that is two lines from its own would seem to be another's. */
const FEW_DOTS = 12;

const overlap = (a: Box, b: Box): boolean =>
  2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;

const isInside = (box: Box, frame: Box): boolean =>
  2 * Math.abs(box.x - frame.x) <= frame.width - box.width &&
  2 * Math.abs(box.y - frame.y) <= frame.height - box.height;

/**
 * Puts each dot's label next to it, clear of every dot and other label. Earlier dots choose first, and a label with
 * no room is left out. Observable Plot does not move labels apart itself.
 */
export function placeLabels(
  dots: { x: number; y: number; labelWidth: number; isOnFrontier: boolean }[],
  frame: Box,
): (Box | undefined)[] {
  const taken = dots.map(({ x, y }): Box => ({ x, y, width: DOT_SIZE, height: DOT_SIZE }));
  return dots.map(({ x, y, labelWidth: width, isOnFrontier }) => {
    const at = (centre: number, lines: number): Box => ({
      x: centre,
      y: y + lines * LINE_HEIGHT,
      width,
      height: LINE_HEIGHT,
    });
    const [left, right] = [-1, 1].map((side) => x + side * ((width + DOT_SIZE) / 2 + 2));
    const slack = (frame.width - width) / 2 - 1;
    const middle = Math.min(frame.x + slack, Math.max(frame.x - slack, x));
    const choices = [
      // Above and to the left of the frontier there is no dot, and its line does not pass.
      ...(isOnFrontier ? [at(left, -1)] : []),
      ...[0, -1, 1].flatMap((lines) => [at(right, lines), at(left, lines)]),
      // These cover the dot's interval, so they come last.
      ...(dots.length > FEW_DOTS ? [-1, 1] : [-1, 1, -2, 2]).map((lines) => at(middle, lines)),
    ];
    const place = choices.find((box) => isInside(box, frame) && !taken.some((other) => overlap(box, other)));
    if (place) taken.push(place);
    return place;
  });
}
