import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { queryPostgres, startPostgres } from '../../../scripts/postgres-server.ts';
import { cli, serveForTest } from '../../support/cli.ts';
import { expectToOutliveFullDisk, smallDisk } from '../../support/full-disk.ts';
import { hasSandbox } from '../../support/prerequisites.ts';
import { episode, refusalOf, startService } from '../../support/service.ts';
import { newLocation } from '../../support/stores.ts';
import { expectRatings, PAPER, textbookFilter } from '../../support/textbook.ts';
import { expectNothingLost, writeLoad } from '../../support/write-load.ts';

it('nodes that start together on an empty database migrate once', async () => {
  const db = await newLocation();
  const nodes = await Promise.all(Array.from({ length: 6 }, () => startService({ db })));
  expect(await queryPostgres(db, 'select count(*) - count(distinct name) as repeats from kysely_migration')).toEqual([
    { repeats: '0' },
  ]);
  expect(await nodes[0].operator.keys()).toHaveLength(6);
  expect(await nodes[5].operator.boards()).toMatchObject([{ id: 'main', sequence: 1 }]);
});

it('what one node acknowledges, the next read on another shows', async () => {
  const one = await startService();
  const two = await startService({ db: one.db });
  for (let round = 1; round <= 30; round++) {
    const [writer, reader] = round % 3 ? [one, two] : [two, one];
    const stale = reader.visitor.leaderboard();
    await writer.board.post(episode('A', 'h', round));
    expect((await reader.visitor.leaderboard()).episodes).toBe(round);
    await stale;
  }
  await one.operator.revokeKey(two.key.split('_')[1]);
  expect((await refusalOf(two.operator.keys())).status).toBe(401);
});

it('two nodes under load end on the same hash and ranks, though a node and then the database are killed', async () => {
  const postgres = await startPostgres({ isDurable: true });
  onTestFinished(postgres.remove);
  let one = await serveForTest(postgres.url);
  const two = await serveForTest(postgres.url, { key: one.key });
  const load = writeLoad();
  load.add(() => one.board, 3, 0.9);
  load.add(() => two.board, 3, 0.9);
  await load.progress(30);

  await one.stop('SIGKILL');
  await load.progress(20);
  one = await serveForTest(postgres.url, { key: one.key });
  await load.progress(30);

  await postgres.crash();
  const status = async (path) => (await fetch(two.url + path)).status;
  expect([await status('/healthz'), await status('/healthz?ready=true')]).toEqual([200, 503]);
  expect((await refusalOf(two.board.leaderboard())).detail).toContain('The database cannot be reached');
  await postgres.start();
  await load.progress(40);
  expect(await status('/healthz?ready=true')).toBe(200);

  const batches = await load.finish();
  const stored = await expectNothingLost(one.board, batches);
  const { agents } = textbookFilter(stored);
  const [first, second] = await Promise.all([one, two].map(({ board }) => board.leaderboard(PAPER)));
  for (const leaderboard of [first, second]) expectRatings(leaderboard, agents, 1e-6);
  const summary = ({ hash, entries }) => [hash, entries.map(({ id, rank }) => [id, rank])];
  expect(summary(second)).toEqual(summary(first));
});

it.runIf(hasSandbox())(
  'a full disk refuses writes, keeps answering reads, and is forgotten once there is room',
  async () => {
    // Any folder would do, since only the server sees what is mounted over it.
    const folder = '/mnt';
    const { url, remove } = await startPostgres({ isDurable: false, within: smallDisk(folder) });
    onTestFinished(remove);
    await queryPostgres(url, `create tablespace small location '${folder}'`);
    await queryPostgres(url, 'alter database postgres set default_tablespace = small');
    await queryPostgres(url, 'create table filler as select generate_series(1, 50000)');
    const { board } = await serveForTest(url);
    await expectToOutliveFullDisk(board, () => queryPostgres(url, 'drop table filler'));
  },
);

it("a write gives up on another program's lock with a clear error", async () => {
  const { board, visitor, db } = await startService();
  const other = new pg.Client(db);
  await other.connect();
  await other.query('begin; lock table entries in exclusive mode');
  expect(await refusalOf(board.post(episode('A', 'h', 3)))).toMatchObject({
    status: 503,
    detail: expect.stringContaining('locked'),
  });
  expect((await visitor.leaderboard()).episodes).toBe(0);
  await other.end();
  expect((await board.post(episode('A', 'h', 3))).episodes[0].number).toBe(2);
});

it("the database's password is in no message and no log", async () => {
  const db = (await newLocation()).replace('postgres@', 'postgres:hunter2@');
  const { greeting, log, stop } = await serveForTest(`${db}?password=hunter2`);
  await stop();
  const failure = await cli(['boards', 'list', '--db', `${db}_missing`]);
  expect(failure).toMatchObject({ code: 1, stderr: expect.stringContaining('does not exist') });
  expect(greeting + log() + failure.stderr).not.toContain('hunter2');
});
