import type { Compilable, Kysely, RawBuilder } from 'kysely';
import type { Tables } from './tables/index.ts';

export type Engine = 'sqlite' | 'postgres';
export type Queries = Kysely<Tables>;
export type Key = string | number;

/** The SQL that the engines spell differently. Stores write the rest so that every engine accepts it. */
export interface Idioms {
  /** For `in`. It is one parameter, so one prepared statement serves every length. */
  listOf<T extends Key>(values: T[]): RawBuilder<T>;
  /** The rows of `query` whose `key` is among `values`, each found by a unique index whatever the planner believes. */
  lookUp<Row>(db: Queries, query: Compilable<Row>, key: keyof Row & string, values: Key[]): Promise<Row[]>;
  /** Inserts any number of rows of text and numbers, all with the same columns. */
  insertAll<Table extends keyof Tables>(db: Queries, table: Table, rows: Tables[Table][]): Promise<void>;
}

export interface Database extends Idioms {
  readonly engine: Engine;
  /** For reads. Never use it inside `write`, where SQLite's one connection is taken. */
  readonly read: Queries;
  /**
   * One durable transaction. Those with the same `topic` run one at a time, across all processes, so what
   * `work` reads about its topic stays true until it commits. It may be run again, so it must only query.
   */
  write<T>(topic: string, work: (db: Queries) => Promise<T>): Promise<T>;
  /** Removes the copies of deleted rows that the engine keeps on disk, where it offers a way to. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}
