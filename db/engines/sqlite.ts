import { writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  Kysely,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDriver,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type SqliteStatement,
  sql,
} from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Database } from '../database.ts';
import { migrate } from '../migrate.ts';
import type { Tables } from '../tables/index.ts';
import { Busy, retryWhileBusy, unavailable } from './failures.ts';
import { sqliteIdioms } from './sqlite-idioms.ts';

/** Large enough to make a statement's overhead negligible, and small enough to cache the prepared statement. */
const MOST_PARAMETERS = 1_000;

/** Opened and migrated. */
export async function openSqlite(path: string): Promise<Database> {
  if (path !== ':memory:') createPrivately(path);
  const sqlite = new Sqlite(path, { timeout: 10_000 });
  // When two processes switch a new file at once, SQLite fails one of them without waiting.
  await retryWhileBusy(async () => sqlite.pragma('journal_mode = WAL'));
  // A reopened WAL database falls back to NORMAL, which can lose acknowledged commits on power failure.
  sqlite.pragma('synchronous = FULL');
  // Ten times the default. Commits keep rewriting the same index pages, which a checkpoint then copies once.
  sqlite.pragma('wal_autocheckpoint = 10000');
  // 64 MB, four times the driver's default, so that a large batch does not spill index pages to the log and read them back.
  sqlite.pragma('cache_size = -65536');
  // So that an erased identity is overwritten, not merely unlinked.
  sqlite.pragma('secure_delete = ON');

  const dialect: Dialect = {
    createDriver: () => new WriteLockingDriver({ database: withStatementCache(sqlite) }),
    createAdapter: () => new TransactionalAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
  const db = new Kysely<Tables>({ dialect });
  await migrate({ read: db, engine: 'sqlite' }).catch((error) => {
    sqlite.close();
    throw error;
  });
  // From here on there are requests to answer, so the stores wait for locks themselves.
  sqlite.pragma('busy_timeout = 0');
  return {
    ...sqliteIdioms(MOST_PARAMETERS),
    engine: 'sqlite',
    read: db,
    write: (_topic, work) => retryWhileBusy(() => db.transaction().execute(work)).catch(explain),
    scrub: () => emptyLog(db),
    close: () => db.destroy(),
  };
}

/** SQLite would let everyone read a new file. It gives the `-wal` and `-shm` files the mode of this one. */
function createPrivately(path: string): void {
  try {
    // An existing file is not opened, since closing it would drop the locks that this process holds on it.
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

function explain(error: { code?: string }): never {
  if (error.code === 'SQLITE_FULL') throw unavailable('full', error);
  throw /^SQLITE_(IOERR|READONLY)/.test(error.code ?? '') ? unavailable('unwritable', error) : error;
}

/** Until it is emptied, the write-ahead log keeps old copies of deleted rows. */
function emptyLog(db: Kysely<Tables>): Promise<void> {
  return retryWhileBusy(async () => {
    const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(db);
    if (rows[0].busy) throw new Busy();
  }, 'The identity is deleted, but old copies stay on disk while another program reads the database. Erase its pseudonym again later.');
}

function withStatementCache(sqlite: Sqlite.Database): SqliteDatabase {
  const statements = new LRUCache<string, SqliteStatement>({
    max: 256,
    memoMethod: (text) => spreading(sqlite.prepare(text)),
  });
  return {
    prepare: (text) => statements.memo(text),
    close: () => sqlite.close(),
    get inTransaction() {
      return sqlite.inTransaction;
    },
  };
}

/** The driver binds arguments much faster than it reads them out of an array. */
const spreading = (statement: Sqlite.Statement): SqliteStatement => ({
  reader: statement.reader,
  all: (parameters) => statement.all(...parameters),
  run: (parameters) => statement.run(...parameters),
  iterate: (parameters) => statement.iterate(...parameters),
});

/** Takes the write lock up front. A transaction that reads first would fail, not wait, beside another process. */
class WriteLockingDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

/** Runs migrations in a transaction, so that processes which start together migrate once. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}
