import { cityKey } from '../data/names.ts';
import { type Lodging, nightCost } from '../data/rows.ts';
import { MEALS } from '../plan/plan.ts';
import {
  budgetFaults,
  cuisineFaults,
  houseRuleFaults,
  repeats,
  roomTypeFaults,
  roundTripFaults,
  runsOf,
} from './common.ts';
import type { Day, Itinerary, Leg, Place } from './itinerary.ts';
import type { Check, CommonsenseCheck, HardCheck } from './verdicts.ts';

const placesOf = ({ meals, sights, lodging }: Day): Place<unknown>[] => [
  ...meals,
  ...sights,
  ...(lodging ? [lodging] : []),
];
const legsOf = ({ days }: Itinerary): Leg[] => days.flatMap(({ leg }) => leg ?? []);
const rowsOf = <Row>(places: (Place<Row> | undefined)[]): Row[] => places.flatMap((place) => place?.row ?? []);
const lodgingsOf = ({ days }: Itinerary): Lodging[] => rowsOf(days.map(({ lodging }) => lodging));

const unlistedPlaces = (places: Place<unknown>[]): string[] =>
  places.filter(({ row }) => !row).map(({ text }) => `"${text}" is not in the tables.`);
const unlistedLegs = (legs: Leg[]): string[] =>
  legs
    .filter(({ cost }) => cost === undefined)
    .map(({ text, mode, date }) => `"${text}" is not in the tables${mode === 'flight' ? ` for ${date}` : ''}.`);

function* varietyFaults(places: Place<unknown>[], kind: string): Generator<string> {
  if (places.length === 0) yield `The plan has no ${kind}.`;
  yield* repeats(
    places.map(({ text }) => text),
    places.map(({ key }) => key),
  );
}

/** A rule about lodging can be met only by a known place for every night. */
function* unknownNights({ trip, days }: Itinerary): Generator<string> {
  for (let night = 1; night < trip.days; night++)
    if (!days[night - 1]?.lodging) yield `Day ${night} has no accommodation.`;
  yield* unlistedPlaces(days.flatMap(({ lodging }) => lodging ?? []));
}

/** A rule about transport can be met only if every move has a known means. */
function* unknownMeans(itinerary: Itinerary): Generator<string> {
  for (const { number, cities, leg } of itinerary.days) {
    if (!leg && cities.length === 2) yield `Day ${number} has no transportation.`;
    if (leg && !leg.mode) yield `"${leg.text}" is not a flight, a taxi or self-driving.`;
  }
  if (legsOf(itinerary).length === 0) yield 'The plan has no transportation.';
}

export const STANDARD_COMMONSENSE: Record<CommonsenseCheck, Check<Itinerary>> = {
  *is_reasonable_visiting_city({ trip, database, home, days }) {
    for (const { number, cities } of days) if (cities.length === 0) yield `Day ${number} has no city.`;
    const stops = days.flatMap(({ cities }) => cities);
    if (stops[0] !== home) yield `The trip must begin in ${trip.origin}.`;
    yield* roundTripFaults(stops);
    if (stops.every((stop) => stop === home)) yield 'The trip goes nowhere.';
    for (const name of stops.filter((stop) => stop !== home)) {
      const city = database.city(name);
      if (!city) yield `"${name}" is not a known city.`;
      else if (cityKey(trip.days > 3 ? city.state : city.name) !== cityKey(trip.destination))
        yield `${name} is not in ${trip.destination}.`;
    }
  },

  is_valid_restaurants: ({ days }) =>
    varietyFaults(
      days.flatMap(({ meals }) => meals),
      'meal',
    ),

  is_valid_attractions: ({ days }) =>
    varietyFaults(
      days.flatMap(({ sights }) => sights),
      'attraction',
    ),

  *is_valid_accommodation(itinerary) {
    yield* unknownNights(itinerary);
    for (const { item: lodging, length } of runsOf(itinerary.days.map((day) => day.lodging?.row)))
      if (lodging && length < lodging.minimumNights)
        yield `${lodging.name} takes guests for ${lodging.minimumNights} nights or more.`;
  },

  *is_valid_transportation(itinerary) {
    yield* unknownMeans(itinerary);
    const modes = new Set(legsOf(itinerary).map(({ mode }) => mode));
    if (modes.has('self-driving') && modes.size > 1) yield 'Self-driving is mixed with flights or taxis.';
  },

  *is_valid_information_in_current_city({ days }) {
    if (days.flatMap(placesOf).length === 0) yield 'The plan has no place.';
    for (const { number, cities, leg, meals, sights, lodging } of days) {
      if (leg?.route && leg.route.join() !== cities.join()) yield `"${leg.text}" is not the route of day ${number}.`;
      for (const { text, city } of [...meals, ...sights])
        if (!cities.includes(city)) yield `${text} is not in a city of day ${number}.`;
      if (lodging && lodging.city !== cities.at(-1)) yield `${lodging.text} is not where day ${number} ends.`;
    }
  },

  *is_valid_information_in_sandbox(itinerary) {
    const places = itinerary.days.flatMap(placesOf);
    if (places.length === 0) yield 'The plan has no place.';
    yield* unlistedLegs(legsOf(itinerary));
    yield* unlistedPlaces(places);
  },

  *is_not_absent({ trip, home, days }) {
    if (days.length !== trip.days) yield `The plan has ${days.length} days, not ${trip.days}.`;
    if (days[0]?.cities[0] !== home) yield `The trip must begin in ${trip.origin}.`;
    const visited = new Set(days.flatMap(({ cities }) => cities).filter((city) => city !== home));
    if (visited.size !== trip.cityCount) yield `The plan visits ${visited.size} cities, not ${trip.cityCount}.`;
    for (const { number, cities, leg, meals, sights, lodging } of days) {
      const isStay = cities.length < 2;
      if (cities.length === 0) yield `Day ${number} has no city.`;
      if (!isStay && !leg) yield `Day ${number} has no transportation.`;
      if (isStay && sights.length === 0) yield `Day ${number} has no attraction.`;
      if (isStay && meals.length < MEALS.length) yield `Day ${number} lacks a meal.`;
      if (number < trip.days && !lodging) yield `Day ${number} has no accommodation.`;
    }
  },
};

export const STANDARD_HARD: Record<HardCheck, Check<Itinerary>> = {
  valid_cuisine: ({ trip, home, days }) =>
    cuisineFaults(rowsOf(days.flatMap(({ meals }) => meals.filter(({ city }) => city !== home))), trip),

  valid_room_rule: (itinerary) => [
    ...unknownNights(itinerary),
    ...houseRuleFaults(lodgingsOf(itinerary), itinerary.trip),
  ],

  *valid_transportation(itinerary) {
    const { transport } = itinerary.trip;
    if (legsOf(itinerary).some(({ mode }) => `no ${mode}` === transport)) yield `The wish is "${transport}".`;
    yield* unknownMeans(itinerary);
  },

  valid_room_type: (itinerary) => [
    ...unknownNights(itinerary),
    ...roomTypeFaults(lodgingsOf(itinerary), itinerary.trip),
  ],

  *valid_cost(itinerary) {
    const { trip, days } = itinerary;
    const [legs, meals] = [legsOf(itinerary), days.flatMap((day) => day.meals)];
    const unknown = [
      ...unknownNights(itinerary),
      ...unknownMeans(itinerary),
      ...unlistedLegs(legs),
      ...unlistedPlaces(meals),
    ];
    for (const fault of unknown) yield `The cost is unknown. ${fault}`;
    const costs = [
      ...legs.map(({ cost = 0 }) => cost),
      ...rowsOf(meals).map(({ averageCost }) => averageCost * trip.people),
      ...lodgingsOf(itinerary).map((lodging) => nightCost(lodging, trip.people)),
    ];
    yield* budgetFaults(
      costs.reduce((sum, cost) => sum + cost, 0),
      trip,
    );
  },
};
