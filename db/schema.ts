import { type ColumnDefinitionBuilder, type CreateTableBuilder, type Expression, type Kysely, sql } from 'kysely';
import type { Engine } from './database.ts';

/** What a migration builds with: the parts of a table that the engines spell differently. */
export interface Schema {
  db: Kysely<unknown>;
  /** On SQLite, rows lie in key order unless they are large, when that would bloat the key's tree. */
  table(name: string, options?: { hasLargeRows: boolean }): CreateTableBuilder<string>;
  /** Sorted by code point. PostgreSQL refuses U+0000 in it, so free text is stored as JSON. */
  text: Expression<unknown>;
  /** Up to 2^53. Also for booleans, as 0 and 1. */
  integer: Expression<unknown>;
  bytes: Expression<unknown>;
}

export const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
export const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.primaryKey();

export function schemaOf(db: Kysely<unknown>, engine: Engine): Schema {
  if (engine === 'postgres') {
    const table: Schema['table'] = (name) => db.schema.createTable(name);
    return { db, table, text: sql`text collate "C"`, integer: sql`bigint`, bytes: sql`bytea` };
  }
  const table: Schema['table'] = (name, options) =>
    db.schema.createTable(name).modifyEnd(options?.hasLargeRows ? sql`strict` : sql`strict, without rowid`);
  return { db, table, text: sql`text`, integer: sql`integer`, bytes: sql`blob` };
}
