/** What common file systems allow. */
const NAME_BYTES = 255;

/**
 * Why a person's table cannot be kept under this name, if it cannot.
 *
 * @example
 * fileNameFault('sales & costs.csv'); // undefined
 */
export function fileNameFault(name: string): string | undefined {
  if (/[/\\\p{Cc}]/u.test(name)) return 'must have no slash and no control character in its name. Rename it';
  if (new TextEncoder().encode(name).length > NAME_BYTES) return 'has too long a name. Rename it';
  return /.\.(csv|tsv|txt)$/i.test(name) ? undefined : 'must end in .csv, .tsv or .txt. Save a spreadsheet as CSV';
}
