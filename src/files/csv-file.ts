import { type CsvLayout, type CsvRecord, parseCsvRecords } from './csv-records.ts';
import { readTextFile } from './text-file.ts';

/** `parseCsvRecords` for a file on the disk. */
export function readCsvRecords<const Column extends string, Item>(
  path: string,
  layout: CsvLayout<Column>,
  convert: (record: CsvRecord<Column>) => Item | undefined,
): Item[] {
  return parseCsvRecords(readTextFile(path, layout.whereToGet), path, layout, convert);
}
