import type { LineProblem } from '../../src/gym/runtime/environment.ts';
import type { TravelCase } from './data/cases.ts';
import type { TravelDatabase } from './data/database.ts';
import { type Line, linesOf } from './plan/lines.ts';
import { parsePlanText } from './plan/parse-text.ts';
import { type Field, MEALS } from './plan/plan.ts';
import { type Day, itineraryOf } from './rules/itinerary.ts';

const [MOST_LINES, CHARACTERS_QUOTED] = [20, 120];

interface Entry {
  fields: readonly Field[];
  /** Words that its line holds. */
  words: string;
  problem: string;
}

/** The lines that are not in the layout, or name what the tables do not have. It says nothing of the trip's wishes. */
export function proofreadPlan(text: string, trip: TravelCase, database: TravelDatabase): LineProblem[] {
  const { plan, unread } = parsePlanText(text, (name) => database.city(name) !== undefined, trip.days);
  const days = plan.slice(0, trip.days);
  const linesByDay = byDay(linesOf(text));
  const unknown = itineraryOf(days, trip, database).days.flatMap((day, at) => {
    const lines = linesByDay.get(Number(days[at].day)) ?? [];
    return unknownEntries(day).map(({ fields, words, problem }) => {
      const line = lines.findLast(({ field, value }) => field && fields.includes(field) && value.includes(words));
      return { ...(line ?? lines[0]), problem };
    });
  });
  return [
    ...unread.map((line) => ({ ...line, problem: "It is not in the Guide's layout, or repeats a label." })),
    ...unknown,
  ]
    .sort((a, b) => a.number - b.number)
    .slice(0, MOST_LINES)
    .map(({ number, text: written, problem }) => ({
      line: number,
      text: written.slice(0, CHARACTERS_QUOTED),
      problem,
    }));
}

function byDay(lines: Iterable<Line>): Map<number, Line[]> {
  const days = new Map<number, Line[]>();
  let current: Line[] = [];
  for (const line of lines) {
    if (line.day !== undefined) {
      current = days.get(line.day) ?? [];
      days.set(line.day, current);
    }
    current.push(line);
  }
  return days;
}

function unknownEntries({ leg, meals, sights, lodging }: Day): Entry[] {
  const places = (kind: string, fields: readonly Field[], written: { text: string; row?: unknown }[]): Entry[] =>
    written
      .filter(({ row }) => !row)
      .map(({ text }) => ({
        fields,
        words: text.split(',')[0],
        problem: `The tables have no ${kind} “${text.slice(0, CHARACTERS_QUOTED)}”.`,
      }));
  const journey: Entry = { fields: ['transportation'], words: '', problem: 'The tables have no such flight or road.' };
  return [
    ...(leg && leg.cost === undefined ? [journey] : []),
    ...places('restaurant', MEALS, meals),
    ...places('attraction', ['attraction'], sights),
    ...places('lodging', ['accommodation'], lodging ? [lodging] : []),
  ];
}
