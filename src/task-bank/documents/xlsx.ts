import ExcelJS, { type Cell, type CellValue, type Worksheet } from 'exceljs';
import { type Entries, repack } from './archive.ts';
import { findAll, xmlAt } from './office-xml.ts';

const WORKBOOK = 'xl/workbook.xml';
/** ExcelJS fails on the drawings, comments and tables that some programs write, so it gets the cells alone. */
const CELLS = /^xl\/(sharedStrings|styles|worksheets\/[^/]+)\.xml$|^xl\/_rels\//;
const NOT_CELLS = [
  'conditionalFormatting',
  'dataValidations',
  'drawing',
  'extLst',
  'hyperlinks',
  'mergeCells',
  'picture',
  'tableParts',
];

/** A line for each row, with each cell's address, formula and value. */
export async function readWorkbook(entries: Entries): Promise<string> {
  // ExcelJS would make an object for every cell that a name covers, which can be millions.
  const unnamed = new TextDecoder().decode(entries.get(WORKBOOK)).replace(/<definedNames>.*?(<\/definedNames>|$)/s, '');
  const cells = repack([...[...entries].filter(([path]) => CELLS.test(path)), [WORKBOOK, Buffer.from(unnamed)]]);
  const workbook = await new ExcelJS.Workbook().xlsx.load(cells as unknown as ArrayBuffer, { ignoreNodes: NOT_CELLS });
  const names = findAll(xmlAt(entries, WORKBOOK), 'definedName').map(
    ({ attributes, text }) => `[Name ${attributes.name}] ${text}`,
  );
  return [...workbook.worksheets.flatMap(readSheet), ...names].join('\n');
}

function readSheet(sheet: Worksheet): string[] {
  const lines: string[] = [];
  const formatAbove = new Map<string, string>();
  sheet.eachRow((row) => {
    const cells: string[] = [];
    row.eachCell((cell) => {
      const format = cell.numFmt ?? 'General';
      const isNew = format !== (formatAbove.get(cell.col) ?? 'General');
      formatAbove.set(cell.col, format);
      cells.push(`${cell.address}: ${readCell(cell)}${isNew ? ` (format from here down: ${format})` : ''}`);
    });
    lines.push(cells.join(' | '));
  });
  const state = sheet.state === 'hidden' || sheet.state === 'veryHidden' ? ', hidden' : '';
  return lines.length > 0 ? [`[Sheet ${sheet.name}${state}]`, ...lines] : [];
}

function readCell({ formula, result, value }: Cell): string {
  if (!formula) return show(value);
  return `=${formula} → ${result === undefined ? '(no value saved; Excel works it out on opening)' : show(result)}`;
}

function show(value: CellValue): string {
  if (value instanceof Date) return String(value.toJSON()).replace(/(T00:00:00)?\.000Z$/, '');
  if (typeof value !== 'object' || value === null) return String(value);
  if ('richText' in value) return value.richText.map(({ text }) => text).join('');
  return 'error' in value ? value.error : JSON.stringify(value);
}
