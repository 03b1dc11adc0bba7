import Papa from 'papaparse';

export type CsvCell = string | number | boolean | null | undefined;

/** Papa's own pattern misses a formula that has a line break in it. */
const FORMULA = /^[=+\-@\t\r\0]/;

/** RFC 4180, each row ended. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export const csvText = (rows: CsvCell[][]): string => `${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;
