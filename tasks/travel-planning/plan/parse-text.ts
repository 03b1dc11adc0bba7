import { daysOf, type WrittenDay } from './days.ts';
import { cutOffIn, fieldOf, type Line, linesOf } from './lines.ts';
import type { Field, PlanDay } from './plan.ts';

const NOTHING =
  /^(?:[-–—]+[\s*]*(?:$|\()|\(|(?:n\/?a|none|tbd|not (?:applicable|required|needed|available|specified|included))\b|(?:at |back )?home\.?\s*(?:$|\()|$)/i;
/** Where the remarks after a place begin, as in `, Cost: $20`. */
const REMARK =
  /[,;(]\s*(?:\$\d|(?:average |total )?(?:cost|price|cuisines?|address|room type|house rules|rating)\s*:)/i;

type IsCity = (name: string) => boolean;

export interface ParsedText {
  plan: PlanDay[];
  /** False if there is no day, or if one is told in prose. `plan` then misses what a reader would find. */
  isLayout: boolean;
  /** The lines that keep it from being the layout, and entries that were passed over. */
  unread: Pick<Line, 'number' | 'text'>[];
}

/**
 * Reads the day-by-day layout, as plain lines, Markdown or a table, into TravelPlanner's JSON. Notes are passed over, and
 * prose about days after `lastDay` does no harm.
 *
 * @example
 * parsePlanText('Day 1:\nLunch: Corner Cafe, Brill', (name) => name === 'Brill').plan[0].lunch;
 */
export function parsePlanText(text: string, isCity: IsCity, lastDay = Number.POSITIVE_INFINITY): ParsedText {
  const lines = [...linesOf(text)];
  const isEntry = (value: string): boolean =>
    legIn(singleSpaced(value), isCity) !== undefined ||
    value.split(',').some((part, at) => at > 0 && isCity(cityIn(part)));
  const days = [...daysOf(lines, isEntry)].sort(([a], [b]) => a - b);
  const plan = days.flatMap(([number, day]) =>
    Object.keys(day.values).length > 0 ? planDay(number, day, isCity) : [],
  );

  const within = days.flatMap(([number, day]) => (number <= lastDay ? day : []));
  // An entry above the first heading belongs to a day whose heading was not understood.
  const above = lines.slice(
    0,
    lines.findIndex(({ day }) => day !== undefined),
  );
  const strays = above.filter(({ field, value }) => field === 'current_city' && ROUTE.test(value));
  const prose =
    plan.length > 0 ? [...strays, ...within.flatMap(planInProse)] : lines.filter((line) => line.text !== '');
  const passedOver = plan.length > 0 ? [...within.flatMap(({ rivals }) => rivals), ...cutOffIn(text)] : [];
  const unread = [...prose, ...passedOver].sort((a, b) => a.number - b.number);
  return { plan, isLayout: plan.length > 0 && prose.length === 0, unread };
}

/** Labels that hold a part of the plan, though the layout has no place for them. */
const OTHER_LABEL = /^(morning|afternoon|evening|activit(y|ies)|meals|sightseeing|visit)\b[^:]{0,30}:\s*\S/i;

/** The lines that tell a day's plan in other words. Beside enough entries, the rest are remarks. */
function planInProse({ values, prose }: WrittenDay): Line[] {
  if (Object.keys(values).length < (values.current_city ? 2 : 3)) return prose;
  return prose.filter(({ text }) => {
    const field = fieldOf(/^(\w+) (?:at|in|by|from) /i.exec(text)?.[1] ?? '');
    return field ? !(field in values) : OTHER_LABEL.test(text) && !values.attraction;
  });
}

function planDay(day: number, { heading, values }: WrittenDay, isCity: IsCity): PlanDay {
  const value = (field: Field): string => (NOTHING.test(values[field] ?? '') ? '-' : (values[field] as string));
  const transportation = singleSpaced(value('transportation')).replaceAll('$', '');
  const leg = legIn(transportation, isCity);
  const where = whereOf(singleSpaced(values.current_city ? value('current_city') : heading), leg);
  const cities = where.replace(/^from /, '').split(' to ');
  const place = (field: Field): string => (value(field) === '-' ? '-' : placeOf(value(field), cities, isCity));
  const sights = value('attraction')
    .split(';')
    .filter((sight) => !NOTHING.test(sight.trim()));
  return {
    day,
    current_city: where,
    // Getting about within one city is no leg of the trip.
    transportation: cities.length === 1 ? '-' : transportation,
    breakfast: place('breakfast'),
    attraction: sights.map((sight) => `${placeOf(sight, cities, isCity)};`).join('') || '-',
    lunch: place('lunch'),
    dinner: place('dinner'),
    accommodation: place('accommodation'),
  };
}

const ROUTE = /^(?:from\s{1,9})?(.+?)\s{1,9}(?:to|→|->)\s+([^,]+)/i;

const singleSpaced = (text: string): string => text.replace(/ +/g, ' ');

const bare = (city: string): string => city.split(/[(,]/)[0].trim();

function legIn(transportation: string, isCity: IsCity): string | undefined {
  const [from, to] = /\bfrom (.+?) to ([^,]+)/.exec(transportation)?.slice(1).map(bare) ?? [];
  return from !== to && isCity(from) && isCity(to) ? `from ${from} to ${to}` : undefined;
}

function whereOf(text: string, leg: string | undefined): string {
  const [, from, to] = ROUTE.exec(text) ?? [];
  return from ? `from ${bare(from)} to ${bare(to)}` : (leg ?? (bare(text) || '-'));
}

const cityIn = (part: string): string =>
  singleSpaced(
    part
      .split(/[(;]| [-–—] /)[0]
      .trim()
      .replace(/\.$/, ''),
  );

/**
 * `Name, City`. Names hold commas too, so the last part that is a known city ends the place. `Name (City)` and
 * `Name in City` are read only with a city of the day, since names hold other cities.
 */
function placeOf(text: string, dayCities: string[], isCity: IsCity): string {
  const [place] = text
    .trim()
    .replace(/^([*_])([^*_]+)\1(?=$|[, ])/, '$2')
    .split(REMARK);
  const parts = place.split(',');
  const at = parts.findLastIndex((part, position) => position > 0 && isCity(cityIn(part)));
  if (at > 0) return `${parts.slice(0, at).join(',')}, ${cityIn(parts[at])}`;
  for (const city of dayCities) {
    const ending = [` (${city})`, ` in ${city}`, ` - ${city}`, ` – ${city}`, ` — ${city}`].find((each) =>
      place.trim().replace(/\.$/, '').endsWith(each),
    );
    if (ending) return `${place.slice(0, place.lastIndexOf(ending))}, ${city}`;
  }
  // A place without a city is where the day ends.
  return parts.length > 1 ? place.trim() : `${place.trim()}, ${dayCities.at(-1)}`;
}
