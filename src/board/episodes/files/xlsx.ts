import readXlsxFile from 'read-excel-file/universal';
import { Refusal } from '../../../core/errors.ts';
import { type Cell, findHeader, type HeaderScore } from '../../../files/table.ts';
import { checkUnpackedSize } from './zip.ts';

/** Reads the named sheet, or else the one that looks most like episodes. */
export async function readXlsx(
  bytes: Uint8Array,
  scoreHeader: HeaderScore,
  name?: string,
): Promise<{ grid: Cell[][]; sheet: string; sheets: string[] }> {
  const sheets = await sheetsOf(bytes);
  const scores = sheets.map(({ data }) => findHeader(data, scoreHeader).score);
  const chosen = name ? sheets.find(({ sheet }) => sheet === name) : sheets[scores.indexOf(Math.max(...scores))];
  const names = sheets.map(({ sheet }) => `"${sheet}"`).join(', ');
  if (!chosen) throw new Refusal('invalid', `There is no sheet "${name}". The workbook has ${names}.`);
  return { grid: chosen.data, sheet: chosen.sheet, sheets: sheets.map(({ sheet }) => sheet) };
}

async function sheetsOf(bytes: Uint8Array): ReturnType<typeof readXlsxFile<number>> {
  try {
    checkUnpackedSize(bytes);
    return await readXlsxFile(bytes);
  } catch (error) {
    throw new Refusal('invalid', `The file cannot be read as an xlsx workbook: ${(error as Error).message}`);
  }
}
