import { Refusal } from '../../../core/errors.ts';
import { DAY, isoTime, parseInstant } from '../../../core/time.ts';
import { BadCell, type CellReader } from '../../../files/cells.ts';
import type { Cell } from '../../../files/table.ts';
import { FLAGS } from './columns.ts';

/**
 * How to read 01/02/2026. `either` is for a caller that checks dates but does not use them, and `either-if-alike` for one
 * that uses only which day came before which.
 */
export type DateOrder = 'dmy' | 'mdy' | 'either' | 'either-if-alike';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const TIME = /(?:t|,? (?:at )?)(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)? ?([ap]m)? ?(?:z|utc|gmt)?([+-]\d\d(?::?\d\d)?)?$/;
/** As MTurk, Java and Unix write it: `Mar 02 20:15:00 PST 2026`. */
const YEAR_LAST = /^([a-z]{3} \d\d?) (\d\d?:\d\d(?::\d\d)? \S+) (\d{4})$/;
/** Not CST, which is also China's. */
const ZONES: Record<string, string> = {
  pst: '-08',
  pdt: '-07',
  mst: '-07',
  mdt: '-06',
  cdt: '-05',
  est: '-05',
  edt: '-04',
};
/** The ranges in which a number is a recent date: as a spreadsheet's day number, or as seconds or milliseconds since 1970. */
const NUMERIC_DATE = /^([3-5]\d{4}|[12]\d{9}|[12]\d{12})([.,]\d+)?$/;
const SPREADSHEET_DAY_OF_1970 = 25_569;

interface DateParts {
  /** Year, month and day, in the order written. */
  parts: string[];
  /** ISO 8601, from the `T` on. */
  time: string;
  order: 'ymd' | 'dmy' | 'mdy' | undefined;
}

/** A reader for one column. Whether the day or the month comes first is decided once, from all its cells. */
export function dateReader(column: Cell[], chosen: DateOrder | undefined, option = FLAGS.dateOrder): CellReader {
  let order = chosen === 'dmy' || chosen === 'mdy' ? chosen : undefined;
  let hasLooked = false;
  return (cell) => {
    if (cell instanceof Date) return isoTime(Math.round(cell.getTime() / 1000) * 1000);
    const text = typeof cell === 'object' ? '' : String(cell).trim();
    if (parseInstant(text) !== undefined) return text;
    if (NUMERIC_DATE.test(text)) return isoTime(instantOfNumber(Number(text.replace(',', '.'))));

    const spelling = splitDate(text);
    if (spelling && !spelling.order && !order) {
      if (!hasLooked)
        order = orderShownBy(column) ?? (chosen === 'either-if-alike' && sortsAlike(column) ? 'dmy' : undefined);
      hasLooked = true;
      const readsBothWays = toIso(spelling, 'dmy') !== toIso(spelling, 'mdy');
      if (!order && chosen !== 'either' && readsBothWays) {
        throw new Refusal('invalid', `The date "${text}" could be day first or month first. Say which with ${option}.`);
      }
    }
    const iso = spelling && toIso(spelling, spelling.order ?? order ?? 'dmy');
    if (!iso) throw new BadCell('is not a date; write it like 2026-03-01 or 2026-03-01T10:00:00Z');
    return iso;
  };
}

/** A time that ends in a zone, or counts from 1970. */
const ABSOLUTE = /:\d\d.{0,16}(z|t|utc|[+-]\d\d(:?\d\d)?)( \d{4})?$|^\d{10}/i;

/** Takes the times that `read` gives as those of the clocks in an IANA zone, unless a cell names its own. */
export function inZone(read: CellReader, timeZone: string | undefined): CellReader {
  if (timeZone === undefined || timeZone === 'Z') return read;
  const offsetAt = offsetsIn(timeZone);
  return (cell) => {
    const iso = read(cell) as string;
    if (typeof cell !== 'object' && ABSOLUTE.test(String(cell).trim())) return iso;
    const clock = parseInstant(iso) as number;
    // Twice, since the clocks may change between the guess and the instant.
    return isoTime(clock - offsetAt(clock - offsetAt(clock)));
  };
}

/** How far a zone is ahead of UTC at an instant, in milliseconds. */
function offsetsIn(timeZone: string): (instant: number) => number {
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    return (instant) => -Date.parse(`1970-01-01T00:00${/GMT([+-]\d\d:\d\d)/.exec(format.format(instant))?.[1] ?? 'Z'}`);
  } catch {
    throw new Refusal('invalid', `The file's time zone "${timeZone}" is unknown. Export it again in UTC.`);
  }
}

/** A spreadsheet's day number, or seconds or milliseconds since 1970. */
function instantOfNumber(value: number): number {
  if (value < 1e5) return Math.round(((value - SPREADSHEET_DAY_OF_1970) * DAY) / 1000) * 1000;
  return Math.round(value < 1e11 ? value * 1000 : value);
}

function splitDate(cell: string): DateParts | undefined {
  if (cell.length > 64) return undefined;
  const text = cell
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(WEEKDAY, '')
    .replace(YEAR_LAST, '$1 $3 $2')
    .replace(/(?<= )[pmce][sd]t$/, (name) => ZONES[name] ?? name);
  const clock = TIME.exec(text);
  const date = text.slice(0, clock?.index).replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  const parts = date
    .replace(/(?<=\d)(st|nd|rd|th)\b/, '')
    .split(/[-/., ]+/)
    .filter(Boolean);
  if (parts.length !== 3) return undefined;

  const named = parts.findIndex((part) => /^[a-z]{3,}$/.test(part));
  if (named >= 0) parts[named] = String(MONTHS.findIndex((month) => month.startsWith(parts[named])) + 1);
  // Nobody writes the month first with dots.
  const dayFirst = named === 1 || (named < 0 && date.includes('.'));
  const order = parts[0].length === 4 ? 'ymd' : named === 0 ? 'mdy' : dayFirst ? 'dmy' : undefined;
  return { parts, time: clock ? isoClock(clock) : '', order };
}

function isoClock([, hour, minute, seconds = '', half, zone = '']: RegExpExecArray): string {
  const hours = half && Number(hour) <= 12 ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  return `T${String(hours).padStart(2, '0')}:${minute}${seconds.replace(',', '.')}${zone}`;
}

function toIso({ parts, time }: DateParts, order: string): string | undefined {
  const part = (letter: string): string => parts[order.indexOf(letter)];
  const year = part('y').length === 2 ? `${part('y') < '70' ? 20 : 19}${part('y')}` : part('y');
  const iso = `${year}-${part('m').padStart(2, '0')}-${part('d').padStart(2, '0')}${time}`;
  return parseInstant(iso) === undefined ? undefined : iso;
}

/** Whether the column's days fall in the same sequence, whichever way they are read. */
function sortsAlike(column: Cell[]): boolean {
  const readers = [dateReader(column, 'dmy'), dateReader(column, 'mdy')];
  const days = [...new Set(column)].flatMap((cell) => {
    try {
      return [readers.map((read) => String(read(cell)).slice(0, 10))];
    } catch {
      return [];
    }
  });
  days.sort(([a], [b]) => a.localeCompare(b));
  return days.slice(1).every(([dmy, mdy], at) => (dmy === days[at][0] ? mdy === days[at][1] : mdy > days[at][1]));
}

/** A number above 12 must be the day, which shows whether the day or the month comes first. */
function orderShownBy(column: Cell[]): 'dmy' | 'mdy' | undefined {
  for (const cell of column) {
    const spelling = typeof cell === 'string' ? splitDate(cell.trim()) : undefined;
    if (!spelling || spelling.order) continue;
    const fits = (['dmy', 'mdy'] as const).filter((order) => toIso(spelling, order));
    if (fits.length === 1) return fits[0];
  }
  return undefined;
}
