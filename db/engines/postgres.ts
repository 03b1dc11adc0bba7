import { CompiledQuery, Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient, sql } from 'kysely';
import pg from 'pg';
import type { Database, Idioms, Key } from '../database.ts';
import { migrate } from '../migrate.ts';
import type { Tables } from '../tables/index.ts';
import { unavailable } from './failures.ts';

/** Opened and migrated. */
export async function openPostgres(url: string): Promise<Database> {
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool: connectionPool(url) }) });
  const database: Database = {
    ...postgresIdioms,
    engine: 'postgres',
    read: db,
    write: (topic, work) =>
      db
        .transaction()
        // So that `work` sees what was committed while it waited for the lock.
        .setIsolationLevel('read committed')
        .execute(async (transaction) => {
          // The second timeout frees the lock of a node that has frozen or been cut off.
          await sql`select set_config('lock_timeout', '10s', true), set_config('idle_in_transaction_session_timeout', '30s', true),
            pg_advisory_xact_lock(hashtextextended(${topic}, 0))`.execute(transaction);
          return work(transaction);
        }),
    // Deleted rows go when PostgreSQL vacuums and recycles its log, which a client cannot hasten.
    scrub: async () => {},
    close: () => db.destroy(),
  };
  await migrate(database).catch(async (error) => {
    await db.destroy();
    throw error;
  });
  return database;
}

const arrayType = (values: Key[]): string => (typeof values[0] === 'number' ? 'bigint[]' : 'text[]');

const postgresIdioms: Idioms = {
  // An empty list has no type to go by. An untyped null fits any column, and matches nothing.
  listOf: (values) =>
    values.length === 0 ? sql`(null)` : sql`(select unnest(${values}::${sql.raw(arrayType(values))}))`,

  async lookUp(db, query, key, values) {
    if (values.length === 0) return [];
    // The limit keeps the join a lookup. With the statistics of a new table, the planner would scan it for each value.
    const { sql: rows, parameters } = query.compile();
    const text = `select found.* from unnest($${parameters.length + 1}::${arrayType(values)}) as wanted (value)
      cross join lateral (select * from (${rows}) as candidates where "${key}" = wanted.value limit 1) as found`;
    return (await db.executeQuery(CompiledQuery.raw(text, [...parameters, values]))).rows as never;
  },

  async insertAll(db, table, rows) {
    if (rows.length === 0) return;
    const text = `insert into ${table} select * from json_populate_recordset(null::${table}, $1)`;
    await db.executeQuery(CompiledQuery.raw(text, [JSON.stringify(rows)]));
  },
};

function connectionPool(connectionString: string): PostgresPool {
  const types = new pg.TypeOverrides();
  // Counts and sums arrive as text otherwise. None of ours passes 2^53.
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  const pool = new pg.Pool({
    connectionString,
    types,
    application_name: 'collabskill',
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    query_timeout: 60_000,
  });
  // A lost connection fails its query, and the pool replaces it. Without a listener, these events would end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  return {
    connect: () => pool.connect().then(withClearErrors, (error) => Promise.reject(unavailable('unreachable', error))),
    end: () => pool.end(),
  };
}

/** Turns the failures that an operator can act on into refusals, and discards a connection that has had one. */
function withClearErrors(client: pg.PoolClient): PostgresPoolClient {
  let lost: Error | undefined;
  const query = async (text: string, parameters: unknown[]): Promise<pg.QueryResult> => {
    if (lost) throw lost;
    return client.query(text, parameters).catch((error) => {
      // By SQLSTATE. An error that has none did not come from the server.
      const state = error instanceof pg.DatabaseError ? (error.code as string) : '08000';
      if (state === '55P03') throw unavailable('locked', error);
      if (state === '53100') throw unavailable('full', error);
      if (!/^(08|57P|25P03|25006)/.test(state)) throw error;
      lost = unavailable('unreachable', error);
      throw lost;
    });
  };
  // Kysely's other form of `query` is for cursors, which we do not use.
  return { query, release: () => client.release(lost) } as unknown as PostgresPoolClient;
}
