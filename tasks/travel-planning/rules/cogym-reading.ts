// How Co-Gym's checker reads a plan. What looks wrong here is wrong there too, and is kept so that scores compare.
import type { TravelCase } from '../data/cases.ts';
import type { TravelDatabase } from '../data/database.ts';
import type { Field, PlanDay } from '../plan/plan.ts';

export interface RawPlan {
  trip: TravelCase;
  database: TravelDatabase;
  /** No more than the trip has. */
  days: PlanDay[];
}

/** Where Co-Gym's checker raises an exception, which voids a whole group of checks. */
export class Voided extends Error {}

export function required(day: PlanDay | undefined, field: Field): string {
  const text = day?.[field];
  if (text === undefined) throw new Voided(`A day has no ${field}.`);
  return text;
}

export const isFilled = (text: string | undefined): text is string => Boolean(text) && text !== '-';

/** Does not trim, so `Denver (Colorado)` is no city. */
export const withoutBrackets = (city: string): string => /^([^(\n]*)\([^)]*\)/.exec(city)?.[1] ?? city;

export type Route = [origin: string, destination: string];

/** Co-Gym's pattern has no bounds, and takes time as the cube of a run of spaces. */
function routeIn(text: string): Route | undefined {
  const [, origin, destination] = /from\s{1,9}(.{1,200}?)\s{1,9}to\s+([^,]+)/.exec(text) ?? [];
  return origin ? [withoutBrackets(origin), withoutBrackets(destination)] : undefined;
}

export function requiredRoute(text: string): Route {
  const route = routeIn(text);
  if (!route) throw new Voided(`No route can be read from "${text}".`);
  return route;
}

export const legOf = (day: PlanDay): Route | undefined =>
  routeIn(required(day, 'transportation')) ?? routeIn(required(day, 'current_city'));

export function citiesOf(day: PlanDay): string[] {
  const text = required(day, 'current_city');
  return text.includes('from') ? requiredRoute(text) : [withoutBrackets(text)];
}

export function flightNumberIn(text: string): string {
  const [, rest] = text.split('Flight Number: ');
  if (rest === undefined) throw new Voided(`"${text}" lacks the label "Flight Number: ".`);
  return rest.split(',')[0];
}

export function kmOf({ database }: RawPlan, [origin, destination]: Route): number | undefined {
  const road = database.road(origin, destination);
  return road?.origin === origin && road.destination === destination ? (road.km ?? undefined) : undefined;
}

export function splitPlace(place: string): { name: string; city: string } {
  const [, name = '-', city = '-'] = /^(.*),([^,]+)$/.exec(place) ?? [];
  return { name: name.trim(), city: withoutBrackets(city.trim()).trim() };
}

/** Any row whose name merely contains the given one. */
export function matches<Row extends { name: string; city: string }>(
  table: (city: string) => readonly Row[],
  place: string,
): Row[] {
  const { name, city } = splitPlace(place);
  return table(city).filter((row) => row.city === city && row.name.includes(name));
}

/** Whatever follows the last semicolon is lost. */
export const sightsOf = ({ attraction }: PlanDay): string[] =>
  isFilled(attraction) ? attraction.split(';').slice(0, -1) : [];
