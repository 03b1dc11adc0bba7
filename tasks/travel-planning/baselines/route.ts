import type { EnvironmentAction } from '../../../src/gym/runtime/action.ts';
import { type City, type Flight, groundCost, type Lodging, nightCost } from '../data/rows.ts';
import { dateOf, type TripRequest } from '../request.ts';
import { allows, hasRoomType } from '../rules/common.ts';
import type { Quote } from '../searches.ts';
import type { Mode, Wishes } from './wishes.ts';

export type Trip = TripRequest & { mayBeState: boolean };

/** Planning that yields each search it needs, and is given the rows found. It can learn nothing in any other way. */
export type Research<Result> = Generator<EnvironmentAction, Result, readonly unknown[]>;

export function* search<Row>(name: string, args: Record<string, string>): Research<Row[]> {
  return [...(yield { type: 'task', name, args })] as Row[];
}

export interface Leg {
  mode: Mode;
  text: string;
  cost: number;
}

export interface Stop {
  city: string;
  nights: number;
  arrival?: Leg;
  lodging?: Lodging;
}

export interface Route {
  stops: Stop[];
  homeward?: Leg;
}

/** Of a state's cities. Each one tried costs steps. */
const CITIES_TRIED = 8;

const cheapest = <Item>(items: Item[], costOf: (item: Item) => number): Item | undefined =>
  items.toSorted((a, b) => costOf(a) - costOf(b))[0];

const mayUse = ({ avoidedModes = [] }: Wishes, mode: Mode): boolean => !avoidedModes.includes(mode);

/** Drives if that is possible and nothing else is wished for, since it is cheapest. Otherwise goes by air and taxi. */
export function* findRoute(request: Trip, wishes: Wishes): Research<Route> {
  const mayDrive = mayUse(wishes, 'self-driving') && (wishes.mode ?? 'self-driving') === 'self-driving';
  const driven = mayDrive ? yield* tour(request, wishes, true) : undefined;
  if (driven && gapsIn(driven) === 0) return driven;
  const ridden = yield* tour(request, wishes, false);
  return driven && gapsIn(driven) <= gapsIn(ridden) ? driven : ridden;
}

const gapsIn = ({ stops, homeward }: Route): number =>
  [homeward, ...stops.map(({ arrival }) => arrival)].filter((leg) => !leg).length;

function* tour(request: Trip, wishes: Wishes, byCar: boolean): Research<Route> {
  const { origin, destination, days, mayBeState } = request;
  const cities = mayBeState ? yield* search<City>('CITY_SEARCH', { state: destination }) : [];
  const others = cities.map(({ name }) => name).filter((name) => name !== origin);
  const candidates = others.length > 0 ? others : [destination];
  const count = Math.max(1, Math.min(wishes.cityCount ?? Math.floor(days / 2), candidates.length, days - 1));
  const leg = (from: string, to: string, day: number): Research<Leg | undefined> =>
    byCar
      ? byRoad('DISTANCE_MATRIX', { origins: from, destinations: to }, wishes)
      : byAirOrTaxi(from, to, dateOf(request, day), wishes);

  const stops: Stop[] = [];
  for (let day = 0; stops.length < count; ) {
    const from = stops.at(-1)?.city ?? origin;
    const nights = Math.floor((days - 1 - day) / (count - stops.length));
    const open = candidates.filter((city) => stops.every((stop) => stop.city !== city)).slice(0, CITIES_TRIED);
    let chosen: Stop | undefined;
    for (const city of open) {
      const lodging = yield* findLodging(city, nights, wishes);
      if (!lodging) continue;
      const arrival = yield* leg(from, city, day);
      if (arrival || !chosen) chosen = { city, nights, lodging, arrival };
      // A state that is too far to drive to is too far for all its cities.
      if (arrival || (byCar && day === 0)) break;
    }
    chosen ??= {
      city: open[0],
      nights,
      arrival: yield* leg(from, open[0], day),
      lodging: yield* findLodging(open[0], Number.POSITIVE_INFINITY, wishes),
    };
    stops.push(chosen);
    day += nights;
  }
  return { stops, homeward: yield* leg(stops[count - 1].city, origin, days - 1) };
}

function* findLodging(city: string, nights: number, wishes: Wishes): Research<Lodging | undefined> {
  const fitting = (yield* search<Lodging>('ACCOMMODATION_SEARCH', { city })).filter(
    (lodging) =>
      lodging.minimumNights <= nights &&
      (wishes.houseRules ?? []).every((rule) => allows(lodging, rule)) &&
      !(wishes.isSmokeFree && allows(lodging, 'smoking')) &&
      hasRoomType(lodging, wishes.roomType),
  );
  return cheapest(fitting, (lodging) => nightCost(lodging, wishes.people ?? 1));
}

function* byRoad(name: string, args: Record<string, string>, { people = 1 }: Wishes): Research<Leg | undefined> {
  const [quote] = yield* search<Quote>(name, args);
  if (!quote) return undefined;
  const { mode, origin, destination, duration, km } = quote;
  const text = `${mode === 'taxi' ? 'Taxi' : 'Self-driving'}, from ${origin} to ${destination}, Duration: ${duration}`;
  return { mode, text, cost: groundCost(km, mode, people) };
}

function* byAirOrTaxi(origin: string, destination: string, date: string, wishes: Wishes): Research<Leg | undefined> {
  const mayFly = mayUse(wishes, 'flight') && wishes.mode !== 'taxi';
  const flights = mayFly ? yield* search<Flight>('FLIGHT_SEARCH', { origin, destination, date }) : [];
  const flight = cheapest(flights, ({ price }) => price);
  if (!flight) return mayUse(wishes, 'taxi') ? yield* byRoad('TAXI_QUOTE', { origin, destination }, wishes) : undefined;
  const times = `Departure Time: ${flight.departs}, Arrival Time: ${flight.arrives}`;
  return {
    mode: 'flight',
    text: `Flight Number: ${flight.number}, from ${origin} to ${destination}, ${times}`,
    cost: flight.price * (wishes.people ?? 1),
  };
}
