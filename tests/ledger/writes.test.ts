import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { verifyLedger } from '../../src/board/ledger/verify.ts';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';
import { runSql, store } from '../support/stores.ts';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const entriesOf = async (board) => (await (await board.exportLedger()).text()).trimEnd().split('\n');

describe('posting', () => {
  it('records nothing of a batch with one bad episode, and names each fault', async () => {
    const { board } = await startService();
    const batch = [episode('A', 'h', 3), episode('A', undefined, 3), episode('A', 'h', 3, { sector: '99', scor: 1 })];
    expect((await refusalOf(board.post(batch))).errors.map(({ index, field }) => `${index} ${field}`)).toEqual([
      '1 worker',
      '2 sector',
      '2 scor',
    ]);

    await board.post(batch[0]);
    expect((await refusalOf(board.post([episode('New', 'x', 1), { ...batch[0], score: 4 }]))).status).toBe(409);
    expect(await board.leaderboard()).toMatchObject({ sequence: 2, episodes: 1, unranked: [] });
    expect((await refusalOf(board.findWorker('x'))).status).toBe(404);
  });

  it('treats an id repeated within a batch as a retry', async () => {
    const { board } = await startService();
    const twice = episode('A', 'h', 3);
    expect((await board.post([twice, twice])).episodes.map(({ number, status }) => [number, status])).toEqual([
      [2, 'counted'],
      [2, 'duplicate'],
    ]);
    const clash = episode('A', 'h', 3);
    expect((await refusalOf(board.post([clash, { ...clash, score: 4 }]))).status).toBe(409);
  });

  it('takes another spelling of the same episode as a retry', async () => {
    const { board } = await startService();
    const first = episode('A', 'h', 3, {
      occupation: '13-2011',
      sector: '32',
      metadata: { a: 1, b: { c: 2, d: 3 } },
      effort: {},
    });
    await board.post(first);
    const again = {
      ...first,
      occupation: '13-2011.00',
      sector: '31-33',
      metadata: { b: { d: 3, c: 2 }, a: 1 },
      effort: null,
      task: null,
    };
    expect((await board.post(again)).episodes[0].status).toBe('duplicate');
    expect((await refusalOf(board.post({ ...first, metadata: { a: 2 } }))).status).toBe(409);
  });

  // An object takes one request at a time.
  it.skipIf(store === 'cloudflare')('lets posts that share a commit succeed and fail on their own', async () => {
    const { board, call, key } = await startService();
    const taken = episode('A', 'h', 3);
    await board.post(taken);
    const bodies = [
      episode('B', 'h', 1),
      [episode('c', 'h', 1), { ...taken, score: 9 }],
      episode('C', 'i', 2),
      episode('b', 'i', 2),
    ];
    const answers = await Promise.all(bodies.map((body) => call('POST', `${MAIN}/episodes`, { key, body })));
    expect(answers.map(({ status }) => status)).toEqual([201, 409, 201, 409]);
    expect([answers[0].json.sequence, answers[2].json.sequence]).toEqual([4, 4]);
  });

  it.skipIf(store === 'cloudflare')('leaves nothing of a refused post for the next in its commit', async () => {
    const { board, call, key } = await startService();
    const [taken, fresh] = [episode('A', 'h', 3), episode('A', 'new', 1)];
    await board.post(taken);
    const bodies = [[fresh, episode('A', 'gone', 1), { ...taken, score: 9 }], { ...fresh, score: 2 }];
    const [refused, recorded] = await Promise.all(
      bodies.map((body) => call('POST', `${MAIN}/episodes`, { key, body })),
    );
    expect([refused.status, recorded.json]).toEqual([
      409,
      { sequence: 3, episodes: [{ id: fresh.id, number: 3, status: 'counted' }] },
    ]);
    expect(await board.episode(3)).toMatchObject({ score: 2, worker: (await board.findWorker('new')).pseudonym });
    expect((await refusalOf(board.findWorker('gone'))).status).toBe(404);
  });

  it('writes nothing in a dry run', async () => {
    const { board, call, key } = await startService();
    const { status, json } = await call('POST', `${MAIN}/episodes?dryRun=true`, { key, body: episode('A', 'h', 3) });
    expect([status, json.episodes[0].status]).toEqual([200, 'counted']);
    for (const slip of ['dryrun=true', 'dryRun', 'dryRun=', 'dryRun=1']) {
      expect((await call('POST', `${MAIN}/episodes?${slip}`, { key, body: episode('A', 'h', 3) })).status).toBe(422);
    }
    expect((await board.leaderboard()).sequence).toBe(1);
  });

  it('keeps the ids and workers of each source apart', async () => {
    const { board, visitor, addVendor } = await startService();
    const vendor = await addVendor('Acme', ['V']);
    await board.post({ id: 'same', agent: 'A', worker: 'h', score: 1 });
    expect((await vendor.board.post({ id: 'same', agent: 'V', worker: 'h', score: 2 })).episodes[0].status).toBe(
      'pending',
    );
    const postedAs = async (client) => (await client.episodes({ id: 'same' })).episodes.map(({ agent }) => agent);
    expect([await postedAs(board), await postedAs(vendor.board)]).toEqual([['A', 'V'], ['V']]);
    expect((await refusalOf(postedAs(visitor))).status).toBe(401);
    expect((await board.findWorker('h')).pseudonym).not.toBe((await board.findWorker('h', 'Acme')).pseudonym);
  });

  it('rolls back whole when the last write of a batch fails, and goes on afterwards', async () => {
    const { board, db } = await startService();
    await runSql(db, 'create unique index on_fire on private_episodes (completed_at)');
    const batch = [1, 2].map((score) => episode('A', 'h', score, { completedAt: '2026-03-01' }));
    expect(await refusalOf(board.post(batch))).toMatchObject({
      status: 500,
      detail: 'The service failed. Its log has the cause.',
    });
    expect((await board.leaderboard()).sequence).toBe(1);
    expect(await runSql(db, 'select id from private_workers')).toEqual([]);

    await runSql(db, 'drop index on_fire');
    expect((await board.post(batch)).episodes.map(({ number }) => number)).toEqual([2, 3]);
  });

  it('does not write on when the database has lost entries, as after a restore', async () => {
    const { board, db } = await startService();
    await board.post(episode('A', 'h', 1));
    await runSql(db, 'delete from entries where sequence = 2');
    expect(await refusalOf(board.post(episode('A', 'h', 2)))).toMatchObject({
      status: 503,
      detail: expect.stringContaining('Restart the node'),
    });
  });

  it('keeps two services on one database level, whoever writes', async () => {
    const one = await startService();
    const two = await startService({ db: one.db });
    const episodes = Array.from({ length: 40 }, (_, index) => episode(`a${index % 3}`, `w${index % 5}`, index));
    await Promise.all(
      [one, two].map(async ({ board }, side) => {
        for (const next of side ? episodes.toReversed() : episodes) await board.post(next);
      }),
    );
    const [first, second] = await Promise.all([one, two].map(({ visitor }) => visitor.leaderboard({ of: 'workers' })));
    expect(first).toMatchObject({ episodes: 40, sequence: 41, total: 5 });
    expect(second).toEqual(first);
  });

  it('reviews in bulk, all or nothing', async () => {
    const { board, addVendor } = await startService();
    await (await addVendor('Acme', ['V'])).board.post([1, 2, 3].map((score) => episode('V', 'h', score)));
    await board.reject(5, 'No log');
    expect((await refusalOf(board.review({ action: 'accept', episodes: [3, 4, 5] }))).detail).toContain(
      'episode 5: it is rejected',
    );
    expect((await refusalOf(board.review({ action: 'accept', episodes: [3, 2] }))).status).toBe(404);
    expect((await board.leaderboard()).episodes).toBe(0);
    expect((await board.review({ action: 'accept', episodes: [3, 4, 4] })).changed).toBe(2);
    expect((await board.review({ action: 'accept', episodes: [3] })).changed).toBe(0);
    expect(await board.leaderboard()).toMatchObject({ episodes: 2, sequence: 8 });
  });
});

describe('the stored format', () => {
  it('is a chain of JSON lines, each with the SHA-256 of the one before and a time that never steps back', async () => {
    const { board, clock } = await startService();
    clock.time += 5_000;
    await board.post(
      episode('A', 'h', 81.5, {
        task: 't',
        occupation: '13-2011.00',
        sector: '52',
        completedAt: '2026-03-01T10:00:00Z',
        effort: { rounds: 3 },
      }),
    );
    clock.time -= 60_000;
    await board.void(2, 'Why');

    const lines = await entriesOf(board);
    const { pseudonym } = await board.findWorker('h');
    expect(lines).toEqual([
      '{"v":1,"sequence":1,"recordedAt":"2026-06-01T00:00:00.000Z","previous":null,"type":"board","board":"main","kind":"real","parameters":{"mu0":0,"sigma0":1,"beta":1,"k":3},"model":"calibrated","assignment":"chosen"}',
      `{"v":1,"sequence":2,"recordedAt":"2026-06-01T00:00:05.000Z","previous":"${sha256(lines[0])}","type":"episode","agent":"A","worker":"${pseudonym}","task":"t","score":81.5,"occupation":"13-2011.00","sector":"52","date":"2026-03-01","effort":{"rounds":3}}`,
      `{"v":1,"sequence":3,"recordedAt":"2026-06-01T00:00:05.000Z","previous":"${sha256(lines[1])}","type":"void","episode":2,"reason":"Why"}`,
    ]);
    expect((await board.leaderboard()).hash).toBe(sha256(lines[2]));
  });

  it('is not opened once a newer release has migrated it', async () => {
    const { db, stop } = await startService();
    await runSql(db, "insert into kysely_migration values ('999-future', '2099-01-01T00:00:00.000Z')");
    const before = await runSql(db, 'select * from keys');
    await stop();
    await expect(startService({ db })).rejects.toThrow('written by a newer release');
    if (store !== 'cloudflare') expect(await runSql(db, 'select * from keys')).toEqual(before);
  });
});

it('refuses a new episode that was completed in the future or long ago, and knows a retry of one that is stored', async () => {
  const { board, clock } = await startService();
  const completed = (completedAt) => episode('A', 'h', 1, { completedAt });
  for (const date of ['2999-03-01', '1026-03-01', '1970-01-01', '2026-06-03'])
    expect((await refusalOf(board.post(completed(date)))).errors).toMatchObject([{ field: 'completedAt' }]);

  // The local time in New Zealand, with no zone.
  const stored = completed('2026-06-01T12:00');
  await board.post(stored);
  clock.time = Date.UTC(2025, 0, 1);
  expect((await board.post(stored)).episodes).toMatchObject([{ status: 'duplicate' }]);
});

it('goes back to the right time after a post with the clock a year ahead, and follows no clock that is behind', async () => {
  const { board, clock } = await startService();
  const postAt = (time) => {
    clock.time = Date.parse(time);
    return board.post(episode('A', 'h', 1));
  };
  const clockSays = ['2026-06-02', '2027-06-03', '2026-06-04', '2026-06-05', '1970-01-01', '2026-06-02', '2026-06-06'];
  for (const time of clockSays) await postAt(time);

  expect((await board.episodes()).episodes.map(({ recordedAt }) => recordedAt.slice(0, 10))).toEqual([
    '2026-06-02',
    '2027-06-03',
    '2026-06-04',
    '2026-06-05',
    '2026-06-05',
    '2026-06-05',
    '2026-06-06',
  ]);
  const countAsOf = async (day) => (await board.episodes({ asOf: `${day}T12:00Z` })).episodes.length;
  expect(await Promise.all(['2026-06-02', '2026-06-04', '2026-06-06'].map(countAsOf))).toEqual([1, 3, 7]);
  const lines = (await (await board.exportLedger()).text()).trim().split('\n');
  expect((await verifyLedger(lines)).state.head.sequence).toBe(8);
});

it.each([
  ["accepts one of the vendor's episodes", (board, number) => board.accept(number), 'Acme'],
  ['names the vendor', (board) => board.putAgent('V', { vendor: 'Acme' }), 'Acme'],
  ['takes the id back', (board) => board.putAgent('V', { vendor: null }), undefined],
])(
  'counts no episode of the operator under an id that a vendor registered, until the operator %s',
  async (_, settle, owner) => {
    const first = await startService();
    const vendor = await first.addVendor('Acme', ['V']);
    const [{ number }] = (await vendor.board.post(episode('V', 'v', 99))).episodes;
    await vendor.board.putAgent('V', { name: 'Vee', vendor: 'Acme' });
    await first.board.putAgent('V', { model: 'large' });
    await first.stop();

    const { board, clientWith } = await startService({ db: first.db });
    expect(await refusalOf(board.post(episode('V', 'h', 1)))).toMatchObject({
      status: 409,
      errors: [{ field: 'agent' }],
    });
    await settle(board, number);
    if (owner) await clientWith(vendor.key).board().putAgent('V', { version: '2' });
    expect((await board.post(episode('V', 'h', 1))).episodes).toMatchObject([{ status: 'counted' }]);
    expect((await board.agents())[0].vendor).toBe(owner);
  },
);
