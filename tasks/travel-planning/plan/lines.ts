import type { Field } from './plan.ts';

/** Longer lines are no part of a plan, and would only make the patterns slow. */
const LINE_LENGTH = 2000;

const DAY_WORDS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven'];
const DAY = new RegExp(`^\\*{0,3}day\\s*(\\d{1,2}|${DAY_WORDS.join('|')})\\b(?:\\s*$|\\s*[:.,(|–—-](.*))`, 'i');
const TIME = /\d{1,2}(?::\d\d(?: ?[ap]\.?m\.?)?| ?[ap]\.?m\.?)/.source;
/** A time or a span of time, as in `7:00 PM – Dinner:` or `Lunch (12–1 pm):`. */
const TIME_BEFORE = new RegExp(`^${TIME}(?: ?[-–—] ?${TIME})?[\\s:|–—-]+(?=[a-z ]{3,25}:)`, 'i');
const TIME_AFTER = new RegExp(`(?<=^[a-z ]{3,25})\\([^()$]{0,20}${TIME}\\)(?=\\s*:)`, 'i');
const LABELLED = /^([a-z][a-z ]{2,24}?)\s*(?::|\s[-–—](?=\s))\s*(.*)/i;
const BULLET = /^\s*(?:[-*+•]\s|[•◦▪]|\d+[.)]\s)\s*/;
const ORNAMENT = /^(?:[#>\s]|\p{Extended_Pictographic}|\uFE0F)+/u;

/** Terminal colours, control characters other than white space, zero-width marks, and HTML's emphasis. */
const INVISIBLE = /\p{Cc}\[[\d;]{0,20}m|(?![\t-\r])[\p{Cc}\p{Cf}]|<\/?(?:b|i|u|p|em|strong|span|div)>/gu;

const LABELS: [Field, RegExp][] = [
  ['current_city', /^(current\s+)?city$/i],
  ['transportation', /^transport(ation)?$/i],
  ['breakfast', /^breakfast$/i],
  ['attraction', /^(attraction|sight)s?$/i],
  ['lunch', /^lunch$/i],
  ['dinner', /^dinner$/i],
  ['accommodation', /^(accomm?odations?|lodging|hotel)$/i],
];

export const fieldOf = (label: string): Field | undefined => LABELS.find(([, name]) => name.test(label))?.[0];

/** A line of a plan, or a cell of its table, without its decoration. */
export interface Line {
  /** In the text, from 1. */
  number: number;
  text: string;
  isBullet: boolean;
  /** If it heads a day. Its `value` is then the rest of the heading. */
  day?: number;
  /** If it is labelled with one of the plan's fields. */
  field?: Field;
  value: string;
}

const rawLines = (text: string): string[] =>
  text
    .replace(INVISIBLE, '')
    .replace(/\p{Zs}/gu, ' ')
    .replaceAll('：', ': ')
    .split(/\r\n?|[\n\v\f\u2028\u2029]/);

/** The ends of the lines that are too long to be read whole. */
export const cutOffIn = (text: string): Pick<Line, 'number' | 'text'>[] =>
  rawLines(text)
    .map((line, at) => ({ number: at + 1, text: line.slice(LINE_LENGTH).trim() }))
    .filter((rest) => rest.text !== '');

/** The text as lines of the day-by-day layout, whether it was typed so, in Markdown or as a table. */
export function* linesOf(text: string): Generator<Line> {
  const rows = rawLines(text).map((line, at) => ({ number: at + 1, raw: line.slice(0, LINE_LENGTH) }));

  for (let at = 0; at < rows.length; ) {
    let end = at;
    while (end < rows.length && cellsOf(rows[end].raw).length > 1) end++;
    const run = rows.slice(at, Math.max(end, at + 1));
    at += run.length;
    for (const { number, raw } of fromTable(run)) yield* classify(number, raw);
  }
}

function* classify(number: number, raw: string): Generator<Line> {
  const text = withoutMarkdown(raw.replaceAll('\t', ' '));
  const line = { number, text, isBullet: BULLET.test(raw) };
  const [, day, rest = ''] = DAY.exec(text) ?? [];
  const [, label = '', value = ''] =
    LABELLED.exec((day ? rest.trim() : text).replace(TIME_BEFORE, '').replace(TIME_AFTER, '')) ?? [];
  const field = fieldOf(label);
  if (day)
    yield { ...line, day: DAY_WORDS.indexOf(day.toLowerCase()) + 1 || Number(day), value: field ? '' : rest.trim() };
  if (field) yield { ...line, field, value: withoutEmphasis(value) };
  if (!day && !field) yield { ...line, value: text };
}

/** Only in pairs and at the start, since some names hold asterisks. */
const withoutEmphasis = (text: string): string => text.replace(/^(\*\*|__)(.+?)\1/, '$2').trim();

const withoutMarkdown = (line: string): string =>
  withoutEmphasis(line.replace(BULLET, '').replace(ORNAMENT, ''))
    .replace(ORNAMENT, '')
    .replace(/^([*_])([\w ]+:?)\1/, '$2')
    .replace(/\[([^[\]]+)\]\(https?:[^()\s]*\)/g, '$1')
    .trim();

interface Row {
  number: number;
  raw: string;
}

/** Between bars, as in Markdown, or tabs, as a spreadsheet's cells are pasted. */
function cellsOf(raw: string): string[] {
  const cells =
    raw.includes('\t') && !raw.trim().startsWith('|')
      ? raw.split('\t')
      : raw
          .trim()
          .replace(/^\||\|$/g, '')
          .split(/(?<!\\)\|/);
  return cells.map((cell) =>
    withoutEmphasis(cell.trim())
      .replaceAll('\\|', '|')
      .replace(/<br ?\/?>/gi, ';'),
  );
}

const columnField = (cell = ''): Field | undefined => fieldOf(cell.replace(/:$/, ''));
const dayIn = (cell = ''): string | undefined => /^(?:day\s*)?(\d{1,2})(?![\d/-])/i.exec(cell)?.[1];

/** Rewrites a table as labelled lines. Other lines, such as a name with a bar in it, stay as they are. */
function fromTable(run: Row[]): Row[] {
  const rows = run
    .map((row) => ({ ...row, cells: cellsOf(row.raw) }))
    .filter(({ cells }) => cells.length === 1 || !cells.every((cell) => /^:?-+:?$/.test(cell)));
  const [{ cells: header } = { cells: [] }, ...body] = rows;

  // A row for each day.
  if (header.filter(columnField).length > 1) {
    const dayColumn = header.findIndex((cell) => /^day\b/i.test(cell));
    return body.flatMap(({ number, raw, cells }, at) => {
      const day = dayColumn < 0 ? (dayIn(cells[0]) ?? String(at + 1)) : dayIn(cells[dayColumn]);
      if (!day) return { number, raw };
      const entries = header.flatMap((label, column) =>
        columnField(label) ? `${label.replace(/:$/, '')}: ${cells[column] || '-'}` : [],
      );
      return [`Day ${day}:`, ...entries].map((line) => ({ number, raw: line }));
    });
  }

  const entry = ({ number, raw, cells }: (typeof rows)[number], label: number, value: number): Row => ({
    number,
    raw: columnField(cells[label]) ? `${cells[label].replace(/:$/, '')}: ${cells[value] || '-'}` : raw,
  });

  // A column for each day.
  if (header.slice(1).some(dayIn) && body.some(({ cells }) => columnField(cells[0])) && !columnField(header[0]))
    return header.flatMap((cell, column) =>
      column > 0 && dayIn(cell)
        ? [{ number: rows[0].number, raw: `Day ${dayIn(cell)}:` }, ...body.map((row) => entry(row, 0, column))]
        : [],
    );

  // A row for each entry: under its day's heading, or after a cell that names the day.
  const hasEntries = rows.some(({ cells }) => cells.length > 1 && (columnField(cells[0]) || columnField(cells[1])));
  if (!hasEntries) return run;
  let day: string | undefined;
  return rows.flatMap((row, at) => {
    const label = row.cells.findIndex(columnField);
    if (label < 0) return at === 0 && !DAY.test(row.cells[0]) ? [] : { ...row, raw: row.cells.join(' | ') };
    const [before, named] = [day, label > 0 ? dayIn(row.cells[0]) : undefined];
    day = named ?? day;
    return [...(day === before ? [] : [{ number: row.number, raw: `Day ${day}:` }]), entry(row, label, label + 1)];
  });
}
