import { fieldOf, type Line } from './lines.ts';
import type { Field } from './plan.ts';

export interface WrittenDay {
  heading: string;
  values: Partial<Record<Field, string>>;
  /** Its lines that are no entry, up to where its remarks begin. */
  prose: Line[];
  /** Entries that compete with an earlier one, and so do not count. */
  rivals: Line[];
}

/** What stands between a day's entries and the present line: a blank line, a remark, or a heading such as "Budget". */
type Break = 'none' | 'gap' | 'remark' | 'notes';

const NOTES_HEADING =
  /^(?=[^:]{0,60}:?$).*\b(budget|costs?|expenses?|prices?|totals?|notes?|tips?|summary|alternatives?|options?|breakdown)\b/i;
const PRICE_WORDS =
  /\([^()]*\)|\b(nights?|days?|meals?|per|person|people|each|for|x|at|in|total|about|approx|usd|dollars)\b/gi;
/** A heading with more words than this tells the day's plan in prose. */
const TITLE_WORDS = 6;

/** So that a day of endless attractions takes no more than linear time. */
const MOST_SIGHT_TEXT = 10_000;

/** Two capitalised words or more, as in a place's name with no city. */
const NAME = /^\p{Lu}[^\s$]* [^$]*\p{Lu}[^$]*$/u;

const isPrice = (value: string): boolean => /\d/.test(value) && !/\p{L}/u.test(value.replace(PRICE_WORDS, ''));

/**
 * Sorts the lines into days, and leaves out the notes around them. Where a day is written twice, later lines revise
 * earlier ones. `isEntry` tells whether a value has the full form of an entry, which one that follows a break must have.
 */
export function daysOf(lines: Line[], isEntry: (value: string) => boolean): Map<number, WrittenDay> {
  const days = new Map<number, WrittenDay>();
  const sections: Line[][] = [];
  for (const line of lines) {
    if (line.day === undefined) sections.at(-1)?.push(line);
    else sections.push([line]);
  }

  const lastDay = [...new Set(sections.map(([heading]) => heading.day))].at(-1);
  let before: Break = 'none';
  for (const [heading, ...body] of sections) {
    const day = days.get(heading.day as number) ?? { heading: heading.value, values: {}, prose: [], rivals: [] };
    days.set(heading.day as number, day);
    const isWritten = Object.keys(day.values).length > 0;
    if (!isWritten) day.heading = heading.value;
    if (!isWritten && heading.value.split(' ').length > TITLE_WORDS) day.prose.push(heading);
    // Notes may go through the days again, but only a revision says where each is spent and what is done there.
    const isRevision = body.some(({ field }) => field === 'current_city') && body.some(({ value }) => isEntry(value));
    const start: Break = !isWritten || isRevision ? 'none' : before === 'notes' ? 'notes' : 'remark';
    before = readDay(day, body, { start, isLast: heading.day === lastDay || start === 'notes', isEntry });
  }
  return days;
}

interface Reading {
  start: Break;
  /** Whatever follows the last day could be notes on the whole plan. */
  isLast: boolean;
  isEntry: (value: string) => boolean;
}

/** Adds the lines under one heading to their day, and tells what they ended in. */
function readDay(day: WrittenDay, lines: Line[], { start, isLast, isEntry }: Reading): Break {
  const given = new Set<Field>();
  let pause = start;
  let wasBlank = false;
  /** Whether blank lines stand between all entries, and so end nothing. */
  let isSpaced = false;
  /** A label with nothing after it, whose value may follow as a list. */
  let open: Field | undefined;

  function add(line: Line, field: Field): void {
    const { value } = line;
    const earlier = given.has(field) ? day.values[field] : undefined;
    const isNew = !earlier || earlier === '-';
    if (isPrice(value) || (pause === 'notes' && (isLast || /\$\d/.test(value)))) return;
    const fits = isEntry(value) || (pause !== 'notes' && !line.isBullet && NAME.test(value));
    if (pause !== 'none' && !(fits && (!given.has(field) || pause === 'gap'))) return;
    given.add(field);
    if (isNew) day.values[field] = value;
    else if (field === 'attraction') day.values[field] = withSights(earlier, value);
    else if (value !== earlier && value !== '-') day.rivals.push(line);
  }

  for (const line of lines) {
    const { field, text } = line;
    if (text === '') {
      wasBlank = true;
      continue;
    }
    isSpaced ||= wasBlank && given.size === 1;
    if (field) {
      if (wasBlank && isLast && !isSpaced && given.size > 1 && pause === 'none') pause = 'gap';
      add(line, field);
      open = line.value === '' && pause === 'none' ? field : undefined;
    } else if (open && line.isBullet) {
      add(line, open);
      if (open !== 'attraction') open = undefined;
    } else {
      open = undefined;
      const hasContent = given.size > 0 || day.prose.length > 0;
      const standsOut = wasBlank || !/\d/.test(text);
      if (NOTES_HEADING.test(text) && standsOut && hasContent && !fieldOf(text.split(' ')[0])) pause = 'notes';
      else if (wasBlank && given.size > 1 && isLast && pause !== 'notes') pause = 'remark';
      if (pause === 'none' && /\p{L}/u.test(text)) day.prose.push(line);
    }
    wasBlank = false;
  }
  return pause;
}

/** A further line of attractions adds those that the day does not have yet. */
function withSights(earlier: string, more: string): string {
  const known = earlier.split(';').map((sight) => sight.trim());
  return [earlier, ...more.split(';').filter((sight) => !known.includes(sight.trim()))]
    .join(';')
    .slice(0, MOST_SIGHT_TEXT);
}
