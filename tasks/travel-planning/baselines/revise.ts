import { linesOf } from '../plan/lines.ts';
import type { Field } from '../plan/plan.ts';

/** A plan's lines by their place in it, such as "day 2" for a heading and "day 2 lunch". */
export type Entries = ReadonlyMap<string, string>;

export const placeOf = (day: number, field?: Field): string =>
  field ? `day ${day} ${field.replace('_', ' ')}` : `day ${day}`;

const dayOf = (place: string): string => place.split(' ', 2).join(' ');
const isBlank = (line: string): boolean => /^[\w ]+:\s*-?\s*$/.test(line);

/** The row of the text that holds each place. */
function rowsOf(text: string): Map<string, number> {
  const rows = new Map<string, number>();
  let day: number | undefined;
  for (const line of linesOf(text)) {
    day = line.day ?? day;
    const place = day !== undefined && (line.field || line.day !== undefined) && placeOf(day, line.field);
    if (place && !rows.has(place)) rows.set(place, line.number - 1);
  }
  return rows;
}

export function entriesOf(text: string): Entries {
  const lines = text.split('\n');
  return new Map([...rowsOf(text)].map(([place, row]) => [place, lines[row] ?? '']));
}

/** The entries that the person has written, changed or deleted since the agent wrote `base`. */
export function editsTo(base: Entries, text: string): Entries {
  const now = entriesOf(text);
  const isEdited = (place: string): boolean =>
    base.has(place) ? base.get(place) !== now.get(place) : !isBlank(now.get(place) ?? '');
  const places = [...new Set([...base.keys(), ...now.keys()])].filter((place) => place !== dayOf(place));
  return new Map(places.filter(isEdited).map((place) => [place, now.get(place) ?? '']));
}

/**
 * Brings the editor's text up to a new draft, entry by entry. Only lines that still read as the agent wrote them in
 * `base` are replaced, so the person's entries and notes stay. Returns the base for the next revision too.
 */
export function revise(base: Entries, text: string, draft: string): { text: string; base: Entries } {
  const [rows, edits, next] = [rowsOf(text), editsTo(base, text), entriesOf(draft)];
  if (rows.size === 0 && edits.size === 0)
    return { text: text.trim() === '' ? draft : `${text.trimEnd()}\n\n${draft}`, base: next };

  // Each row becomes none, one or several lines.
  const lines = text.split('\n').map((line) => [line]);
  const editedDays = new Set([...edits].flatMap(([place, line]) => (line ? dayOf(place) : [])));
  for (const [place, row] of rows) {
    const isHeading = place === dayOf(place);
    if (edits.has(place) || !base.has(place) || next.has(place)) continue;
    if (isHeading && (editedDays.has(place) || lines[row]?.[0] !== base.get(place))) continue;
    lines[row] = [];
    if (isHeading && lines[row - 1]?.[0] === '') lines[row - 1] = [];
  }

  // A missing entry follows the one before it. Those that precede all of the text's go above it.
  const above: string[] = [];
  let last: string[] = above;
  for (const [place, line] of next) {
    const row = rows.get(place);
    const isHeading = place === dayOf(place);
    if (row !== undefined) last = lines[row] ?? [];
    if (edits.has(place) || (isHeading && (row !== undefined || base.has(place)))) continue;
    if (row !== undefined) last[0] = line;
    else if (!last[0]?.includes('|')) last.push(...(isHeading ? ['', line] : [line]));
  }
  if (above.length > 0)
    lines.splice(rows.size > 0 ? Math.min(...rows.values()) : lines.length, 0, [
      ...above.slice(above[0] === '' ? 1 : 0),
      '',
    ]);

  // An edited entry keeps its old base, so that it still counts as the person's next time.
  const nextBase = new Map(next);
  for (const place of edits.keys()) nextBase.set(place, base.get(place) ?? '');
  return { text: lines.flat().join('\n'), base: nextBase };
}
