import Papa from 'papaparse';
import { findHeader, HEADER_DEPTH, type HeaderScore, type Table, tableOfGrid } from './table.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const PART_LENGTH = 1 << 20;

export class StrayQuote extends Error {}

/** The cells of CSV and its relatives. */
export function readDelimited(source: string, scoreHeader: HeaderScore): string[][] {
  const text = withPlainNewlines(source);
  const dialect = dialectOf(text, scoreHeader);
  const result = Papa.parse<string[]>(text, dialect);
  // TSV is often written with no quoting at all.
  if (result.errors.length > 0 && dialect.delimiter === '\t')
    return Papa.parse<string[]>(text, { delimiter: '\t', fastMode: true }).data;
  return gridOf(result);
}

/** A table in parts, for files whose cells would not all fit in memory. Row numbers continue from part to part. */
export function readDelimitedInParts(source: string, scoreHeader: HeaderScore, visit: (part: Table) => void): void {
  const text = withPlainNewlines(source);
  let header: string[] | undefined;
  let rowsRead = 0;
  const chunk = (result: Papa.ParseResult<string[]>): void => {
    const grid = gridOf(result, rowsRead);
    const part = tableOfGrid(header ? [header, ...grid] : grid, scoreHeader);
    if (header) for (const row of part.rows) row.number += rowsRead - 1;
    header = part.header;
    rowsRead += grid.length;
    visit(part);
  };
  // Papa's types offer chunks only for files, though it cuts strings alike.
  Papa.parse(text, { ...dialectOf(text, scoreHeader), chunkSize: PART_LENGTH, chunk } as Papa.ParseConfig<string[]>);
}

const withPlainNewlines = (source: string): string => source.replace(/\r\n?/g, '\n');

/** The separator is the one that reveals a header, so titles and decimal commas cannot mislead. */
function dialectOf(text: string, scoreHeader: HeaderScore): Papa.ParseConfig<string[]> {
  const opening = text.slice(0, PART_LENGTH);
  const transform = text.includes(' "') ? unquote : undefined;
  const dialects = SEPARATORS.map((delimiter) => ({ delimiter, newline: '\n' as const, transform }));
  const scores = dialects.map(
    (dialect) =>
      findHeader(Papa.parse<string[]>(opening, { ...dialect, preview: HEADER_DEPTH }).data, scoreHeader).score,
  );
  return dialects[scores.indexOf(Math.max(...scores))];
}

/** After a stray quote nobody can tell where rows end, so skipping one row would not be safe. */
function gridOf({ data, errors }: Papa.ParseResult<string[]>, rowsAbove = 0): string[][] {
  // An error in a row that the end of a part cut short is no error: the next part reads that row again.
  const error = errors.find(({ row = 0 }) => row < data.length);
  if (error)
    throw new StrayQuote(`Row ${rowsAbove + (error.row ?? 0) + 1} has a quote that is not closed where its cell ends.`);
  return data;
}

/** In `a, "b"` the space hides the quotes from the parser. */
const unquote = (cell: string): string => (cell.startsWith(' ') ? cell.replace(/^ +"(.*)" *$/, '$1') : cell);
