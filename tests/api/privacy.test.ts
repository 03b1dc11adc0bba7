import { readFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { throughEdgeCache } from '../../src/platform/cloudflare/edge-cache.ts';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';
import { runSql, store } from '../support/stores.ts';

const secretly = (name, agent, score) => ({
  id: `SECRET-episode-${name}`,
  agent,
  worker: `SECRET-worker-${name}`,
  task: 't',
  score,
  completedAt: '2026-03-01T10:47:13Z',
  metadata: { email: `SECRET-${name}@example.org` },
});

const PUBLIC_READS = [
  '/leaderboard?include=confidence,robustness,transparency,coverage&pairs=true',
  '/leaderboard?of=workers',
  '/leaderboard?of=workers&model=calibrated',
  '/leaderboard?of=workers&search=SECRET',
  '/episodes',
  '/episodes/2',
  '/agents/A',
  '/agents/A/history',
  '/agents/A/badge.svg',
  '/compare?a=A&b=B',
  '/episodes.csv?status=all',
  '/ledger.jsonl',
  '/feed.atom',
];

it('posted ids, metadata and exact times reach neither the public, nor another vendor, nor the log', async () => {
  const { board, call, key, addVendor, logged = [] } = await startService();
  await board.post([secretly('one', 'A', 50), secretly('two', 'B', 60)]);
  const vendor = await addVendor('Acme', ['V']);
  await vendor.board.post(secretly('three', 'V', 70));
  const rival = await addVendor('Rival');
  await board.findWorker('SECRET-worker-one');

  for (const path of PUBLIC_READS) {
    // The operator reads first, so that a cache would have something to leak.
    await call('GET', MAIN + path, { key });
    for (const reader of [undefined, rival.key]) {
      const { status, text } = await call('GET', MAIN + path, { key: reader });
      expect([path, status, /SECRET|10:47/.test(text)]).toEqual([path, 200, false]);
    }
  }
  expect(JSON.stringify(logged)).not.toContain('SECRET');

  const postedIds = async (client) => (await client.episodes()).episodes.map(({ posted }) => posted?.id);
  expect(await postedIds(vendor.board)).toEqual([undefined, undefined, 'SECRET-episode-three']);
  expect((await board.episode(2)).posted).toEqual({
    id: 'SECRET-episode-one',
    worker: 'SECRET-worker-one',
    completedAt: '2026-03-01T10:47:13.000Z',
    metadata: { email: 'SECRET-one@example.org' },
  });
});

it('a worker has another pseudonym on each board', async () => {
  const { operator } = await startService();
  await operator.createBoard({ id: 'other' });
  const pseudonyms = ['main', 'other'].map(async (id) => {
    await operator.board(id).post(episode('A', 'h', 1));
    return (await operator.board(id).findWorker('h')).pseudonym;
  });
  expect(new Set(await Promise.all(pseudonyms)).size).toBe(2);
});

it('erasing a worker keeps the scores, and is not undone by a retry', async () => {
  const { board, db } = await startService();
  const [gone, kept] = [secretly('gone', 'A', 50), secretly('kept', 'A', 60)];
  await board.post([gone, kept]);
  const before = await board.leaderboard({ of: 'workers' });
  const { pseudonym } = await board.findWorker(gone.worker);

  const { sequence } = await board.eraseWorker(pseudonym);
  expect(await board.eraseWorker(pseudonym)).toEqual({ sequence });
  expect((await board.post([gone, kept])).episodes).toMatchObject([
    { status: 'duplicate', number: null },
    { status: 'duplicate', number: 3 },
  ]);

  expect(await runSql(db, 'select id from private_workers union all select id from private_episodes')).toEqual([
    { id: kept.worker },
    { id: kept.id },
  ]);
  expect((await refusalOf(board.findWorker(gone.worker))).status).toBe(404);
  expect(await board.episode(2)).toSatisfy(({ posted, score }) => posted === undefined && score === 50);
  expect((await board.leaderboard({ of: 'workers' })).entries).toEqual(before.entries);
});

// The other stores decide for themselves when old copies go.
it.runIf(store === 'sqlite')('erasing a worker removes their identity from the disk', async () => {
  const { board, db } = await startService();
  await board.post([secretly('gone', 'A', 50), secretly('kept', 'A', 60)]);
  const { pseudonym } = await board.findWorker('SECRET-worker-gone');

  // A backup under way holds on to the old pages.
  const backup = new Sqlite(db).exec('begin; select count(*) from entries');
  setTimeout(() => backup.exec('commit'), 100);
  await board.eraseWorker(pseudonym);
  expect(backup.inTransaction).toBe(false);
  backup.close();

  const disk = readFileSync(db, 'latin1') + readFileSync(`${db}-wal`, 'latin1');
  expect([/SECRET-(worker-|episode-)?gone/.test(disk), disk.includes('SECRET-worker-kept')]).toEqual([false, true]);
});

it("a board that is made private is gone from Cloudflare's edge cache at once", async () => {
  const { board, app } = await startService();
  const stored = new Map();
  const cache = {
    match: async ({ url }) => stored.get(url)?.clone(),
    put: async (url, response) => void stored.set(url, response),
  };
  const edge = { cache, seconds: 3_600, invocation: { waitUntil() {} } };
  const ask = ({ url }) => app.request(url.replace('http://localhost', ''));
  const read = (path) => throughEdgeCache(new Request(`http://localhost${MAIN}${path}`), ask, edge);
  const statuses = () =>
    Promise.all(['/episodes', '/agents/A', '/feed.atom'].map(async (path) => (await read(path)).status));

  await board.post(episode('A', 'h', 1));
  expect(await statuses()).toEqual([200, 200, 200]);
  await board.post(episode('A', 'h', 2));
  expect((await (await read('/episodes')).json()).episodes).toHaveLength(1);

  await board.update({ visibility: 'private' });
  expect(await statuses()).toEqual([404, 404, 404]);
});
