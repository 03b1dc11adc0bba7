import { CompiledQuery, sql } from 'kysely';
import type { Idioms, Key } from '../database.ts';

/** Keeps within a Durable Object's 2 MB a parameter. */
const KEYS_PER_LOOKUP = 1_000;

const each = (values: Key[]): ReturnType<typeof sql> => sql`json_each(${JSON.stringify(values)})`;

/** `mostParameters` bounds each statement of a bulk insert. */
export const sqliteIdioms = (mostParameters: number): Idioms => ({
  listOf: (values) => sql`(select value from ${each(values)})`,

  async lookUp(db, query, key, values) {
    // A cross join makes SQLite look each value up. Given `in`, it would scan the board and not use a second index.
    const { sql: rows, parameters } = query.compile();
    const text = `select found.* from json_each(?) as wanted cross join (${rows}) as found where found."${key}" = wanted.value`;
    const found = [];
    for (let start = 0; start < values.length; start += KEYS_PER_LOOKUP) {
      const wanted = JSON.stringify(values.slice(start, start + KEYS_PER_LOOKUP));
      found.push(...(await db.executeQuery(CompiledQuery.raw(text, [wanted, ...parameters]))).rows);
    }
    return found as never;
  },

  async insertAll(db, table, rows) {
    if (rows.length === 0) return;
    // Raw SQL, since building a query of many rows with Kysely costs more than running it.
    const columns = Object.keys(rows[0]) as (keyof (typeof rows)[number])[];
    const placeholders = `(${columns.map(() => '?')})`;
    const perStatement = Math.floor(mostParameters / columns.length);
    for (let start = 0; start < rows.length; start += perStatement) {
      const chunk = rows.slice(start, start + perStatement);
      const values: unknown[] = [];
      for (const row of chunk) for (const column of columns) values.push(row[column]);
      // `or fail` leaves rolling back to the transaction, so that a statement needs no journal of its own.
      const text = `insert or fail into ${table} (${columns}) values ${chunk.map(() => placeholders)}`;
      await db.executeQuery(CompiledQuery.raw(text, values));
    }
  },
});
