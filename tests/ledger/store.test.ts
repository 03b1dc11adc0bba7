import Sqlite from 'better-sqlite3';
import { Kysely, SqliteDialect } from 'kysely';
import { expect, it } from 'vitest';
import { SqlLedgerStore } from '../../db/ledger-store.ts';
import { migrate } from '../../db/migrate.ts';

async function openStore() {
  const sqlite = new Sqlite(':memory:');
  const queries = [];
  const db = new Kysely({ dialect: new SqliteDialect({ database: sqlite }), log: ({ query }) => queries.push(query) });
  await migrate(db);
  const store = new SqlLedgerStore(db);
  await store.createBoard({ id: 'b', title: 'B', description: '', kind: 'real', visibility: 'public' }, 'first');
  return { sqlite, store, queries };
}

it('appends only at the head that the writer expects', async () => {
  const { store } = await openStore();
  const workers = [{ pseudonym: 'w-1', source: '', id: 'h' }];
  expect([
    await store.append('b', 0, ['early'], { workers }),
    await store.append('b', 2, ['late'], { workers }),
  ]).toEqual([false, false]);
  expect(await store.workersById('b', '', ['h'])).toEqual([]);
  expect(await store.append('b', 1, ['second', 'third'], { workers })).toBe(true);
  expect([await store.lines('b', 1, 9), await store.linesAt('b', [3, 1])]).toEqual([
    ['second', 'third'],
    ['first', 'third'],
  ]);
  expect(await store.workersById('b', '', ['h'])).toEqual(workers);
});

it('finds rows by a whole key, and never by scanning a board', async () => {
  const { sqlite, store, queries } = await openStore();
  queries.length = 0;
  await store.linesAt('b', [1]);
  await store.episodesById('b', '', ['e']);
  await store.episodesByNumber('b', [1]);
  await store.workersById('b', '', ['h']);
  await store.workersByPseudonym('b', ['w']);
  await store.tombstones('b', ['t']);
  const keys = queries.map(({ sql, parameters }) => {
    const plan = sqlite.prepare(`explain query plan ${sql}`).all(parameters);
    return /(\w+)=\?\)/.exec(plan.map(({ detail }) => detail).join())?.[1];
  });
  expect(keys).toEqual(['sequence', 'id', 'number', 'id', 'pseudonym', 'tombstone']);
});
