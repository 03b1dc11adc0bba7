import { unzipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/node';
import { Refusal } from '../../../core/errors.ts';
import { findHeader, type HeaderScore, type Table, tableOfGrid } from '../../../files/table.ts';
import { LIMITS } from '../../limits.ts';

/** Reads the named sheet, or else the one that looks most like episodes. */
export async function readXlsx(bytes: Uint8Array, scoreHeader: HeaderScore, name?: string): Promise<Table> {
  const sheets = await sheetsOf(bytes);
  const scores = sheets.map(({ data }) => findHeader(data, scoreHeader).score);
  const chosen = name ? sheets.find(({ sheet }) => sheet === name) : sheets[scores.indexOf(Math.max(...scores))];
  const names = sheets.map(({ sheet }) => `"${sheet}"`).join(', ');
  if (!chosen) throw new Refusal('invalid', `There is no sheet "${name}". The workbook has ${names}.`);

  const table = tableOfGrid(chosen.data, scoreHeader);
  if (sheets.length > 1)
    table.notes.unshift(`Read only the sheet "${chosen.sheet}" of ${names}; --sheet picks another.`);
  return table;
}

async function sheetsOf(bytes: Uint8Array): ReturnType<typeof readXlsxFile<number>> {
  try {
    if (unpackedSize(bytes) > LIMITS.fileBytes)
      throw new Error(`it unpacks to more than ${LIMITS.fileBytes / 2 ** 20} MB`);
    return await readXlsxFile(Buffer.from(bytes));
  } catch (error) {
    throw new Refusal('invalid', `The file cannot be read as an xlsx workbook: ${(error as Error).message}`);
  }
}

function unpackedSize(bytes: Uint8Array): number {
  let size = 0;
  unzipSync(bytes, {
    filter: ({ originalSize }) => {
      size += originalSize;
      return false;
    },
  });
  return size;
}
