import { cityKey } from './names.ts';
import type { Attraction, City, Flight, Lodging, Restaurant, Road } from './rows.ts';

export interface Tables {
  flights: Flight[];
  lodgings: Lodging[];
  restaurants: Restaurant[];
  attractions: Attraction[];
  roads: Road[];
  cities: City[];
}

type Lookup<Row> = (...cities: string[]) => readonly Row[];

/** Each lookup ignores the case of a city's name, and gives rows in file order. */
export interface TravelDatabase {
  flights: Lookup<Flight>;
  flightsNumbered(number: string): readonly Flight[];
  lodgings: Lookup<Lodging>;
  restaurants: Lookup<Restaurant>;
  attractions: Lookup<Attraction>;
  road(origin: string, destination: string): Road | undefined;
  city(name: string): City | undefined;
  citiesIn: Lookup<City>;
  cities: readonly City[];
}

function grouped<Row>(rows: Row[], keyOf: (row: Row) => string): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const key = keyOf(row);
    const group = groups.get(key);
    if (group) group.push(row);
    else groups.set(key, [row]);
  }
  return groups;
}

function lookup<Row>(rows: Row[], citiesOf: (row: Row) => string[]): Lookup<Row> {
  // A few hundred names recur in millions of flights.
  const keys = new Map<string, string>();
  const remembered = (city: string): string => keys.get(city) ?? (keys.set(city, cityKey(city)).get(city) as string);
  const groups = grouped(rows, (row) => citiesOf(row).map(remembered).join('\n'));
  return (...cities) => groups.get(cities.map(cityKey).join('\n')) ?? [];
}

export function indexTables(tables: Tables): TravelDatabase {
  const inCity = ({ city }: { city: string }): string[] => [city];
  const ends = ({ origin, destination }: Flight | Road): string[] => [origin, destination];
  const [roads, cities] = [lookup(tables.roads, ends), lookup(tables.cities, ({ name }) => [name])];
  // By the last digits only: a group for each of four million numbers would double the memory.
  const byEnding = grouped(tables.flights, ({ number }) => number.slice(-4));
  return {
    flights: lookup(tables.flights, ends),
    flightsNumbered: (number) => byEnding.get(number.slice(-4))?.filter((flight) => flight.number === number) ?? [],
    lodgings: lookup(tables.lodgings, inCity),
    restaurants: lookup(tables.restaurants, inCity),
    attractions: lookup(tables.attractions, inCity),
    road: (origin, destination) => roads(origin, destination)[0],
    city: (name) => cities(name)[0],
    citiesIn: lookup(tables.cities, ({ state }) => [state]),
    cities: tables.cities,
  };
}
