import { Kysely, type SqliteDatabase, SqliteDialect } from 'kysely';
import type { Database } from '../database.ts';
import { migrate } from '../migrate.ts';
import type { Tables } from '../tables/index.ts';
import { sqliteIdioms } from './sqlite-idioms.ts';

/** The platform's limit for one statement. */
const MOST_PARAMETERS = 100;

/** The slice of a SQLite Durable Object's storage that we use. */
export interface ObjectStorage {
  sql: { exec<Row>(text: string, ...parameters: unknown[]): Iterable<Row> & { toArray(): Row[] } };
  transaction<T>(work: () => Promise<T>): Promise<T>;
}

/** Migrated. The platform holds back every response until the writes before it are durable. */
export async function openDurableObject(storage: ObjectStorage): Promise<Database> {
  const sqlite = {
    prepare: (text: string) => ({
      reader: true,
      all: (parameters: unknown[]) => storage.sql.exec(text, ...parameters).toArray(),
    }),
  };
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: sqlite as unknown as SqliteDatabase }) });
  const database: Database = {
    ...sqliteIdioms(MOST_PARAMETERS),
    engine: 'sqlite',
    read: db,
    // The platform refuses BEGIN. Holding the one connection keeps other requests' reads out of the transaction.
    write: (_topic, work) => db.connection().execute((held) => storage.transaction(() => work(held))),
    // The platform keeps thirty days of history, and offers no way to drop it.
    scrub: async () => {},
    close: async () => {},
  };
  await storage.transaction(() => migrate(database));
  // Before migration 007, snapshots had a table on this engine alone.
  storage.sql.exec('drop table if exists snapshots');
  return database;
}
