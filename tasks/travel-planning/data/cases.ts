import JSON5 from 'json5';
import { z } from 'zod';
import { BadCell } from '../../../src/files/cells.ts';
import { readCsvRecords } from '../../../src/files/csv-file.ts';
import { type CsvRecord, filled } from '../../../src/files/csv-records.ts';

export const HOUSE_RULES = ['smoking', 'parties', 'children under 10', 'visitors', 'pets'] as const;
const ROOM_TYPES = ['entire room', 'private room', 'shared room', 'not shared room'] as const;

/** What a plan must respect beyond its route. */
export interface Needs {
  people: number;
  budget: number;
  cityCount: number;
  houseRule?: (typeof HOUSE_RULES)[number];
  roomType?: (typeof ROOM_TYPES)[number];
  cuisines?: string[];
  transport?: 'no flight' | 'no self-driving';
}

export interface TravelCase extends Needs {
  /** The row of the cases file, from 0. */
  index: number;
  origin: string;
  /** A city for a 3-day trip, and otherwise a state. */
  destination: string;
  days: number;
  firstDate: string;
  /** The request in full. It identifies the case, and no member sees it. */
  fullQuery: string;
  /** The needs, in the traveller's words. */
  preferences: string[];
}

const COLUMNS = [
  'org',
  'dest',
  'days',
  'visiting_city_number',
  'date',
  'people_number',
  'local_constraint',
  'budget',
] as const;
const OPTIONAL = ['query', 'preferences'] as const;
type Column = (typeof COLUMNS)[number] | (typeof OPTIONAL)[number];

const lowerCase = z.string().toLowerCase();

const constraints = z.strictObject({
  'house rule': lowerCase.pipe(z.enum(HOUSE_RULES)).nullish(),
  cuisine: z.array(z.string()).nullish(),
  'room type': lowerCase.pipe(z.enum(ROOM_TYPES)).nullish(),
  transportation: lowerCase.pipe(z.enum(['no flight', 'no self-driving'])).nullish(),
});

/** A string that is never closed matches too, or the search would begin again at each quote within it. */
const STRING_OR_NONE = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|None/g;

/** Apart from `None`, these Python literals are JSON5. */
function pythonLiteral<Value>(schema: z.ZodType<Value>): (text: string) => Value {
  return (text) => {
    try {
      return schema.parse(JSON5.parse(text.replace(STRING_OR_NONE, (token) => (token === 'None' ? 'null' : token))));
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw new BadCell('is not a Python or JSON literal');
      const [{ path, message }] = error.issues;
      throw new BadCell(`is wrong${path.length > 0 ? ` at ${path.join('.')}` : ''}: ${message}`);
    }
  };
}

function positive(record: CsvRecord<Column>, column: Column, most: number): number {
  const value = record.number(column);
  return record.read(column, () => {
    if (Number.isInteger(value) && value >= 1 && value <= most) return value;
    throw new BadCell(`must be a whole number from 1 to ${most}`);
  });
}

export function loadTravelCases(path: string): TravelCase[] {
  const whereToGet =
    'The cases are datasets/TravelPlanner/validation_with_hidden_profile.csv in https://github.com/SALT-NLP/collaborative-gym.';
  let index = 0;
  return readCsvRecords<Column, TravelCase>(path, { columns: COLUMNS, optional: OPTIONAL, whereToGet }, (record) => {
    const wanted = record.read('local_constraint', pythonLiteral(constraints));
    return {
      index: index++,
      origin: record.read('org', filled),
      destination: record.read('dest', filled),
      days: positive(record, 'days', 60),
      cityCount: positive(record, 'visiting_city_number', 30),
      firstDate: record.read('date', pythonLiteral(z.array(z.iso.date()).min(1)))[0],
      people: positive(record, 'people_number', 1000),
      budget: record.number('budget', 'whole'),
      houseRule: wanted['house rule'] ?? undefined,
      roomType: wanted['room type'] ?? undefined,
      cuisines: wanted.cuisine?.length ? wanted.cuisine : undefined,
      transport: wanted.transportation ?? undefined,
      fullQuery: record.text('query'),
      preferences: record.text('preferences') ? record.read('preferences', pythonLiteral(z.array(z.string()))) : [],
    };
  });
}
