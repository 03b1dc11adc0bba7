import { cityKey } from '../data/names.ts';
import type { City } from '../data/rows.ts';
import { parseRequest, type TripRequest } from '../request.ts';
import { NEGATION, normalise, sentencesOf } from './clauses.ts';
import { listOf } from './wishes.ts';

export const DAY_MS = 86_400_000;
const [FEWEST_DAYS, MOST_DAYS, CITIES_NAMED] = [2, 60, 12];

export interface TripReading {
  trip: Partial<TripRequest>;
  /** Places that were asked for, and are not in the tables. */
  unknown: string[];
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH =
  '(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const DAY = '(\\d{1,2})(?:st|nd|rd|th)?';
const DATE = new RegExp(
  `\\b(\\d{4}-\\d\\d-\\d\\d)\\b|\\b(?:${DAY} ?(?:-|–|to) ?)?${DAY} (?:of )?${MONTH}\\b|\\b${MONTH} ${DAY}\\b(?: ?(?:-|–|to) ?${DAY}\\b)?`,
  'g',
);
const LENGTH = /(?<!\$)\b(\d{1,3}|a(?= week))[- ](day|night|week)s?\b/g;

/** Without a year there is no date, and nor is there one in 5/4, which may be in May or in April. */
function datesIn(text: string, knownYear?: string): string[] {
  const year = /(?<!\$|budget (?:is |of )?)\b20\d\d\b(?! dollars)/.exec(text)?.[0] ?? knownYear;
  return [...text.matchAll(DATE)]
    .flatMap(([, iso, from, day, month, monthFirst, dayAfter, until]) => {
      if (iso) return iso;
      const number = String(MONTHS.indexOf((month ?? monthFirst).slice(0, 3)) + 1).padStart(2, '0');
      return [from, day, dayAfter, until].filter(Boolean).map((part) => `${year}-${number}-${part.padStart(2, '0')}`);
    })
    .filter((date) => new Date(date).toJSON()?.startsWith(date));
}

function timesIn(text: string, known: Partial<TripRequest>): Partial<TripRequest> {
  const meant = text.replace(
    /\b(?:not|instead of|rather than|another|extra) (?:on |for )?(?:[a-z]+ )?[\d-]+\w*(?: \w+)?/g,
    '',
  );
  const dates = datesIn(meant, known.firstDate?.slice(0, 4));
  const isReturn = dates.length === 1 && /\b(back|return\w*|until|home)\b/.test(meant);
  const [firstDate, lastDate] = isReturn ? [known.firstDate, dates[0]] : dates;
  // "2 nights in Brinmoor" and "2 days longer" need not be the length of the whole trip.
  const isPart =
    known.days && /(?:days?|nights?) (?:in|at|longer|shorter|more|less|earlier|later|of)\b|\badd\b/.test(meant);
  const [, count, unit] = (isPart ? undefined : [...meant.matchAll(LENGTH)].at(-1)) ?? [];
  const stated = unit === 'week' ? 7 * (Number(count) || 1) : Number(count) + (unit === 'night' ? 1 : 0);
  const days = firstDate && lastDate ? (Date.parse(lastDate) - Date.parse(firstDate)) / DAY_MS + 1 : stated;
  return { ...(firstDate && { firstDate }), ...(!Number.isNaN(days) && { days }) };
}

const BEFORE_ORIGIN = /\b(?:from|leav(?:e|ing)|(?:live|based|start|starting|are|am|i'm|we're) in|out of) $/;
const BEFORE_DESTINATION = /\b(?:to|visit|visiting|see|make it|about) $/;
/** A sentence about the past, or about where someone comes from, changes no trip. */
const ASIDE = /\b(ago|went|been|last (?:year|month|time)|is from)\b/;
const NAMED_PLACE = /\b(from|to|visit|in) (\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)?)/gu;

/** Reads the route, the length and the date from messages in everyday words. */
export function tripReader(cities: readonly City[]): (message: string, known: Partial<TripRequest>) => TripReading {
  const names = new Map(cities.flatMap(({ name, state }) => [state, name]).map((name) => [normalise(name), name]));
  const patterns = [...names.keys()]
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[^\p{L}\d ]/gu, '.'));
  const place = new RegExp(`(?<!\\p{L})(?:${patterns.join('|')})(?!\\p{L})`, 'gu');
  const find = (name: string): string | undefined => names.get(normalise(cityKey(name)));

  function placesIn(sentence: string, { trip, unknown }: TripReading): void {
    const text = normalise(sentence);
    for (const [, word, name] of sentence.matchAll(NAMED_PLACE)) {
      const rest = text.slice(text.indexOf(`${word} ${normalise(name)}`) + word.length + 1);
      const role = word === 'from' ? 'origin' : 'destination';
      const isAsked = !trip[role] || /\b(go|going|trip|travel|instead|leave)\b/.test(text);
      const isOther = rest.search(place) === 0 || new RegExp(`^${MONTH}\\b|^\\w+day\\b`).test(rest);
      if (isAsked && !isOther && (word !== 'in' || !trip.destination)) unknown.push(name);
    }
    let previousEnd = -1;
    for (const { 0: found, index } of text.matchAll(place)) {
      const before = text.slice(0, index);
      // The state in "Brinmoor, Calderra" only says where the city is.
      const isSuffix =
        /^(, | \(| in )$/.test(text.slice(previousEnd, index)) &&
        cities.some(({ state }) => normalise(state) === found);
      previousEnd = index + found.length;
      const name = names.get(found);
      const clause = before.split(/[,;]|\b(?:but|and)\b/).at(-1) as string;
      if (!name || isSuffix || clause.search(NEGATION) >= 0 || /\b(back|home) to $/.test(before)) continue;
      const after = text.slice(previousEnd);
      if (BEFORE_ORIGIN.test(before) || (!trip.origin && /^ (?:to|->|→) /.test(after))) trip.origin = name;
      else if (BEFORE_DESTINATION.test(before) || after.startsWith(' instead') || !trip.destination)
        trip.destination = name;
      else if (!trip.origin && name !== trip.destination) trip.origin = name;
    }
  }

  return (message, known) => {
    const reading: TripReading = { trip: { ...known }, unknown: [] };
    for (const sentence of sentencesOf(message)) {
      if (known.destination && ASIDE.test(normalise(sentence))) continue;
      Object.assign(reading.trip, timesIn(normalise(sentence), reading.trip));
      const request = parseRequest(sentence);
      if (!request) placesIn(sentence, reading);
      else
        for (const role of ['origin', 'destination'] as const) {
          reading.trip[role] = find(request[role]);
          if (!reading.trip[role]) reading.unknown.push(request[role]);
        }
    }
    return reading;
  };
}

/** The questions that must be answered before a trip can be planned. */
export function missingFrom(
  { origin, destination, days, firstDate }: Partial<TripRequest>,
  cities: readonly City[],
): string[] {
  const isCity = cities.some(({ name }) => name === origin);
  const isElsewhere = destination !== origin || cities.some(({ state }) => state === destination);
  return [
    !isCity && 'Which city do you leave from?',
    !(destination && isElsewhere) && 'Where would you like to go?',
    !(days && days >= FEWEST_DAYS && days <= MOST_DAYS) && `For how many days, from ${FEWEST_DAYS} to ${MOST_DAYS}?`,
    !firstDate && 'On what date do you leave, with the year, as in 2030-05-04?',
  ].filter((question) => question !== false);
}

export function citiesInWords(cities: readonly City[]): string {
  const named = cities.slice(0, CITIES_NAMED).map(({ name, state }) => `${name} (${state})`);
  const others = cities.length - named.length;
  return `The cities that I have are ${listOf(others > 0 ? [...named, `${others} more`] : named)}.`;
}
