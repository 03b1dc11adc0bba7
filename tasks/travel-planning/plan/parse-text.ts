import { FIELDS, type Field, type PlanDay } from './plan.ts';

/** Longer lines are no part of a plan, and would only make the patterns slow. */
const LINE_LENGTH = 2000;

const DAY = /^day\s*(\d{1,2})\b(?:\s*$|\s*[:.,(–—-](.*))/i;
const LABELLED =
  /^(current city|transport(?:ation)?|breakfast|attractions?|lunch|dinner|accommodations?|lodging)\s*:\s*(.*)/i;
const BULLET = /^\s*(?:[-*+•]|\d+[.)])\s+/;
const NOTHING =
  /^(?:[-–—]+\s*(?:$|\()|\(|(?:n\/?a|none|tbd|not (?:applicable|required|needed|available|specified|included))\b|$)/i;
/** Where the remarks after a place begin, as in `, Cost: $20`. */
const REMARK =
  /[,;(]\s*(?:\$\d|(?:average |total )?(?:cost|price|cuisines?|address|room type|house rules|rating)\s*:)/i;

type IsCity = (name: string) => boolean;

/** Reads the day-by-day layout, with or without Markdown, into TravelPlanner's JSON. Other prose is passed over. */
export function parsePlanText(text: string, isCity: IsCity): PlanDay[] {
  return [...blocksOf(text)]
    .sort(([a], [b]) => a - b)
    .map(([day, { heading, values }]) => {
      const value = (field: Field): string => (NOTHING.test(values[field] ?? '') ? '-' : (values[field] as string));
      const transportation = value('transportation').replaceAll('$', '');
      const leg = legIn(transportation, isCity);
      const where = whereOf(values.current_city ? value('current_city') : heading, leg);
      // A place without a city is where the day ends.
      const city = where.split(' to ').at(-1) as string;
      const place = (field: Field): string => (value(field) === '-' ? '-' : placeOf(value(field), city, isCity));
      const sights = value('attraction')
        .split(';')
        .filter((sight) => !NOTHING.test(sight.trim()));
      return {
        day,
        current_city: where,
        // Getting about within one city is no leg of the trip.
        transportation: where === city ? '-' : transportation,
        breakfast: place('breakfast'),
        attraction: sights.map((sight) => `${placeOf(sight, city, isCity)};`).join('') || '-',
        lunch: place('lunch'),
        dinner: place('dinner'),
        accommodation: place('accommodation'),
      };
    });
}

interface Block {
  heading: string;
  values: Partial<Record<Field, string>>;
}

/** Where a day is written twice, later lines revise earlier ones. */
function blocksOf(text: string): Map<number, Block> {
  const blocks = new Map<number, Block>();
  let [day, heading] = [-1, ''];
  /** A label with nothing after it, whose value may follow as a list. */
  let open: Field | undefined;
  /** Under the present heading. A label that comes again belongs to the remarks after the plan. */
  const given = new Set<Field>();

  for (const raw of text.split(/\r\n?|\n/)) {
    const line = withoutMarkdown(raw.slice(0, LINE_LENGTH));
    const [, number, rest = ''] = DAY.exec(line) ?? [];
    const [, label, value] = LABELLED.exec(line) ?? [];
    const block = blocks.get(day) ?? { heading, values: {} };
    if (number) {
      [day, heading, open] = [Number(number), rest.trim(), undefined];
      given.clear();
    } else if (label && day >= 0) {
      const field = FIELDS.find((name) => name.startsWith(label.slice(0, 5).toLowerCase())) ?? 'accommodation';
      if (given.has(field)) continue;
      given.add(field);
      block.values[field] = value.trim();
      blocks.set(day, block);
      open = value.trim() === '' ? field : undefined;
    } else if (open && BULLET.test(raw)) {
      block.values[open] = block.values[open] ? `${block.values[open]};${line}` : line;
      if (open !== 'attraction') open = undefined;
    } else {
      open = undefined;
    }
  }
  return blocks;
}

/** Only emphasis in pairs, since some names hold asterisks. */
const withoutMarkdown = (line: string): string =>
  line
    .replace(BULLET, '')
    .replace(/^[#>\s]+/, '')
    .replace(/^(\*\*|__)(.+?)\1/, '$2')
    .replace(/\[([^[\]]+)\]\(https?:[^()\s]*\)/g, '$1')
    .replace(/(?<=: )\*\*([^*]+)\*\*(?=,|$)/, '$1')
    .trim();

const ROUTE = /^(?:from\s{1,9})?(.+?)\s{1,9}(?:to|→|->)\s+([^,]+)/i;

const bare = (city: string): string => city.split(/[(,]/)[0].trim();

function legIn(transportation: string, isCity: IsCity): string | undefined {
  const [from, to] = /\bfrom (.+?) to ([^,]+)/.exec(transportation)?.slice(1).map(bare) ?? [];
  return from !== to && isCity(from) && isCity(to) ? `from ${from} to ${to}` : undefined;
}

function whereOf(text: string, leg: string | undefined): string {
  const [, from, to] = ROUTE.exec(text) ?? [];
  return from ? `from ${bare(from)} to ${bare(to)}` : (leg ?? (bare(text) || '-'));
}

/** `Name, City`. Names hold commas too, so the last part that is a known city ends the place. */
function placeOf(text: string, dayCity: string, isCity: IsCity): string {
  const [place] = text.trim().split(REMARK);
  const parts = place.split(',');
  const cityIn = (part: string): string =>
    part
      .split(/\(| [-–—] /)[0]
      .trim()
      .replace(/\.$/, '');
  const at = parts.findLastIndex((part, position) => position > 0 && isCity(cityIn(part)));
  if (at > 0) return `${parts.slice(0, at).join(',')}, ${cityIn(parts[at])}`;
  return parts.length > 1 ? place.trim() : `${place.trim()}, ${dayCity}`;
}
