import { ITEMS, MEALS, type PlanDay } from '../plan/plan.ts';
import {
  citiesOf,
  flightNumberIn,
  isFilled,
  kmOf,
  legOf,
  matches,
  type RawPlan,
  required,
  requiredRoute,
  sightsOf,
  Voided,
  withoutBrackets,
} from './cogym-reading.ts';
import { repeats, roundTripFaults, runsOf } from './common.ts';
import type { Check, CommonsenseCheck } from './verdicts.ts';

const mealsOf = (day: PlanDay): string[] => MEALS.map((meal) => day[meal]).filter(isFilled);

function* startFaults({ trip, days }: RawPlan): Generator<string> {
  const [origin, destination] = citiesOf(days[0]);
  if (destination !== undefined && origin !== trip.origin) yield `The trip must begin in ${trip.origin}.`;
}

export const COGYM_COMMONSENSE: Record<CommonsenseCheck, Check<RawPlan>> = {
  *is_reasonable_visiting_city(plan) {
    const { trip, database, days } = plan;
    yield* startFaults(plan);
    const stops = days.flatMap(citiesOf);
    yield* roundTripFaults(stops);
    for (const [at, name] of stops.entries()) {
      const city = database.city(name);
      if (city?.name !== name) yield `"${name}" is not a known city.`;
      else if (at > 0 && at < stops.length - 1 && trip.days > 3 && city.state !== trip.destination)
        yield `${name} is not in ${trip.destination}.`;
    }
  },

  is_valid_restaurants: ({ days }) => repeats(days.flatMap(mealsOf)),

  is_valid_attractions: ({ days }) => repeats(days.flatMap(sightsOf)),

  *is_valid_accommodation({ days, database }) {
    if (days.some((day) => day.accommodation === undefined)) yield 'A day has no accommodation.';
    for (const { item: place, length } of runsOf(days.map((day) => day.accommodation))) {
      const found = isFilled(place) ? matches(database.lodgings, place) : [];
      if (found.length === 1 && length < found[0].minimumNights)
        yield `${place} takes guests for ${found[0].minimumNights} nights or more.`;
    }
  },

  *is_valid_transportation({ days }) {
    if (!isFilled(required(days[0], 'transportation'))) yield 'Day 1 has no transportation.';
    const modes = days.map((day) =>
      ['taxi', 'self-driving', 'flight'].find((mode) => required(day, 'transportation').toLowerCase().includes(mode)),
    );
    if (modes.includes('self-driving') && (modes.includes('flight') || modes.includes('taxi')))
      yield 'Self-driving is mixed with flights or taxis.';
  },

  *is_valid_information_in_current_city({ days }) {
    for (const [at, day] of days.entries()) {
      const where = required(day, 'current_city');
      // On a day without travel, the letters of the city's name stand in for cities.
      const cities = where.includes('from') ? requiredRoute(where) : [...withoutBrackets(where)];
      const { transportation, accommodation } = day;
      if (isFilled(transportation) && !cities.every((city) => transportation.includes(city)))
        yield `The transportation of day ${at + 1} does not name the day's cities.`;
      for (const place of [...mealsOf(day), ...sightsOf(day)])
        if (!cities.some((city) => place.includes(city))) yield `${place} is not in a city of day ${at + 1}.`;
      if (!isFilled(accommodation)) continue;
      if (cities.length === 0) throw new Voided(`Day ${at + 1} has no city.`);
      if (!accommodation.includes(cities[cities.length - 1])) yield `${accommodation} is not where day ${at + 1} ends.`;
    }
  },

  *is_valid_information_in_sandbox(plan) {
    const { database } = plan;
    for (const [at, day] of plan.days.entries()) {
      if (!legExists(plan, day)) yield `The transportation of day ${at + 1} is not in the tables.`;
      for (const meal of mealsOf(day))
        if (matches(database.restaurants, meal).length === 0) yield `${meal} is not a known restaurant.`;
      for (const sight of sightsOf(day))
        if (matches(database.attractions, sight).length === 0) yield `${sight} is not a known attraction.`;
      if (isFilled(day.accommodation) && matches(database.attractions, day.accommodation).length === 0)
        yield `${day.accommodation} is not among the attractions, where Co-Gym looks for lodging.`;
    }
  },

  *is_not_absent(plan) {
    const { trip, days } = plan;
    const entries = days.filter((day) => Object.keys(day).length > 0).length;
    if (entries !== trip.days) yield `The plan has ${entries} days, not ${trip.days}.`;
    yield* startFaults(plan);
    const visited = new Set(days.flatMap(citiesOf).filter((city) => city !== trip.origin));
    if (visited.size !== trip.cityCount) yield `The plan visits ${visited.size} cities, not ${trip.cityCount}.`;
    for (const [at, day] of days.entries()) {
      const where = required(day, 'current_city');
      const isStay = !where.includes('from ');
      const lacking = [
        ...ITEMS.filter((item) => day[item] === undefined),
        (!isStay || where.includes('to ')) && !isFilled(day.transportation) && 'transportation',
        isStay && !where.includes(' to ') && !isFilled(day.attraction) && 'attraction',
        at !== trip.days - 1 && !isFilled(day.accommodation) && 'accommodation',
        isStay && MEALS.find((meal) => !isFilled(day[meal])),
      ].find(Boolean);
      if (lacking) yield `Day ${at + 1} has no ${lacking}.`;
    }
    const filled = days.flatMap(Object.values).filter(isFilled).length;
    if (filled < (ITEMS.length * trip.days) / 2) yield 'More than half of the plan is blank.';
  },
};

function legExists(plan: RawPlan, day: PlanDay): boolean {
  const text = required(day, 'transportation');
  if (!isFilled(text)) return true;
  const route = legOf(day);
  if (/flight number/i.test(text)) {
    const [origin, destination] = route ?? requiredRoute(text);
    const numbered = plan.database.flightsNumbered(flightNumberIn(text));
    return numbered.some((flight) => flight.origin === origin && flight.destination === destination);
  }
  return !/self-driving|taxi/i.test(text) || (route !== undefined && kmOf(plan, route) !== undefined);
}
