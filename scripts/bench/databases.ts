import { join } from 'node:path';
import type { Engine } from '../../db/database.ts';
import { postgresPrograms, startPostgres } from '../postgres-server.ts';
import { Unavailable, withScratch } from './harness.ts';

export const ENGINE_NAMES: Record<Engine, string> = { sqlite: 'SQLite', postgres: 'PostgreSQL' };

/** An empty database, durable as in production, for as long as `use` takes. */
export async function withDatabase<T>(engine: Engine, use: (location: string) => Promise<T>): Promise<T> {
  if (engine === 'postgres') {
    if (!postgresPrograms()) throw new Unavailable('install PostgreSQL');
    const { url, remove } = await startPostgres({ isDurable: true });
    return use(url).finally(remove);
  }
  return withScratch((folder) => use(join(folder, 'bench.db')));
}
