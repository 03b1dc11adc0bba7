import { getResolvedPDFJS } from 'unpdf';
import { writeSpans } from './notation.ts';
import { type Box, colourOf, HIDDEN_BY, looksSame, overlap, WHITE } from './visibility.ts';

/** What a page draws, as PDF.js lists it. */
export interface Operators {
  fnArray: number[];
  argsArray: unknown[];
}

/** Gives a piece of text back with its invisible letters marked. It must get the page's pieces in their order. */
export type InkMarker = (text: string, x: number, y: number) => string;

const EVERYWHERE: Box = [-Infinity, -Infinity, Infinity, Infinity];
/** Rendering modes (ISO 32000, 9.3.6). */
const [FILLED, INVISIBLE] = [0, 3];

const lettersOf = (text: string): string => text.normalize('NFKC').replace(/\s/g, '');

/**
 * Finds text that is white or drawn with no ink, on bare paper. Over a shape it may be a heading, and over a picture the
 * text layer of a scan. PDF.js gives text without its colour, so the text is matched to the letters that the page draws.
 */
export async function inkMarker({ fnArray, argsArray }: Operators): Promise<InkMarker> {
  const { OPS, Util } = await getResolvedPDFJS();
  const unfilled = [OPS.endPath, OPS.stroke, OPS.closeStroke];
  const pictures = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const anywhere = [OPS.shadingFill, OPS.paintImageXObjectRepeat, OPS.paintSolidColorImageMask];
  let state = { matrix: [1, 0, 0, 1, 0, 0], isWhite: false, mode: FILLED };
  const saved: (typeof state)[] = [];
  const painted: Box[] = [];
  let letters = '';
  const isBlank: boolean[] = [];

  function paint([left, top, right, bottom]: number[]): void {
    const [a, b, c, d, e, f] = state.matrix;
    const corners = (across: number, down: number, start: number): number[] =>
      [left, right].flatMap((x) => [top, bottom].map((y) => across * x + down * y + start));
    const [xs, ys] = [corners(a, c, e), corners(b, d, f)];
    painted.push([Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)]);
  }

  for (const [at, operator] of fnArray.entries()) {
    const args = (argsArray[at] ?? []) as never[];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push({ ...state });
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) state = saved.pop() ?? state;
    else if (operator === OPS.transform) state.matrix = Util.transform(state.matrix, args);
    else if (operator === OPS.paintFormXObjectBegin && args[0]) state.matrix = Util.transform(state.matrix, args[0]);
    else if (operator === OPS.setFillRGBColor) state.isWhite = looksSame(colourOf(args[0]), WHITE);
    else if (operator === OPS.setFillColorN) state.isWhite = false;
    else if (operator === OPS.setTextRenderingMode) state.mode = args[0];
    else if (operator === OPS.constructPath && args[2] && !state.isWhite && !unfilled.includes(args[0])) paint(args[2]);
    else if (pictures.includes(operator)) paint([0, 0, 1, 1]);
    else if (anywhere.includes(operator)) painted.push(EVERYWHERE);
    else if (operator === OPS.showText) {
      letters += lettersOf((args[0] as { unicode?: string }[]).map((glyph) => glyph?.unicode ?? '').join(''));
      while (isBlank.length < letters.length)
        isBlank.push(state.mode === INVISIBLE || (state.mode === FILLED && state.isWhite));
    }
  }
  if (!isBlank.includes(true)) return (text) => text;

  let next = 0;
  return (text, x, y) => {
    let at = letters.indexOf(lettersOf(text), next);
    if (at < 0) return text;
    next = at + lettersOf(text).length;
    if (!isBlank.slice(at, next).includes(true) || painted.some((box) => overlap(box, [x, y, x + 4, y + 4])))
      return text;
    const spans = (text.match(/\s*\S\s*/gu) ?? []).map((letter) => {
      const marks = isBlank[at] ? [HIDDEN_BY.colour] : [];
      at += lettersOf(letter).length;
      return { text: letter, marks };
    });
    return writeSpans(spans);
  };
}
