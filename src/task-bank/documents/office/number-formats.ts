import { format, getFormatDateInfo, isDateFormat, isValidFormat, parseValue } from 'numfmt';
import { labelled } from '../notation.ts';

const DAYS_FROM_1900_TO_1904 = 1462;
const HALF_A_SECOND = 0.5 / 86_400;

/** Spreadsheets keep 15 digits. The rest is rounding error. */
const exactly = (value: number): number => Number(value.toPrecision(15));

/**
 * A number as its format shows it, followed by the exact value if the format hides any of it.
 *
 * @example formatNumber(4199.6, '$#,##0', false) // '$4,200 (exactly 4199.6)'
 */
export function formatNumber(value: number, code: string, is1904: boolean): string {
  if (/^(general|@|)$/i.test(code)) return String(exactly(value));
  if (!isValidFormat(code)) return `${exactly(value)} (in the format ${code})`;
  const { year, month, day } = getFormatDateInfo(code);
  const isDate = year || month || day;
  const serial = isDate && is1904 ? value + DAYS_FROM_1900_TO_1904 : value;
  if (isDate && serial < 0) return `###### (exactly ${exactly(value)})`;
  const shown = format(code, serial, { throws: false }).trim().replace(/\s+/g, ' ');
  if (shown === '') return labelled('hidden by its format', String(exactly(value)));
  if (isDate) {
    const iso = format(Number.isInteger(serial) ? 'yyyy-mm-dd' : 'yyyy-mm-dd hh:mm:ss', serial);
    return iso === shown || iso === `${shown}:00` ? shown : `${shown} (${iso})`;
  }
  const read = Number(parseValue(shown)?.value);
  const isWhole = isDateFormat(code) ? Math.abs(read - value) < HALF_A_SECOND : exactly(read) === exactly(value);
  return isWhole ? shown : `${shown} (exactly ${exactly(value)})`;
}

/** A format's fourth section, or one with `@`, adds to text or hides it. */
export function formatText(text: string, code: string): string {
  if (!/[;@]/.test(code) || !isValidFormat(code)) return text;
  return format(code, text).trim() || labelled('hidden by its format', text);
}
