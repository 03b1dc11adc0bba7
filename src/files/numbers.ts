import { BadCell } from './cells.ts';
import type { Cell } from './table.ts';

export type DecimalMark = '.' | ',';

/** Matches `1,234` and `1.234`, where the mark may be a thousands separator or a decimal mark. */
const EITHER = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const WITH_POINT = /^[+-]?(\d+\.?\d*|\.\d+|[1-9]\d{0,2}(,\d{3})+(\.\d*)?)(e[+-]?\d+)?$/i;
const WITH_COMMA = /^[+-]?(\d+,?\d*|,\d+|[1-9]\d{0,2}(\.\d{3})+(,\d*)?)(e[+-]?\d+)?$/i;
const PLAIN = /^\d{1,15}(\.\d{1,2})?$/;

/** Without a unit, spaces between thousands, or typographic digits and signs. */
function normalizeNumber(text: string): string {
  if (text.length > 64) return '';
  return text
    .normalize('NFKC')
    .replace('−', '-')
    .replace(/^\s*\$|[%$]\s*$|(?<=\d)[ '’](?=\d{3}(?!\d))/g, '')
    .trim();
}

/** The decimal mark of the first unambiguous number. */
export function decimalMarkOf(cells: Iterable<Cell>): DecimalMark | undefined {
  for (const cell of cells) {
    if (typeof cell !== 'string' || !/[.,]/.test(cell)) continue;
    const text = normalizeNumber(cell);
    if (WITH_POINT.test(text) !== WITH_COMMA.test(text)) return WITH_POINT.test(text) ? '.' : ',';
  }
  return undefined;
}

export interface NumberContext {
  /** What the rest of the file uses. */
  mark?: DecimalMark;
  /** What the field allows, which can settle `1,234` by itself. */
  kind?: 'whole' | 'under-a-thousand';
}

export function readNumber(cell: Cell, { mark, kind }: NumberContext): number {
  if (typeof cell === 'number') return cell;
  if (typeof cell !== 'string') throw new BadCell('is not a number');
  if (PLAIN.test(cell)) return Number(cell);

  const text = normalizeNumber(cell);
  if (EITHER.test(text)) {
    const used = text.includes(',') ? ',' : '.';
    if (!kind && !mark && used === ',')
      throw new BadCell('could be thousands or a decimal; write it without the comma');
    const isDecimal = kind ? kind === 'under-a-thousand' : used === (mark ?? '.');
    return Number(text.replace(used, isDecimal ? '.' : ''));
  }
  if (WITH_POINT.test(text)) return Number(text.replaceAll(',', ''));
  if (WITH_COMMA.test(text)) return Number(text.replaceAll('.', '').replace(',', '.'));
  throw new BadCell('is not a number');
}
