/** Text, a number, a boolean, a date or a JSON value. Empty is `undefined`, `null` or blank text. */
export type Cell = unknown;

export interface Row {
  /** As its user would find it: the spreadsheet row, the line, or the position in a JSON list, from 1. */
  number: number;
  cells: Cell[];
  /** Why the row cannot be split into cells. */
  defect?: string;
}

/** What every file format is read into. */
export interface Table {
  header: string[];
  rows: Row[];
  /** What the reader decided on the user's behalf. */
  notes: string[];
  /** By column, for an export whose times are local: the zone that it names, if any. */
  zones?: (string | undefined)[];
}

/** How much a row looks like the header: the number of wanted fields it names. */
export type HeaderScore = (cells: string[]) => number;

export const isEmpty = (cell: Cell): boolean =>
  cell === undefined || cell === null || (typeof cell === 'string' && cell.trim() === '');

/** How far down the header may be, under titles and notes. */
export const HEADER_DEPTH = 50;

const asHeader = (cells: Cell[]): string[] => cells.map((cell) => String(cell ?? '').trim());

/** The row that names the most fields; failing that, the first of the widest rows. */
export function findHeader(grid: Cell[][], scoreHeader: HeaderScore): { index: number; score: number } {
  let best = { index: 0, score: -1 };
  for (const [index, cells] of grid.slice(0, HEADER_DEPTH).entries()) {
    const filled = cells.filter((cell) => !isEmpty(cell)).length;
    const fields = filled > 1 ? scoreHeader(asHeader(cells)) : 0;
    const score = fields > 0 ? fields : filled / (filled + 1);
    if (score > best.score) best = { index, score };
  }
  return best;
}

/** Drops what people leave around their data: titles above it, and blank rows, rules or repeated headers within. */
export function tableOfGrid(grid: Cell[][], scoreHeader: HeaderScore): Table {
  const { index } = findHeader(grid, scoreHeader);
  const header = asHeader(grid[index] ?? []);
  const rows: Row[] = [];
  for (let at = index + 1; at < grid.length; at++) {
    const cells = grid[at];
    if (cells.every(isFiller) || header.every((name, column) => String(cells[column] ?? '').trim() === name)) continue;
    rows.push({ number: at + 1, cells, defect: defectOf(cells, header.length) });
  }
  return { header, rows, notes: index > 0 ? [`The header is on row ${index + 1}.`] : [] };
}

function defectOf(cells: Cell[], width: number): string | undefined {
  if (cells.length === 1 && width > 1) return 'has no separator, so it is not a row of the table';
  if (cells.length <= width || cells.slice(width).every(isEmpty)) return undefined;
  return `has ${cells.length} cells under a header of ${width}; quote values that hold the separator`;
}

const isFiller = (cell: Cell): boolean => isEmpty(cell) || (typeof cell === 'string' && /^\s*[-=]{2,}\s*$/.test(cell));
