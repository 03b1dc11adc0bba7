import { CompiledQuery } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { SqlLedgerStore } from '../../db/ledger-store.ts';
import { openDatabase } from '../../db/open.ts';
import { wired } from '../support/connection.ts';
import { store as engine, newLocation } from '../support/stores.ts';

async function openStore(location) {
  const database = await openDatabase(location ?? (await newLocation()));
  onTestFinished(database.close);
  const store = new SqlLedgerStore(database);
  await store.createBoard({ id: 'b', title: 'B', description: '', kind: 'real', visibility: 'public' }, 'first');
  return { database, store };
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

it('lets exactly one of many rivals append at a head', async () => {
  const location = await newLocation();
  const stores = [(await openStore(location)).store, (await openStore(location)).store];
  const won = await Promise.all(
    Array.from({ length: 12 }, (_, rival) => stores[rival % 2].append('b', 1, [`by ${rival}`], {})),
  );
  expect(await stores[0].lines('b', 1, 99)).toEqual(won.flatMap((hasWon, rival) => (hasWon ? `by ${rival}` : [])));
  expect(won.filter(Boolean)).toHaveLength(1);
});

it('gives back the very text that it was given', async () => {
  const { store } = await openStore();
  const texts = ['NULL', '{a,b}', 'quote " and \\ and \'', '\\u0000', ' é😀\u2028 ', '007', '1e3', '$1 ?'];
  await store.append('b', 1, texts, { workers: texts.map((id, at) => ({ id, source: '', pseudonym: `w-${at}` })) });
  expect(await store.lines('b', 1, 99)).toEqual(texts);
  expect((await store.workersById('b', '', [...texts, '7'])).map(({ id }) => id).sort()).toEqual(texts.toSorted());
});

it('finds rows by a whole key, and never by scanning a board', async () => {
  const { database, store } = await openStore();
  const many = Array.from({ length: 3_000 }, (_, index) => index + 1);
  await store.append('b', 1, many.map(String), {
    workers: many.map((n) => ({ pseudonym: `w${n}`, source: '', id: `h${n}` })),
    episodes: many.map((number) => ({
      number,
      source: '',
      id: `e${number}`,
      digest: '',
      completedAt: null,
      metadata: null,
    })),
  });
  const sent = [];
  const reader = new SqlLedgerStore({ ...database, read: wired(database.read, (query) => sent.push(query)) });
  await reader.linesAt('b', [1]);
  await reader.episodesById('b', '', ['e']);
  await reader.episodesByNumber('b', [1]);
  await reader.workersById('b', '', ['h']);
  await reader.workersByPseudonym('b', ['w']);

  const [explain, keyInPlan] =
    engine === 'sqlite' ? ['explain query plan', /(\w+)=\?\)/] : ['explain', /Index Cond.*\((\w+) = wanted/];
  const keys = [];
  for (const { sql, parameters } of sent) {
    const { rows } = await database.read.executeQuery(CompiledQuery.raw(`${explain} ${sql}`, parameters));
    keys.push(keyInPlan.exec(rows.flatMap(Object.values).join('\n'))?.[1]);
  }
  expect(keys).toEqual(['sequence', 'id', 'number', 'id', 'pseudonym']);
});
