import { lines, type Span, tableRow, writeSpans } from './notation.ts';

/** A piece of text on a page. `y` is its baseline, measured downwards. */
export interface Placed {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
}

interface Extent {
  left: number;
  right: number;
}

/** Text with no wide gap in it. */
type Cell = Extent & { text: string };

interface Line extends Pick<Placed, 'y' | 'size'> {
  cells: Cell[];
}

/* Distances are in multiples of the font's size. */
const SPACE = 0.15;
const COLUMN_GAP = 0.8;
const SCRIPT_SHIFT = 0.1;
const SAME_LINE = 0.55;
/** A line of several cells is likelier to be a row, and may lie further below the last. */
const [LINE_GAP, ROW_GAP] = [3.5, 6];
const COLUMN_RISE = 4;

/**
 * A page's text in the order of reading, from pieces in the order of drawing. A PDF knows no tables or superscripts, so
 * both are told from where the pieces lie.
 */
export const layOut = (pieces: Placed[]): string => lines(flowsOf(pieces).map((flow) => writeLines(linesOf(flow))));

/** Columns of prose are read one after the other. Anything else that lies side by side is read across. */
function flowsOf(pieces: Placed[]): Placed[][] {
  const descents = splitWhere(pieces, (piece, last) => last.y - piece.y > COLUMN_RISE * piece.size);
  const prose = new Set(descents.filter(isProse));
  return splitWhere(descents, (descent, last) => prose.has(descent) && prose.has(last)).map((flow) => flow.flat());
}

function isProse(pieces: Placed[]): boolean {
  const long = linesOf(pieces).filter(({ cells }) => cells.length === 1 && cells[0].text.split(' ').length >= 4);
  return long.length >= 5;
}

function splitWhere<Item>(items: Item[], isBreak: (item: Item, last: Item, group: Item[]) => boolean): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && !isBreak(item, group[group.length - 1], group)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

function linesOf(pieces: Placed[]): Line[] {
  // The largest text so far sets the baseline, so that a superscript does not part a line from its subscript.
  const groups: { base: Placed; pieces: Placed[] }[] = [];
  for (const piece of pieces.toSorted((a, b) => a.y - b.y)) {
    const line = groups.at(-1);
    const reach =
      line && Math.min(SAME_LINE * Math.max(line.base.size, piece.size), Math.min(line.base.size, piece.size));
    if (line && reach && piece.y - line.base.y <= reach) {
      line.pieces.push(piece);
      if (piece.size > line.base.size) line.base = piece;
    } else groups.push({ base: piece, pieces: [piece] });
  }
  return groups.map(({ base: { y, size }, pieces }) => {
    const isNewCell = (piece: Placed, last: Placed): boolean =>
      piece.left - last.right > COLUMN_GAP * Math.max(piece.size, last.size) &&
      !/^[•◦▪■●○\uf020-\uf0ff]$/.test(last.text);
    return {
      y,
      size,
      cells: splitWhere(
        pieces.sort((a, b) => a.left - b.left),
        isNewCell,
      ).map(cellOf),
    };
  });
}

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

function cellOf(pieces: Placed[]): Cell {
  const base = pieces.reduce((largest, piece) => (piece.size > largest.size ? piece : largest));
  const spans = pieces.flatMap((piece, at): Span[] => {
    const last = pieces[at - 1];
    // Some programs make text bold by drawing it twice.
    if (last?.text === piece.text && piece.left - last.left < SCRIPT_SHIFT * piece.size) return [];
    const rise = (base.y - piece.y) / base.size;
    const isScript = piece.size < 0.9 * base.size && Math.abs(rise) > (rise > 0 ? SCRIPT_SHIFT : SCRIPT_SHIFT / 2);
    const space = last && piece.left - last.right > SPACE * base.size ? ' ' : '';
    return [{ text: space }, { text: piece.text, script: isScript ? (rise > 0 ? 'super' : 'sub') : undefined }];
  });
  const isReversed = pieces.filter(({ text }) => RIGHT_TO_LEFT.test(text)).length > pieces.length / 2;
  const text = writeSpans(isReversed ? spans.reverse() : spans).replace(/ +/g, ' ');
  const [{ left }] = pieces;
  return { text, left, right: Math.max(left + 1, pieces[pieces.length - 1].right) };
}

const overlaps = (a: Extent, b: Extent): boolean => a.left < b.right && b.left < a.right;

/** A table starts at a line of several cells, and goes on until a wide gap, or text that runs across its columns. */
function writeLines(all: Line[]): string {
  const isRow = (line?: Line): boolean => line !== undefined && line.cells.length > 1;
  const blocks = splitWhere(all, (line, last, block) => {
    if (!isRow(block[0]) || line.y - last.y > (isRow(line) ? ROW_GAP : LINE_GAP) * line.size) return true;
    // One line between rows is a subheading, however wide it is.
    if (isRow(line) || (isRow(last) && isRow(all[all.indexOf(line) + 1]))) return false;
    return block.some(({ cells }) => cells.filter((cell) => overlaps(cell, line.cells[0])).length > 1);
  });
  return lines(
    blocks.map((block) => (block.length > 1 ? writeTable(block) : block[0].cells.map(({ text }) => text).join('\t'))),
  );
}

function writeTable(rows: Line[]): string {
  const columns = columnsOf(rows);
  const grid = rows.map(({ cells }) => {
    const row = columns.map(() => '');
    for (const cell of cells) {
      const at = columns.findIndex((column) => overlaps(column, cell));
      row[at] = `${row[at]} ${cell.text}`.trim();
    }
    return row;
  });
  // A heading set to the left may not reach its numbers set to the right, and then seems a column of its own.
  const [headings, ...body] = grid;
  for (let at = columns.length - 2; at >= 0; at--) {
    if (!headings[at] || headings[at + 1] || body.some((row) => row[at])) continue;
    for (const row of grid) row.splice(at, 2, row[at] + row[at + 1]);
  }
  return lines(grid.map(tableRow));
}

/** The fullest rows mark out the columns, so that a heading across several does not join them. */
function columnsOf(rows: Line[]): Extent[] {
  const columns: Extent[] = [];
  for (const { cells } of rows.toSorted((a, b) => b.cells.length - a.cells.length)) {
    for (const cell of cells) {
      const [column, ...others] = columns.filter((each) => overlaps(each, cell));
      if (!column) columns.push({ left: cell.left, right: cell.right });
      else if (others.length === 0) {
        column.left = Math.min(column.left, cell.left);
        column.right = Math.max(column.right, cell.right);
      }
    }
  }
  return columns.sort((a, b) => a.left - b.left);
}
