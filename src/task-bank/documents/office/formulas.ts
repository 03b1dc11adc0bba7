/** A cell's place, counted from 1. */
export interface Place {
  row: number;
  column: number;
}

const [LAST_ROW, LAST_COLUMN] = [1_048_576, 16_384];

export const columnName = (column: number): string =>
  column < 1 ? '' : columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));

const columnNumber = (name: string): number =>
  [...name.toUpperCase()].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);

export const addressOf = ({ row, column }: Place): string => columnName(column) + row;

/** The first and last cells of `B2`, `$B$2:$C$9`, `B:B` or `2:2`. */
export function cornersOf(range: string): [Place, Place] | undefined {
  const found = /^([A-Z]{0,3})(\d*)(?::([A-Z]{0,3})(\d*))?$/i.exec(range.replaceAll('$', ''));
  if (!found?.[0]) return undefined;
  const [, left, top, right = left, bottom = top] = found;
  return [
    { row: Number(top) || 1, column: columnNumber(left) || 1 },
    { row: Number(bottom) || LAST_ROW, column: columnNumber(right) || LAST_COLUMN },
  ];
}

export const isWithin = ({ row, column }: Place, [first, last]: [Place, Place]): boolean =>
  row >= first.row && row <= last.row && column >= first.column && column <= last.column;

/** Text in quotes, a sheet's name in quotes, and a table's columns in brackets. Nothing within them is a reference. */
const LITERAL = /"(?:[^"]|"")*"|'(?:[^']|'')*'|\[(?:'.|\[(?:'.|[^\]'])*\]|[^[\]'])*\]/.source;
const [COLUMN, ROW] = [/\$?[A-Za-z]{1,3}/.source, /\$?\d+/.source];
/** Not part of a longer name, and not the name of a function, a sheet or a table. */
const REFERENCE = new RegExp(
  `${LITERAL}|(?<![\\p{L}\\d_.$\\\\])(${COLUMN}${ROW}|${COLUMN}:${COLUMN}|${ROW}:${ROW})(?![\\p{L}\\d_.(![])`,
  'gu',
);

/**
 * A formula as it reads when copied from one cell to another. Excel saves a filled range's formula only once.
 *
 * @example copied('A1*$B$1', { row: 1, column: 3 }, { row: 4, column: 3 }) // 'A4*$B$1'
 */
export function copied(formula: string, from: Place, to: Place): string {
  const wrapped = (number: number, last: number): number => ((number - 1 + last) % last) + 1;
  return formula.replace(REFERENCE, (whole, reference?: string) => {
    const [, end] = (reference && cornersOf(reference)) || [];
    // Past the last column or row, it is a name such as `TAX2026000`.
    if (!end || end.column > LAST_COLUMN || end.row > LAST_ROW) return whole;
    return whole.replace(/\$?([A-Za-z]+|\d+)/g, (piece) => {
      if (piece.startsWith('$')) return piece;
      if (/\d/.test(piece)) return String(wrapped(Number(piece) + to.row - from.row, LAST_ROW));
      return columnName(wrapped(columnNumber(piece) + to.column - from.column, LAST_COLUMN));
    });
  });
}

const SAVED_FORM = new RegExp(
  `${LITERAL}|_xlfn\\.ANCHORARRAY\\(([^()]+)\\)|_xlfn\\.SINGLE\\(([^()]+)\\)|(_xl(?:fn|ws|pm|nm|udf|eta)\\.)`,
  'g',
);

/** Without the prefixes and stand-ins that Excel adds on saving, and never shows. */
export const asTyped = (formula: string): string =>
  formula.replace(SAVED_FORM, (whole, spilled, single, prefix) =>
    spilled ? `${spilled}#` : single ? `@${single}` : prefix ? '' : whole,
  );
