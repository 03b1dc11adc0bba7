import { existsSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { BadCell } from '../../../src/files/cells.ts';
import { readCsvRecords } from '../../../src/files/csv-file.ts';
import type { CsvRecord } from '../../../src/files/csv-records.ts';
import { readTextFile } from '../../../src/files/text-file.ts';
import { indexTables, type TravelDatabase } from './database.ts';
import type { Attraction, City, Flight, Lodging, Restaurant, Road } from './rows.ts';

const FILES = {
  flights: 'flights/clean_Flights_2022.csv',
  lodgings: 'accommodations/clean_accommodations_2022.csv',
  restaurants: 'restaurants/clean_restaurant_2022.csv',
  attractions: 'attractions/attractions.csv',
  roads: 'googleDistanceMatrix/distance.csv',
  cities: 'background/citySet_with_states.txt',
};

export const WHERE_TO_GET_TABLES =
  'The README of https://github.com/OSU-NLP-Group/TravelPlanner links to the database.';

/** `folder` is TravelPlanner's `database`, or holds it. */
export function loadTravelDatabase(folder: string): TravelDatabase {
  const root = existsSync(join(folder, 'database')) ? join(folder, 'database') : folder;
  const missing = Object.values(FILES).filter((file) => !existsSync(join(root, file)));
  if (missing.length > 0) throw new Error(`${root} lacks ${missing.join(', ')}. ${WHERE_TO_GET_TABLES}`);
  const cities = readCities(join(root, FILES.cities));
  const database = indexTables({
    lodgings: readLodgings(join(root, FILES.lodgings)),
    restaurants: readRestaurants(join(root, FILES.restaurants)),
    attractions: readAttractions(join(root, FILES.attractions)),
    roads: readRoads(join(root, FILES.roads)),
    cities,
    flights: readFlights(join(root, FILES.flights)),
  });
  if (!cities.some(({ name }) => database.lodgings(name).length > 0))
    throw new Error(`No city in the first column of ${join(root, FILES.cities)} has any lodging.`);
  return database;
}

/** TravelPlanner drops a row that has any empty cell, so such a place does not exist. */
function completeRows<const Column extends string, Row>(
  path: string,
  columns: readonly Column[],
  convert: (record: CsvRecord<Column>) => Row,
): Row[] {
  return readCsvRecords(path, { columns }, (record) =>
    columns.every((column) => !/^(N\/A|NA|NaN|nan|null)?$/.test(record.text(column))) ? convert(record) : undefined,
  );
}

function isoDate(text: string): string {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) throw new BadCell('must be a date such as 2022-03-16');
  return text;
}

function readFlights(path: string): Flight[] {
  // One copy of each recurring text lets the four million rows of the full table fit in memory.
  const copies = new Map<string, string>();
  const once = (text: string): string => copies.get(text) ?? (copies.set(text, text).get(text) as string);
  const columns = [
    'Flight Number',
    'Price',
    'DepTime',
    'ArrTime',
    'ActualElapsedTime',
    'FlightDate',
    'OriginCityName',
    'DestCityName',
    'Distance',
  ] as const;
  return completeRows(path, columns, ({ text, number, read }) => ({
    number: text('Flight Number'),
    price: number('Price'),
    departs: once(text('DepTime')),
    arrives: once(text('ArrTime')),
    duration: once(text('ActualElapsedTime')),
    date: once(read('FlightDate', isoDate)),
    origin: once(text('OriginCityName')),
    destination: once(text('DestCityName')),
    distance: once(text('Distance')),
  }));
}

const readLodgings = (path: string): Lodging[] =>
  completeRows(
    path,
    ['NAME', 'price', 'room type', 'house_rules', 'minimum nights', 'maximum occupancy', 'review rate number', 'city'],
    ({ text, number }) => ({
      name: text('NAME'),
      price: number('price'),
      roomType: text('room type'),
      houseRules: text('house_rules'),
      minimumNights: number('minimum nights'),
      maximumOccupancy: number('maximum occupancy'),
      rating: number('review rate number'),
      city: text('city'),
    }),
  );

const readRestaurants = (path: string): Restaurant[] =>
  completeRows(path, ['Name', 'Average Cost', 'Cuisines', 'Aggregate Rating', 'City'], ({ text, number }) => ({
    name: text('Name'),
    averageCost: number('Average Cost'),
    cuisines: text('Cuisines'),
    rating: number('Aggregate Rating'),
    city: text('City'),
  }));

const readAttractions = (path: string): Attraction[] =>
  completeRows(path, ['Name', 'Latitude', 'Longitude', 'Address', 'Phone', 'Website', 'City'], ({ text }) => ({
    name: text('Name'),
    latitude: text('Latitude'),
    longitude: text('Longitude'),
    address: text('Address'),
    phone: text('Phone'),
    website: text('Website'),
    city: text('City'),
  }));

function kilometres(text: string): number {
  const [, amount, unit] = /^(\d{1,3}(?:,\d{3})*(?:\.\d+)?|\d+(?:\.\d+)?)\s*(km|m)$/i.exec(text) ?? [];
  if (!amount) throw new BadCell('must be a distance such as 1,144 km');
  return Number(amount.replaceAll(',', '')) / (unit.length === 1 ? 1000 : 1);
}

const readRoads = (path: string): Road[] =>
  readCsvRecords(path, { columns: ['origin', 'destination', 'duration', 'distance'] }, ({ text, read }) => ({
    origin: text('origin'),
    destination: text('destination'),
    duration: text('duration'),
    km: /^$|day/i.test(text('duration')) || text('distance') === '' ? null : read('distance', kilometres),
  }));

function readCities(path: string): City[] {
  const { data } = Papa.parse<string[]>(readTextFile(path), { delimiter: '\t' });
  return data.flatMap((cells, at) => {
    const [name, state] = cells.map((cell) => cell.trim());
    if (name && state) return { name, state };
    if (name || state) throw new Error(`${path}: Line ${at + 1} must be a city, a tab and a state.`);
    return [];
  });
}
