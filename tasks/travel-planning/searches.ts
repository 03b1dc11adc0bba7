import { type ActionDefinition, defineAction } from '../../src/gym/runtime/workspace.ts';
import type { TravelDatabase } from './data/database.ts';
import { type GroundMode, vehicleFare } from './data/rows.ts';

type Row = { readonly [column: string]: string | number };

export type SearchWindow = { query?: string; rows?: readonly Row[] };

/** Each holds the member's latest search of its kind. */
export type SearchWindows = { search_output: SearchWindow; distance_matrix_output: SearchWindow };

export type Quote = {
  mode: GroundMode;
  origin: string;
  destination: string;
  duration: string;
  km: number;
  costPerVehicle: number;
};

type Search = ActionDefinition<SearchWindows>;

export function searches(database: TravelDatabase): Record<string, Search> {
  const inCity = (label: string, description: string, find: (city: string) => readonly Row[]): Search =>
    defineAction({
      description,
      parameters: { city: 'text' },
      run: ({ city }) => ({ set: { search_output: { query: `${label} (city: ${city})`, rows: find(city) } } }),
    });

  function quote(label: string, mode: GroundMode, from: string, to: string): { set: Partial<SearchWindows> } {
    const { km, ...road } = database.road(from, to) ?? { km: null };
    const rows = km === null ? [] : [{ mode, ...road, km, costPerVehicle: vehicleFare(km, mode) }];
    return { set: { distance_matrix_output: { query: label, rows } } };
  }

  return {
    FLIGHT_SEARCH: defineAction({
      description: 'List the flights between two cities on a date, written YYYY-MM-DD. Prices are per person.',
      parameters: { origin: 'text', destination: 'text', date: 'text' },
      run({ origin, destination, date }) {
        if (!/^\d{4}-\d\d-\d\d$/.test(date)) throw new Error('Write the date as YYYY-MM-DD.');
        const query = `Flight Search (origin: ${origin}, destination: ${destination}, date: ${date})`;
        const rows = database.flights(origin, destination).filter((flight) => flight.date === date);
        return { set: { search_output: { query, rows } } };
      },
    }),
    ACCOMMODATION_SEARCH: inCity(
      'Accommodation Search',
      "List a city's lodging. Prices are per room and night.",
      database.lodgings,
    ),
    RESTAURANT_SEARCH: inCity(
      'Restaurant Search',
      "List a city's restaurants. Costs are per person.",
      database.restaurants,
    ),
    ATTRACTION_SEARCH: inCity('Attraction Search', "List a city's attractions.", database.attractions),
    CITY_SEARCH: defineAction({
      description: "List a state's cities.",
      parameters: { state: 'text' },
      run: ({ state }) => ({
        set: { search_output: { query: `City Search (state: ${state})`, rows: database.citiesIn(state) } },
      }),
    }),
    DISTANCE_MATRIX: defineAction({
      description: 'Give the time, distance and cost of self-driving from one city to another. A car seats five.',
      parameters: { origins: 'text', destinations: 'text' },
      run: ({ origins, destinations }) =>
        quote(
          `Distance Matrix (origins: ${origins}, destinations: ${destinations})`,
          'self-driving',
          origins,
          destinations,
        ),
    }),
    TAXI_QUOTE: defineAction({
      description: 'Give the time, distance and cost of a taxi from one city to another. A taxi seats four.',
      parameters: { origin: 'text', destination: 'text' },
      run: ({ origin, destination }) =>
        quote(`Taxi Quote (origin: ${origin}, destination: ${destination})`, 'taxi', origin, destination),
    }),
  };
}

/** Co-Gym's `{ query, output }`. Cells are not padded, since padding costs tokens. */
export function windowAsText({ query, rows }: SearchWindow): { query?: string; output?: string } {
  if (!rows) return {};
  if (rows.length === 0) return { query, output: 'Nothing was found.' };
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  return { query, output: lines.map((cells) => cells.join(' | ').replace(/\s+/g, ' ')).join('\n') };
}
