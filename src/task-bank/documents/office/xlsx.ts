import type { Printable, SheetCells } from '../content.ts';
import { joined, labelled, lines, writeSpans } from '../notation.ts';
import type { Points } from './charts.ts';
import { writeDrawing } from './drawings.ts';
import { addressOf, asTyped, columnName, cornersOf, isWithin, type Place } from './formulas.ts';
import { formatNumber, formatText } from './number-formats.ts';
import type { OfficePart } from './package.ts';
import { writeSheetExtras } from './sheet-extras.ts';
import { type Cell, loadSheets, type Sheet, uses1904 } from './workbook.ts';
import { child, childrenOf, type Element, isTrue } from './xml.ts';

/** These give another result each time, so a difference from the saved one means nothing. */
const VOLATILE = /\b(RAND|RANDBETWEEN|RANDARRAY|TODAY|NOW|CELL|INFO)\(/i;

/** How much of a workbook a preview shows. */
const PREVIEW = { sheets: 20, rows: 200, columns: 40, characters: 500 };

type WorkbookText = { text: string } & Pick<Printable, 'workbook'>;

/** A line for each row, with each cell's address, formula and value. `recalculated` is LibreOffice's copy of it. */
export const readWorkbook = (workbook: OfficePart, recalculated?: OfficePart): WorkbookText =>
  new WorkbookWriter(workbook, recalculated).write();

const formulasOf = ({ cells }: Sheet): Cell[] => [...cells.values()].filter(({ formula }) => formula);

const isSmall = ({ cells, isHidden }: Sheet): boolean =>
  !isHidden && [...cells.values()].every(({ row, column }) => row <= 80 && column <= 20);

class WorkbookWriter {
  readonly #workbook: OfficePart;
  readonly #sheets: Sheet[];
  readonly #formulas: Cell[];
  readonly #is1904: boolean;
  /** Programs that cannot calculate ask Excel to, and save 0 or nothing as each result. */
  readonly #asksForCalculation: boolean;
  readonly #isVolatile: boolean;
  /** The cells whose values come from formulas. */
  readonly #filled: Set<Cell>;
  /** The recalculated value of each cell that a formula fills. */
  readonly #fresh = new Map<Cell, Cell>();
  #notice: string | undefined;

  constructor(workbook: OfficePart, recalculated?: OfficePart) {
    this.#workbook = workbook;
    this.#sheets = loadSheets(workbook);
    this.#formulas = this.#sheets.flatMap(formulasOf);
    this.#filled = new Set(this.#sheets.flatMap((sheet) => formulasOf(sheet).flatMap((cell) => filledBy(cell, sheet))));
    this.#is1904 = uses1904(workbook);
    this.#isVolatile = this.#formulas.some(({ formula = '' }) => VOLATILE.test(formula));
    const { fullCalcOnLoad, calcMode } = child(workbook.xml, 'calcPr').attributes;
    this.#asksForCalculation = isTrue(fullCalcOnLoad);
    if (this.#asksForCalculation)
      this.#notice = 'The workbook is calculated on opening, so its saved results may be out of date';
    else if (calcMode === 'manual') this.#notice = 'Calculation is set to manual, so saved results may be out of date';
    if (recalculated) this.#takeResults(loadSheets(recalculated));
  }

  write(): WorkbookText {
    const hasFormulas = this.#formulas.length > 0;
    const sheets = this.#sheets.map((sheet) => this.#writeSheet(sheet));
    const heading = ({ name, isHidden }: Sheet): string => `[Sheet ${name}${isHidden ? ', hidden' : ''}]`;
    const text = lines([
      ...this.#sheets.map((sheet, at) => `${heading(sheet)}\n${sheets[at] || '(empty)'}`),
      ...childrenOf(child(this.#workbook.xml, 'definedNames'), 'definedName').map((name) => this.#writeName(name)),
      ...childrenOf(child(this.#workbook.xml, 'externalReferences'), 'externalReference').map(({ attributes }, at) => {
        const link = this.#workbook.follow(attributes['r:id']);
        return labelled(
          `Workbook [${at + 1}] is another file, not shown`,
          link.addressOf(link.xml.children[0]?.attributes['r:id']),
        );
      }),
      this.#workbook.related('vbaProject').exists && '[Macros, which are neither shown nor run]',
      hasFormulas && this.#notice && `[${this.#notice}]`,
    ]);
    const isRecalculated = this.#formulas.some((cell) => this.#fresh.has(cell) && !this.#isTrusted(cell));
    // Pictures in cells, backgrounds and headers.
    this.#workbook.file.attachFolder('xl/media/');
    const workbook = {
      hasFormulas,
      isRecalculated,
      hasSmallSheets: this.#sheets.every(isSmall),
      sheets: this.#sheets.slice(0, PREVIEW.sheets).map((sheet) => this.#cellsOf(sheet)),
    };
    return { text: sheets.some(Boolean) ? text : '', workbook };
  }

  /** A function that LibreOffice lacks would spoil every result that depends on it, even behind IFERROR. */
  #takeResults(recalculated: Sheet[]): void {
    const missesTable = this.#sheets.some((sheet, at) =>
      formulasOf(sheet).some(
        (cell) => hasShortTableReference(cell) && recalculated[at]?.cells.get(addressOf(cell))?.isError,
      ),
    );
    const unknown =
      recalculated.flatMap(formulasOf).map(unknownFunctionOf).find(Boolean) ??
      (missesTable ? "the short form of references to a table's columns" : undefined);
    if (unknown || recalculated.length !== this.#sheets.length) {
      this.#notice = joined('. ', [
        this.#notice,
        `It was not recalculated${unknown ? `, since LibreOffice lacks ${unknown}` : ''}`,
        'Errors or zeros in the pictures of its pages may be no fault of the workbook',
      ]);
      return;
    }
    this.#notice = 'LibreOffice recalculated the workbook. Its results stand where marked "recalculated"';
    for (const [at, sheet] of this.#sheets.entries()) {
      for (const cell of formulasOf(sheet)) {
        for (const fresh of filledBy(cell, recalculated[at])) {
          if (fresh.value === undefined) continue;
          const saved = sheet.cells.get(addressOf(fresh)) ?? { ...fresh, value: undefined, formula: undefined };
          sheet.cells.set(addressOf(fresh), saved);
          this.#fresh.set(saved, fresh);
        }
      }
    }
  }

  /** Whether the saved value is what a reader sees on opening the workbook. */
  #isTrusted(cell: Cell): boolean {
    const fresh = this.#fresh.get(cell);
    if (cell.value === undefined) return false;
    if (!this.#asksForCalculation || !this.#filled.has(cell)) return true;
    return cell.value !== 0 && (!fresh || fresh.isError || isSame(fresh.value, cell.value));
  }

  #writeSheet(sheet: Sheet): string {
    const hiddenColumns = childrenOf(child(sheet.xml, 'cols'), 'col')
      .filter(({ attributes: { hidden, width } }) => isTrue(hidden) || Number(width) === 0)
      .map(({ attributes: { min, max } }) => [Number(min), Number(max)]);
    const rows = new Map<number, string[]>();
    for (const cell of [...sheet.cells.values()].sort((a, b) => a.row - b.row || a.column - b.column)) {
      const isHidden = hiddenColumns.some(([first, last]) => first <= cell.column && cell.column <= last);
      const row = rows.get(cell.row) ?? [];
      row.push(`${addressOf(cell)}${isHidden ? ' (hidden)' : ''}: ${this.#writeCell(cell)}`);
      rows.set(cell.row, row);
    }
    const host = { part: sheet.part.related('drawing'), lookUp: (reference: string) => this.#lookUp(reference) };
    return lines([
      labelled('Hidden columns', hiddenColumns.map((ends) => [...new Set(ends)].map(columnName).join(':')).join(', ')),
      ...[...rows].map(
        ([row, cells]) => (sheet.hiddenRows.has(row) ? `[Row ${row}, hidden] ` : '') + cells.join(' | '),
      ),
      ...writeSheetExtras(sheet),
      ...host.part.xml.children.map((anchor) => {
        const [row, column] = ['row', 'col'].map((tag) => Number.parseInt(child(anchor, 'from', tag).text, 10) + 1);
        const drawing = writeDrawing(anchor, host);
        return drawing && row ? `[At ${addressOf({ row, column })}] ${drawing}` : drawing;
      }),
    ]);
  }

  #cellsOf({ name, isHidden, cells }: Sheet): SheetCells {
    let [height, width] = [0, 0];
    for (const { row, column } of cells.values()) [height, width] = [Math.max(height, row), Math.max(width, column)];
    const rows = Array.from({ length: Math.min(height, PREVIEW.rows) }, (_, row) =>
      Array.from({ length: Math.min(width, PREVIEW.columns) }, (_, column) => {
        const cell = cells.get(addressOf({ row: row + 1, column: column + 1 }));
        if (!cell) return null;
        const value = this.#isTrusted(cell) ? cell.value : this.#fresh.get(cell)?.value;
        const text = typeof value === 'number' ? this.#show(value, cell) : (value ?? cell.formula ?? '');
        return { text: text.slice(0, PREVIEW.characters), formula: cell.formula?.slice(0, PREVIEW.characters) };
      }),
    );
    return { name: isHidden ? `${name} (hidden)` : name, height, width, rows };
  }

  #writeCell(cell: Cell): string {
    const { formula, fills } = cell;
    const text = formula
      ? `${formula}${fills ? ` (fills ${fills})` : ''} → ${this.#writeResult(cell)}`
      : this.#writeResult(cell);
    return writeSpans([{ text, marks: [cell.hiddenBy ?? [], cell.isStruck ? 'struck out' : []].flat() }]);
  }

  #writeResult(cell: Cell): string {
    const fresh = this.#fresh.get(cell);
    const [saved, recalculated] = [cell.value, fresh?.value].map((value) => this.#show(value, cell));
    if (this.#isTrusted(cell)) {
      // Only numbers are compared, since LibreOffice builds some texts otherwise than Excel does.
      const differs = typeof fresh?.value === 'number' && !this.#isVolatile && !isSame(fresh.value, cell.value);
      return differs ? `${saved} (as saved; recalculated: ${recalculated})` : saved;
    }
    if (fresh)
      return `${recalculated} (recalculated${cell.value && saved !== recalculated ? `; saved: ${saved}` : ''})`;
    const format = cell.format === 'General' ? '' : `, in the format ${cell.format}`;
    return `(not worked out: ${cell.value === undefined ? 'no value is saved' : 'the saved 0 may be a placeholder'}${format})`;
  }

  #show(value: Cell['value'], { format }: Cell): string {
    if (typeof value === 'number') return formatNumber(value, format, this.#is1904);
    return value
      ? formatText(value, format)
          .replace(/\r?\n|\r/g, '<br>')
          .replaceAll(' | ', ' \\| ')
      : '""';
  }

  #writeName({ attributes: { name = '', hidden, localSheetId }, text }: Element): string {
    if (isTrue(hidden) && name.startsWith('_xl')) return '';
    const sheet = this.#sheets[Number(localSheetId)];
    return `[Name ${joined(', ', [asTyped(name), sheet && `on ${sheet.name}`, isTrue(hidden) && 'hidden'])}] ${asTyped(text)}`;
  }

  /** Excel draws a chart from its cells, so they count before the copy that is saved with the chart. */
  #lookUp(reference: string): Points | undefined {
    const [, quoted, plain, range = ''] = /^(?:'((?:[^']|'')+)'|([^'!(]+))!([^!]+)$/.exec(reference) ?? [];
    const name = (quoted?.replaceAll("''", "'") ?? plain)?.toLowerCase();
    const [sheet, corners] = [this.#sheets.find((each) => each.name.toLowerCase() === name), cornersOf(range)];
    if (!sheet || !corners) return undefined;
    const [first, last] = corners;
    // Categories of several levels span rows and columns at once, and only the chart's copy says which way they run.
    if (first.row !== last.row && first.column !== last.column) return undefined;
    const cells = cellsIn(sheet.cells, corners);
    if (cells.length === 0) return undefined;
    return new Map(
      cells.map((cell) => {
        const value = this.#isTrusted(cell) ? cell.value : this.#fresh.get(cell)?.value;
        const shown = value === undefined ? '(not worked out)' : this.#show(value, cell);
        return [
          cell.row - first.row + cell.column - first.column,
          sheet.hiddenRows.has(cell.row) ? labelled('hidden', shown) : shown,
        ];
      }),
    );
  }
}

/** The cell of a formula, or all that an array formula or a data table fills. */
function filledBy(formula: Cell, { cells }: Sheet): Cell[] {
  return cellsIn(cells, cornersOf(formula.fills ?? '') ?? [formula, formula]);
}

/** Goes through the range or the sheet, whichever is smaller. A range may have billions of cells. */
function cellsIn(cells: Map<string, Cell>, [first, last]: [Place, Place]): Cell[] {
  const [height, width] = [last.row - first.row + 1, last.column - first.column + 1];
  if (height * width > cells.size) return [...cells.values()].filter((cell) => isWithin(cell, [first, last]));
  return Array.from({ length: height * width }, (_, at) =>
    cells.get(addressOf({ row: first.row + Math.floor(at / width), column: first.column + (at % width) })),
  ).filter((cell) => cell !== undefined);
}

/** LibreOffice writes the functions that it knows in capitals, and others in small letters. */
const unknownFunctionOf = ({ formula = '' }: Cell): string | undefined =>
  /(?<![\w.])([a-z][a-z\d._]*)\(/.exec(formula.replace(/"[^"]*"|'[^']*'|\[[^\]]*\]/g, ''))?.[1].toUpperCase();

/** Quoted text, another workbook's number, and references in full, such as `Sales[Units]` or `Sales[[#This Row],[Units]]`. */
const FULL_REFERENCE = /"[^"]*"|'[^']*'!|\[\d+\]|[\p{L}\d_]\[(?:[^[\]]*|(?:\[[^[\]]*\][,: ]*)+)\]/gu;

/** Scripts save `[Units]` or `Sales[[#This Row],Units]`, as XlsxWriter does for a table's totals. */
const hasShortTableReference = ({ formula = '' }: Cell): boolean => formula.replace(FULL_REFERENCE, '').includes('[');

function isSame(one: Cell['value'], other: Cell['value']): boolean {
  // LibreOffice saves a truth value as 1 or 0 in a cell that has a number format.
  const [a, b] = [one, other].map((value) => (value === 'TRUE' ? 1 : value === 'FALSE' ? 0 : value));
  return typeof a === 'number' && typeof b === 'number' ? Math.abs(a - b) <= 1e-7 * Math.max(1, Math.abs(a)) : a === b;
}
