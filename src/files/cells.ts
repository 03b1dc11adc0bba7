import { type Cell, isEmpty } from './table.ts';

/** A cell that cannot be read. The message completes a sentence that begins with the cell's value. */
export class BadCell extends Error {}

export type CellReader = (cell: Cell) => unknown;

// Case-sensitive, since Nan and Na are people's names.
const NOT_AVAILABLE = /^(NA|N\/A|n\/a|NaN|nan|NULL|null|None|-|#(N\/A|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!))$/;

/** Empty, or one of the words that R, pandas and spreadsheets write for "no value". */
export const isMissing = (cell: Cell): boolean =>
  isEmpty(cell) || (typeof cell === 'string' && NOT_AVAILABLE.test(cell.trim()));

export function readText(cell: Cell): string {
  if (typeof cell === 'string') return cell;
  if (cell instanceof Date) throw new BadCell('is a date; format the column as text');
  if (typeof cell === 'object') throw new BadCell('must be text');
  if (typeof cell === 'number' && Math.abs(cell) > Number.MAX_SAFE_INTEGER) {
    throw new BadCell('has too many digits to be stored as a number; save it as text');
  }
  return String(cell);
}

export function readBoolean(cell: Cell): boolean {
  const text = readText(cell).trim();
  if (/^(true|t|yes|y|1(\.0)?)$/i.test(text)) return true;
  if (/^(false|f|no|n|0(\.0)?)$/i.test(text)) return false;
  throw new BadCell('must be true or false');
}

export function readObject(cell: Cell): unknown {
  try {
    return typeof cell === 'string' ? JSON.parse(cell) : cell;
  } catch {
    throw new BadCell('must be a JSON object');
  }
}
