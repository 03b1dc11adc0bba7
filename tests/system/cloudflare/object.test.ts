import { describe, expect, it } from 'vitest';
import { episode, refusalOf, startService } from '../../support/service.ts';
import { askObject, runSql } from '../../support/stores.ts';

const many = (length, more = () => ({})) =>
  Array.from({ length }, (_, at) => episode(`a${at % 5}`, `w${at % 700}`, at % 101, more(at)));

/** A board with a little of everything that a state holds, and a few entries after its snapshot. */
async function busyBoard() {
  const service = await startService();
  const { board } = service;
  const vendor = await service.addVendor('Acme', ['V']);
  const posted = many(3_000, (at) => ({
    task: `t${at % 9}`,
    occupation: '13-2011',
    sector: '52',
    effort: { minutes: at, utility: [at % 50, 60] },
  }));
  await board.post(posted);
  await vendor.board.post([episode('V', 'h', 1), episode('V', 'h', 2)]);
  await board.void(10, 'Copied');
  await board.regrade(11, 3, 'Appeal');
  await board.putAgent('a0', { name: 'Renamed' });
  await board.retireAgent('a4', 'Replaced');
  await board.update({ parameters: { k: 2 }, reason: 'Why' });
  await board.eraseWorker((await board.findWorker('w1')).pseudonym);
  await board.post(many(3_000).filter(({ agent }) => agent !== 'a4'));
  await board.post(episode('a1', 'late', 50));
  return { ...service, posted };
}

const everything = ({ board }) =>
  Promise.all([
    board.leaderboard({ include: ['transparency', 'coverage'], pairs: true }),
    board.leaderboard({ of: 'workers', sector: '52' }),
    board.leaderboard({ asOf: 3_005, include: ['pending'] }),
    board.agent('a0'),
    board.agents(),
  ]);

describe('an evicted object', () => {
  it.each([
    ['wakes from its snapshot, and reads only the entries after it', 'select 1', [1, 10]],
    ['replays the ledger if the snapshot is gone', 'delete from board_snapshots', [5_000, 6_000]],
    ['replays it if a part is missing', "delete from board_snapshots where part = 'score'", [5_000, 6_000]],
    [
      'replays it if the summary is damaged',
      "update board_snapshots set bytes = x'00' where part = 'summary'",
      [5_000, 6_000],
    ],
    [
      'replays it if the snapshot is of another chain',
      `update board_snapshots set bytes = cast(json_set(cast(bytes as text), '$.head.hash', 'other') as blob) where part = 'summary'`,
      [5_000, 6_000],
    ],
  ])('%s', async (_, damage, [fewest, most]) => {
    const before = await busyBoard();
    const answers = await everything(before);
    await runSql(before.db, damage);
    await before.stop();

    const after = await startService({ db: before.db });
    await after.board.leaderboard();
    const { ledgerRowsRead } = await (await askObject(after.db, '/test/meter')).json();
    expect(ledgerRowsRead).toSatisfy((rows) => rows >= fewest && rows <= most);
    expect(await everything(after)).toEqual(answers);
    expect((await after.board.post(before.posted[1])).episodes).toMatchObject([{ status: 'duplicate', number: null }]);
  });
});

it('takes a batch whose ids alone pass the size of a parameter', async () => {
  const { board } = await startService();
  const batch = many(10_000, (at) => ({ id: String(at).padStart(200, 'é') }));
  await board.post(batch);
  expect((await board.post(batch)).episodes.every(({ status }) => status === 'duplicate')).toBe(true);
});

it('refuses an analysis that its memory may not hold, and still ranks', async () => {
  const { board } = await startService();
  await board.post(many(800, (at) => ({ task: `t${at}` })));
  expect((await refusalOf(board.leaderboard({ model: 'calibrated' }))).detail).toContain('800 agents and tasks');
  const { model, total, warnings } = await board.leaderboard();
  expect([model, total, warnings[0].message]).toEqual([
    'collabskill',
    5,
    expect.stringMatching(/800 agents.*paper’s model/),
  ]);
  expect((await board.leaderboard({ of: 'workers' })).total).toBe(700);
});

it('keeps the calibrated ranks of a release, once the board has outgrown that model', async () => {
  const before = await startService();
  await before.board.post(many(60, (at) => ({ task: `t${at % 6}` })));
  const { entries, sequence } = await before.board.leaderboard();
  await before.board.createRelease({ name: 'v1' });
  await before.board.post(many(800, (at) => ({ task: `t${at}` })));
  // An evicted object has forgotten the fit.
  await before.stop();

  const { board, visitor } = await startService({ db: before.db });
  expect((await visitor.leaderboard()).model).toBe('collabskill');
  for (const past of [{ release: 'v1' }, { asOf: sequence }])
    expect(await visitor.leaderboard(past)).toMatchObject({ model: 'calibrated', entries });
  expect((await visitor.releaseFile('v1', 'index.html')).status).toBe(200);
  expect((await refusalOf(board.createRelease({ name: 'v2' }))).detail).toContain('800 agents and tasks');
});

it('takes no episode once it is full, but still takes corrections', async () => {
  const { board, operator, db } = await startService();
  await operator.createBoard({ id: 'large' });
  await runSql(db, "insert into entries values ('large', 249998, '')");
  await board.post(episode('A', 'h', 1));
  expect((await refusalOf(board.post(episode('A', 'h', 2)))).detail).toContain('at most 250,000 ledger entries');
  expect((await board.void(2, 'Copied')).status).toBe('voided');
});
