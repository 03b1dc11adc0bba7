import type { TravelCase } from '../data/cases.ts';
import type { TravelDatabase } from '../data/database.ts';
import { cityKey, nameKey } from '../data/names.ts';
import { type Attraction, type GroundMode, groundCost, type Lodging, type Restaurant } from '../data/rows.ts';
import { MEALS, type PlanDay } from '../plan/plan.ts';
import { dateOf } from '../request.ts';

export interface Place<Row> {
  text: string;
  city: string;
  /** The same however the place is written. */
  key: string;
  /** Absent if the tables do not have it. */
  row?: Row;
}

export interface Leg {
  text: string;
  /** Absent if the words name no known means of transport. */
  mode?: 'flight' | GroundMode;
  route?: string[];
  date: string;
  /** For the whole party. Absent if the tables do not have the leg. */
  cost?: number;
}

export interface Day {
  number: number;
  /** Two on a day of travel, and none if the day does not say. */
  cities: string[];
  leg?: Leg;
  meals: Place<Restaurant>[];
  sights: Place<Attraction>[];
  lodging?: Place<Lodging>;
}

/** A plan with its words looked up, so that the checks compare things and not text. */
export interface Itinerary {
  trip: TravelCase;
  database: TravelDatabase;
  /** As the tables spell it, like every city here. */
  home: string;
  days: Day[];
}

const isWritten = (text: string | undefined): text is string => !/^([-–—]*|n\/?a|none)$/i.test(text?.trim() ?? '');

const MODES: [NonNullable<Leg['mode']>, RegExp][] = [
  ['flight', /\b(flights?|fly|flying|plane|airplane|F\d{7})\b/i],
  ['taxi', /\b(taxis?|cab|ride-?share)\b/i],
  ['self-driving', /\b(driv(e|ing)|car|rental|personal vehicle)\b/i],
];

/** The first that is named, as in "Taxi, instead of a flight". */
function modeOf(text: string): Leg['mode'] {
  if (/flight number/i.test(text)) return 'flight';
  const named = MODES.map(([mode, words]) => ({ mode, at: text.search(words) })).filter(({ at }) => at >= 0);
  return named.sort((a, b) => a.at - b.at)[0]?.mode;
}

export function itineraryOf(plan: PlanDay[], trip: TravelCase, database: TravelDatabase): Itinerary {
  const spelt = (city: string): string => database.city(city)?.name ?? cityKey(city);
  const routeIn = (text: string, pattern: RegExp): string[] | undefined =>
    pattern.exec(nameKey(text))?.slice(1).map(spelt);

  function place<Row extends { name: string }>(table: (city: string) => readonly Row[], text: string): Place<Row> {
    const comma = text.lastIndexOf(',');
    const [name, city] =
      comma < 0 ? [nameKey(text), ''] : [nameKey(text.slice(0, comma)), spelt(text.slice(comma + 1))];
    return {
      text: text.trim(),
      city,
      key: `${name}, ${city}`,
      row: table(city).find((row) => nameKey(row.name) === name),
    };
  }

  function costOf(text: string, mode: Leg['mode'], [origin, destination]: string[], date: string): number | undefined {
    if (mode === 'flight') {
      const words = new Set(text.toUpperCase().split(/[^A-Z\d]+/));
      const flight = database
        .flights(origin, destination)
        .find((row) => row.date === date && words.has(row.number.toUpperCase()));
      return flight && flight.price * trip.people;
    }
    const km = database.road(origin, destination)?.km;
    return mode && typeof km === 'number' ? groundCost(km, mode, trip.people) : undefined;
  }

  function leg(text: string, cities: string[], date: string): Leg {
    const mode = modeOf(text);
    const route = routeIn(text, /\bfrom (.{1,200}?) to ([^,;]+)/i) ?? (cities.length === 2 ? cities : undefined);
    return { text, mode, route, date, cost: route && costOf(text, mode, route, date) };
  }

  const days = plan
    .filter((day) => Object.keys(day).length > 0)
    .map((day, at): Day => {
      const where = day.current_city?.trim();
      const cities = isWritten(where) ? (routeIn(where, /^(?:from )?(.+?) to ([^,]+)/i) ?? [spelt(where)]) : [];
      return {
        number: at + 1,
        cities,
        leg: isWritten(day.transportation) ? leg(day.transportation, cities, dateOf(trip, at)) : undefined,
        meals: MEALS.map((meal) => day[meal])
          .filter(isWritten)
          .map((text) => place(database.restaurants, text)),
        sights: (day.attraction ?? '')
          .split(';')
          .filter(isWritten)
          .map((text) => place(database.attractions, text)),
        lodging: isWritten(day.accommodation) ? place(database.lodgings, day.accommodation) : undefined,
      };
    });
  return { trip, database, home: spelt(trip.origin), days };
}
