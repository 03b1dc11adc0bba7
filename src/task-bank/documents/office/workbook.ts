import { getFormatFromId, parseDate } from 'numfmt';
import { DOCUMENT_LIMITS, tooMuchText } from '../content.ts';
import { type Span, writeSpans } from '../notation.ts';
import { hiddenMarks, type Look } from '../visibility.ts';
import { excelColour, excelFill } from './colours.ts';
import { addressOf, asTyped, copied, cornersOf, isWithin, type Place } from './formulas.ts';
import type { OfficePart } from './package.ts';
import { inFont } from './symbols.ts';
import { child, childrenOf, type Element, findAll, indexBy, isOn, isTrue, NONE, valueAt } from './xml.ts';

export interface Cell extends Place {
  /** Booleans and errors are text. A formula that was never worked out has no value. */
  value?: number | string;
  isError: boolean;
  /** With its `=`, as the formula bar shows it. */
  formula?: string;
  /** The cells that an array formula or a data table fills. */
  fills?: string;
  format: string;
  isStruck: boolean;
  /** Why its value cannot be seen, if it cannot. */
  hiddenBy?: string;
}

export interface Sheet {
  name: string;
  isHidden: boolean;
  part: OfficePart;
  /** All but the rows. */
  xml: Element;
  /** Those with a value or a formula, by address, in the order of reading. */
  cells: Map<string, Cell>;
  hiddenRows: Set<number>;
}

/** The fewest characters that a cell takes in the text, as in `A1: 1`. */
const SHORTEST_CELL = 6;
/** Such a format overrides the font's colour. */
const COLOURED_FORMAT = /\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]/i;

/** The sheets of a workbook, with their cells (ECMA-376, part 1, 18). */
export function loadSheets(workbook: OfficePart): Sheet[] {
  const reader = new CellReader(workbook);
  return childrenOf(child(workbook.xml, 'sheets'), 'sheet').map(
    ({ attributes: { name = '', state = 'visible', 'r:id': id } }) => {
      // A sheet of macros from old versions of Excel has no part.
      const part = id ? workbook.require(id, `the sheet ${name}`) : workbook.follow(id);
      return { name, isHidden: state !== 'visible', part, ...reader.read(part) };
    },
  );
}

export const uses1904 = (workbook: OfficePart): boolean =>
  isTrue(child(workbook.xml, 'workbookPr').attributes.date1904);

class CellReader {
  readonly #strings: string[] = [];
  /** The shared strings whose parts have fonts of their own, by their places. */
  readonly #richStrings = new Map<number, Element>();
  readonly #theme: Element;
  readonly #styles: (Pick<Cell, 'format' | 'isStruck'> & { look: Look })[];
  readonly #is1904: boolean;
  #count = 0;

  constructor(workbook: OfficePart) {
    workbook.related('sharedStrings').parse({
      si: (item) => {
        if (child(item, 'r') !== NONE) this.#richStrings.set(this.#strings.length, item);
        this.#strings.push(richText(item));
      },
    });
    this.#theme = workbook.related('theme').xml;
    const styles = workbook.related('styles').xml;
    const formats = indexBy(child(styles, 'numFmts').children, 'numFmtId');
    this.#styles = child(styles, 'cellXfs').children.map(({ attributes: { numFmtId = '0', fontId, fillId } }) => {
      const font = child(styles, 'fonts').children[Number(fontId)] ?? NONE;
      const format: string = formats.get(numFmtId)?.attributes.formatCode ?? getFormatFromId(Number(numFmtId));
      const fill = child(styles, 'fills').children[Number(fillId)] ?? NONE;
      const background = COLOURED_FORMAT.test(format) ? undefined : excelFill(fill, this.#theme);
      return { format, isStruck: isOn(child(font, 'strike')), look: { ...this.#lookOf(font), background } };
    });
    this.#is1904 = uses1904(workbook);
  }

  read(part: OfficePart): Pick<Sheet, 'xml' | 'cells' | 'hiddenRows'> {
    const cells = new Map<string, Cell>();
    const hiddenRows = new Set<number>();
    const shared = new Map<string | undefined, { text: string; place: Place }>();
    const copies: [Cell, string | undefined][] = [];
    const suspects: { cell: Cell; look: Look; rich?: Element }[] = [];
    let row = 0;
    const readRow = (element: Element): void => {
      // Rows and cells may leave out their addresses, and then follow the one before.
      row = Number(element.attributes.r) || row + 1;
      if (isTrue(element.attributes.hidden) || Number(element.attributes.ht) === 0) hiddenRows.add(row);
      let place = { row, column: 0 };
      for (const saved of childrenOf(element, 'c')) {
        place = cornersOf(saved.attributes.r ?? '')?.[0] ?? { row, column: place.column + 1 };
        const cell = this.#cellOf(saved, place);
        if (!cell) continue;
        if (++this.#count * SHORTEST_CELL > DOCUMENT_LIMITS.characters) throw tooMuchText();
        cells.set(addressOf(place), cell);
        const { look = {} } = this.#styles[Number(saved.attributes.s ?? 0)] ?? {};
        const rich = this.#richTextOf(saved);
        if (rich || hiddenMarks(look).length > 0) suspects.push({ cell, look, rich });
        const { attributes, text } = child(saved, 'f');
        if (attributes.t === 'shared' && text) shared.set(attributes.si, { text, place });
        else if (attributes.t === 'shared') copies.push([cell, attributes.si]);
      }
    };
    const xml = part.parse({ row: readRow });
    for (const [cell, index] of copies) {
      const original = shared.get(index);
      cell.formula = original
        ? `=${asTyped(copied(original.text, original.place, cell))}`
        : '(a formula that is missing from the file)';
    }
    const isRestyled = restyledIn(xml, part);
    for (const { cell, look: own, rich } of suspects) {
      const look = isRestyled(cell) ? { ...own, background: undefined } : own;
      if (rich)
        cell.value = richText(rich, (font) => hiddenMarks({ ...look, ...(font !== NONE && this.#lookOf(font)) }));
      else [cell.hiddenBy] = hiddenMarks(look);
    }
    return { xml, cells, hiddenRows };
  }

  #lookOf(font: Element): Look {
    return { colour: excelColour(child(font, 'color'), this.#theme), points: Number(valueAt(font, 'sz')) };
  }

  #richTextOf(cell: Element): Element | undefined {
    if (child(cell, 'is', 'r') !== NONE) return child(cell, 'is');
    return cell.attributes.t === 's' ? this.#richStrings.get(Number.parseInt(child(cell, 'v').text, 10)) : undefined;
  }

  #cellOf(saved: Element, { row, column }: Place): Cell | undefined {
    const [value, formula] = [this.#valueOf(saved), formulaOf(saved)];
    if ((value ?? '') === '' && !formula) return undefined;
    const { t, ref } = child(saved, 'f').attributes;
    const { format = 'General', isStruck = false } = this.#styles[Number(saved.attributes.s ?? 0)] ?? {};
    const fills = t !== 'shared' && ref?.includes(':') ? ref : undefined;
    return { row, column, value, isError: saved.attributes.t === 'e', formula, fills, format, isStruck };
  }

  #valueOf(cell: Element): Cell['value'] {
    const { t: type, vm: richValue } = cell.attributes;
    const saved = child(cell, 'v');
    if (child(cell, 'is') !== NONE) return richText(child(cell, 'is'));
    if (type === 'str' && saved !== NONE) return unescaped(saved.text);
    const text = saved.text.trim();
    if (text === '') return undefined;
    if (type === 's') return this.#strings[Number(text)] ?? '[text that is missing from the file]';
    if (type === 'b') return isTrue(text) ? 'TRUE' : 'FALSE';
    if (type === 'e') return richValue ? '[a picture, linked data or a newer kind of error]' : text;
    if (type === 'd') return this.#serialOf(text) ?? text;
    return Number.isFinite(Number(text)) ? Number(text) : text;
  }

  /** Strict files save dates in ISO 8601. */
  #serialOf(iso: string): number | undefined {
    const [, date, hours = 0, minutes = 0, seconds = 0] =
      /^(\d+-\d+-\d+)?T?(?:(\d+):(\d+)(?::([\d.]+))?)?/.exec(iso) ?? [];
    const days = !date || date.startsWith('1899') ? 0 : Number(parseDate(date)?.value) - (this.#is1904 ? 1462 : 0);
    const serial = days + (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) / 86_400;
    return Number.isFinite(serial) ? serial : undefined;
  }
}

/** Whether a table's style, a conditional format or a background picture may give a cell other colours than its own. */
function restyledIn(sheet: Element, part: OfficePart): (cell: Place) => boolean {
  if (child(sheet, 'picture') !== NONE) return () => true;
  const ranges = [
    ...findAll(sheet, 'conditionalFormatting').map((rules) => rules.attributes.sqref ?? child(rules, 'sqref').text),
    ...part.allRelated('table').map(({ xml }) => xml.attributes.ref),
    ...part.allRelated('pivotTable').map(({ xml }) => child(xml, 'location').attributes.ref),
  ];
  const corners = ranges.join(' ').split(' ').map(cornersOf);
  return (cell) => corners.some((range) => range && isWithin(cell, range));
}

function formulaOf(cell: Element): string | undefined {
  const { attributes, text } = child(cell, 'f');
  if (attributes.t === 'dataTable') {
    const { r1 = '', r2 = '', dt2D, dtr } = attributes;
    return `{=TABLE(${isTrue(dt2D) ? [r1, r2] : isTrue(dtr) ? [r1, ''] : ['', r1]})}`;
  }
  if (text === '' && attributes.t !== 'shared') return undefined;
  const typed = `=${asTyped(unescaped(text)).replace(/^=/, '')}`;
  // An array formula with cell metadata spills by itself, and is shown without braces.
  return attributes.t === 'array' && !cell.attributes.cm ? `{${typed}}` : typed;
}

/** Excel saves what XML cannot hold as `_x000D_`. */
const unescaped = (text: string): string =>
  text.replace(/_x([0-9A-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** A cell's or a comment's text, without its phonetic guide. */
export function richText(item: Element, marksOf: (font: Element) => string[] = () => []): string {
  const spans = [item, ...childrenOf(item, 'r')].map((run): Span => {
    const alignment = valueAt(run, 'rPr', 'vertAlign');
    return {
      text: inFont(unescaped(child(run, 't').text), valueAt(run, 'rPr', 'rFont')),
      script: alignment === 'superscript' ? 'super' : alignment === 'subscript' ? 'sub' : undefined,
      marks: [...marksOf(child(run, 'rPr')), ...(isOn(child(run, 'rPr', 'strike')) ? ['struck out'] : [])],
    };
  });
  return writeSpans(spans);
}
