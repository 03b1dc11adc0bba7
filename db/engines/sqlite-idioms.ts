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

  async insertAll(db, table, items, rowOf) {
    if (items.length === 0) return;
    // Written out, since building a query costs more than running it. `or fail` leaves undoing to the transaction,
    // which spares each statement a journal of its own.
    const columns = Object.keys(rowOf(items[0], 0));
    const placeholders = `(${columns.map(() => '?')})`;
    const perStatement = Math.min(items.length, Math.floor(mostParameters / columns.length));
    const textFor = (count: number): string =>
      `insert or fail into ${table} (${columns}) values ${Array(count).fill(placeholders)}`;
    const full = textFor(perStatement);
    for (let start = 0; start < items.length; start += perStatement) {
      const count = Math.min(perStatement, items.length - start);
      const values: unknown[] = [];
      for (let index = start; index < start + count; index++) {
        const row = rowOf(items[index], index);
        for (const column in row) values.push(row[column]);
      }
      await db.executeQuery(CompiledQuery.raw(count === perStatement ? full : textFor(count), values));
    }
  },
});
