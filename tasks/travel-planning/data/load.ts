import { join } from 'node:path';
import type { LoadOptions } from '../../../src/gym/runtime/manifest.ts';
import { loadTravelCases, type TravelCase } from './cases.ts';
import type { TravelDatabase } from './database.ts';
import { loadTravelDatabase, WHERE_TO_GET_TABLES } from './load-database.ts';

export function loadTravelData({ cases, data, samples }: Pick<LoadOptions, 'cases' | 'data' | 'samples'>): {
  cases: TravelCase[];
  database: TravelDatabase;
} {
  if (cases && !data) throw new Error(`--cases needs --data, the folder of tables. ${WHERE_TO_GET_TABLES}`);
  if (data && !cases) throw new Error('--data needs --cases, since the sample cases fit only the sample tables.');
  return { cases: loadTravelCases(cases ?? join(samples, 'cases.csv')), database: loadTravelDatabase(data ?? samples) };
}
