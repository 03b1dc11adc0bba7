import Papa from 'papaparse';
import { Refusal } from '../../refusal.ts';
import { findHeader, HEADER_DEPTH, type HeaderScore, type Table, tableOfGrid } from './table.ts';

const SEPARATORS = [',', ';', '\t', '|'];

/** CSV and its relatives. The separator is the one that reveals a header, so titles and decimal commas cannot mislead. */
export function readDelimited(source: string, scoreHeader: HeaderScore): Table {
  const text = source.replace(/\r\n?/g, '\n');
  const opening = text.slice(0, 1 << 20);
  const scores = SEPARATORS.map(
    (separator) => findHeader(split(opening, separator, HEADER_DEPTH).data, scoreHeader).score,
  );
  const separator = SEPARATORS[scores.indexOf(Math.max(...scores))];
  const { data, errors } = split(text, separator);
  // TSV is often written with no quoting at all.
  if (errors.length > 0 && separator === '\t')
    return tableOfGrid(Papa.parse<string[]>(text, { delimiter: separator, fastMode: true }).data, scoreHeader);

  // After a stray quote nobody can tell where rows end, so skipping one row would not be safe.
  const [error] = errors;
  if (error)
    throw new Refusal('invalid', `Row ${(error.row ?? 0) + 1} has a quote that is not closed where its cell ends.`);
  return tableOfGrid(data, scoreHeader);
}

function split(text: string, delimiter: string, preview = 0): Papa.ParseResult<string[]> {
  return Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    preview,
    transform: text.includes(' "') ? unquote : undefined,
  });
}

/** In `a, "b"` the space hides the quotes from the parser. */
const unquote = (cell: string): string => (cell.startsWith(' ') ? cell.replace(/^ +"(.*)" *$/, '$1') : cell);
