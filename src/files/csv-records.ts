import { BadCell } from './cells.ts';
import { readDelimitedInParts } from './delimited.ts';
import { type DecimalMark, decimalMarkOf, readNumber } from './numbers.ts';

/** One row, by column name. */
export interface CsvRecord<Column extends string> {
  text(column: Column): string;
  /** With `whole`, both `1.000` and `1,000` are read as a thousand. */
  number(column: Column, kind?: 'whole'): number;
  /** `parse` throws `BadCell`, and the message then names the row and the column. */
  read<Value>(column: Column, parse: (text: string) => Value): Value;
}

export interface CsvLayout<Column extends string> {
  columns: readonly Column[];
  /** Read as empty where the file lacks them. */
  optional?: readonly Column[];
  whereToGet?: string;
}

export function filled(text: string): string {
  if (text === '') throw new BadCell('is empty');
  return text;
}

/** Truncated, because data cells are also tried as headers, and may be very long. */
const plain = (name: string): string =>
  name
    .slice(0, 100)
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, '');

/**
 * Finds the columns whatever their order, case or spacing, and keeps what `convert` returns for each row.
 * `path` names the file in messages.
 */
export function parseCsvRecords<const Column extends string, Item>(
  text: string,
  path: string,
  { columns, optional = [] }: CsvLayout<Column>,
  convert: (record: CsvRecord<Column>) => Item | undefined,
): Item[] {
  const wanted = new Set(columns.map(plain));
  const scoreHeader = (cells: string[]): number => cells.filter((cell) => wanted.has(plain(cell))).length;
  const items: Item[] = [];
  let mark: DecimalMark | undefined;

  try {
    readDelimitedInParts(text, scoreHeader, ({ header, rows }) => {
      const positions = positionsIn(header, columns, optional);
      mark ??= decimalMarkOf(rows.slice(0, 1000).flatMap(({ cells }) => cells));
      for (const { number: row, cells, defect } of rows) {
        if (defect) throw new Error(`Row ${row} ${defect}.`);
        const cell = (column: Column): string => String(cells[positions[column]] ?? '').trim();
        const read = <Value>(column: Column, parse: (text: string) => Value): Value => {
          try {
            return parse(cell(column));
          } catch (error) {
            if (!(error instanceof BadCell)) throw error;
            throw new Error(`Row ${row}, column ${column}: "${cell(column).slice(0, 60)}" ${error.message}.`);
          }
        };
        const item = convert({
          text: cell,
          read,
          number: (column, kind) => read(column, (text) => readNumber(text, { mark, kind })),
        });
        if (item !== undefined) items.push(item);
      }
    });
    if (items.length === 0) throw new Error('The file has no usable row.');
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`);
  }
  return items;
}

function positionsIn<Column extends string>(
  header: string[],
  required: readonly Column[],
  optional: readonly Column[],
): Record<Column, number> {
  const names = header.map(plain);
  const missing = required.filter((column) => !names.includes(plain(column)));
  if (missing.length > 0) throw new Error(`The header lacks ${missing.map((column) => `"${column}"`).join(', ')}.`);
  const twice = required.find((column) => names.indexOf(plain(column)) !== names.lastIndexOf(plain(column)));
  if (twice) throw new Error(`The header has "${twice}" twice.`);
  const positions = [...required, ...optional].map((column) => [column, names.indexOf(plain(column))]);
  return Object.fromEntries(positions);
}
