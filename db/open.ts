import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '../src/core/errors.ts';
import type { Database } from './database.ts';
import { engineOf, withoutSecrets } from './location.ts';

/** Opened and migrated. Only the driver that is needed is loaded. */
export async function openDatabase(location: string): Promise<Database> {
  try {
    if (engineOf(location) === 'postgres') return await (await import('./engines/postgres.ts')).openPostgres(location);
    mkdirSync(dirname(location), { recursive: true });
    return await (await import('./engines/sqlite.ts')).openSqlite(location);
  } catch (error) {
    const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new Refusal('unavailable', `Cannot open the database ${withoutSecrets(location)}: ${message || code}`);
  }
}
