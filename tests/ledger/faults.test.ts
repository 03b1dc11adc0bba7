import { describe, expect, it } from 'vitest';
import { episode, MAIN, refusalOf, startService, workersByPostedId } from '../support/service.ts';
import { expectRatings, onPaper, PAPER } from '../support/textbook.ts';

describe('faults that other leaderboards shipped', () => {
  it.each(['forwards', 'backwards', 'as a batch'])('order does not matter: %s', async (how) => {
    const { board } = await startService();
    const episodes = [episode('A', 'h', 3), episode('B', 'h', 0)];
    for (const post of { forwards: episodes, backwards: episodes.toReversed(), 'as a batch': [episodes] }[how]) {
      await board.post(post);
      await board.leaderboard();
    }
    expectRatings(await board.leaderboard(PAPER), onPaper({ A: [9 / 8, 5 / 8], B: [-3 / 8, 5 / 8] }));
    expectRatings(await workersByPostedId(board), onPaper({ h: [3 / 4, 1 / 2] }));
  });

  it('scores that are no number are refused by field, and many episodes stay exact', async () => {
    const { call, key, board } = await startService();
    for (const score of ['1e999', '"NaN"', 'null']) {
      const { status, json } = await call('POST', `${MAIN}/episodes`, {
        key,
        body: `{"id":"x","agent":"A","worker":"h","score":${score}}`,
      });
      expect([status, json.errors]).toEqual([422, [{ field: 'score', message: 'must be a number from 0 to 100' }]]);
    }
    const n = 100_000;
    for (let posted = 0; posted < n; posted += 10_000) {
      await board.post(Array.from({ length: 10_000 }, () => episode('A', 'h', 3)));
      await board.leaderboard();
    }
    expectRatings(await board.leaderboard(PAPER), onPaper({ A: [(3 * n) / (2 * n + 1), (n + 1) / (2 * n + 1)] }));
  });

  it('zero is a score', async () => {
    const { board } = await startService();
    await board.post(episode('A', 'h', 0));
    expect((await board.leaderboard()).entries).toMatchObject([{ id: 'A', n: 1, meanScore: 0 }]);
  });

  it('a tie is a tie wherever a rank is shown', async () => {
    const { board, call } = await startService();
    await board.post([episode('B', 'h', 3), episode('A', 'h', 3)]);
    expect((await board.leaderboard()).entries.map(({ id, rank }) => `${rank} ${id}`)).toEqual(['1 A', '1 B']);
    for (const id of ['A', 'B']) {
      expect((await board.agent(id)).rank).toBe(1);
      expect((await board.history(id)).points.at(-1).rank).toBe(1);
      expect((await call('GET', `${MAIN}/agents/${id}/badge.svg`)).text).toContain('#1 of 2');
      expect((await call('GET', `${MAIN}/feed.atom`)).text).toContain(`${id} enters at #1`);
    }
  });

  it('an id counts once, posted 20 times at once and after a restart, and then conflicts', async () => {
    const first = await startService();
    const body = episode('A', 'h', 3);
    const answers = await Promise.all(
      Array.from({ length: 20 }, () => first.call('POST', `${MAIN}/episodes`, { key: first.key, body })),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(19).fill(200), 201]);
    expect(new Set(answers.map(({ json }) => json.episodes[0].number))).toEqual(new Set([2]));
    await first.stop();

    const { board } = await startService({ db: first.db });
    expect(await board.post(body)).toEqual({
      sequence: 2,
      episodes: [{ id: body.id, number: 2, status: 'duplicate' }],
    });
    expect(await refusalOf(board.post({ ...body, score: 4 }))).toMatchObject({
      status: 409,
      errors: [{ field: 'id', message: expect.stringContaining('as episode 2') }],
    });
    expectRatings(await board.leaderboard(PAPER), onPaper({ A: [1, 2 / 3] }));
  });

  it('a regrade replaces the grade, both stay visible, and a retry is still no conflict', async () => {
    const { board, visitor } = await startService();
    const posted = episode('A', 'h', 3);
    await board.post(posted);
    await visitor.leaderboard();
    await board.regrade(2, 0, 'Misread');
    expect((await visitor.leaderboard()).entries).toMatchObject([{ mu: 0, n: 1, meanScore: 0 }]);
    expect(await visitor.episode(2)).toMatchObject({
      score: 0,
      originalScore: 3,
      revisions: [{ type: 'regrade', score: 0, reason: 'Misread' }],
    });
    expect((await board.post(posted)).episodes[0].status).toBe('duplicate');
  });

  it('a void is exact, public and done once, and is not for vendors', async () => {
    const { board, visitor, addVendor } = await startService();
    const vendor = await addVendor('Acme', ['B']);
    await board.post(episode('A', 'h', 3));
    const [{ number }] = (await vendor.board.post(episode('B', 'v', 0))).episodes;
    await board.accept(number);
    const [{ number: mistake }] = (await board.post(episode('A', 'h', 90))).episodes;
    await visitor.leaderboard();

    const { sequence } = await board.void(mistake, 'Wrong file');
    expect((await board.void(mistake, 'Again')).sequence).toBe(sequence);
    expect((await refusalOf(vendor.board.void(number, 'Our worst'))).status).toBe(403);
    expectRatings(await visitor.leaderboard(PAPER), onPaper({ A: [1, 2 / 3], B: [0, 2 / 3] }), 1e-14);
    expect(await visitor.episode(mistake)).toMatchObject({
      status: 'voided',
      revisions: [{ type: 'void', reason: 'Wrong file' }],
    });
  });

  it.each(['collabskill', 'calibrated'])(
    'an agent with only pending or voided episodes is unranked (%s)',
    async (model) => {
      const { board, addVendor } = await startService();
      await (await addVendor('Acme', ['P'])).board.post(episode('P', 'h', 100));
      const { episodes } = await board.post([episode('V', 'h', 100), episode('A', 'h', 0)]);
      await board.void(episodes[0].number, 'Test');
      const { entries, unranked, warnings } = await board.leaderboard({ model });
      expect([entries.map(({ id }) => id), unranked.map(({ id }) => id)]).toEqual([['A'], ['P', 'V']]);
      expect(warnings.map(({ code }) => code)).not.toContain('disconnected');
    },
  );

  it('one name is one entry: no silent split or merge, and a rename keeps everything', async () => {
    const { board, call } = await startService();
    await board.post(episode('Acme', 'h', 3));
    expect((await refusalOf(board.post(episode('acme ', 'h', 3)))).detail).toContain(
      '"acme" differs from "Acme" only by letter case',
    );
    expect((await refusalOf(board.putAgent('ACME'))).status).toBe(409);
    expect((await refusalOf(board.post([episode('Zed', 'h', 3), episode('zed', 'h', 3)]))).errors).toMatchObject([
      { index: 1 },
    ]);
    await board.post(episode(' Acme ', 'h', 3));

    await board.putAgent('Acme', { name: 'Apex' });
    expect((await board.leaderboard()).entries).toMatchObject([{ id: 'Acme', name: 'Apex', n: 2 }]);
    expect((await board.history('Acme')).movement.ownEntries).toBe(2);
    expect((await call('GET', `${MAIN}/agents/Acme/badge.svg`)).text).toContain('#1 of 1');
    expect((await refusalOf(board.putAgent('other', { name: 'apex' }))).errors).toMatchObject([{ field: 'name' }]);
    expect((await refusalOf(board.post(episode('Apex', 'h', 3)))).detail).toContain('is the display name of "Acme"');
  });

  it('a back-dated episode never changes an earlier board', async () => {
    const { board, clock } = await startService();
    await board.post(episode('A', 'h', 3));
    const before = await board.leaderboard();
    clock.time = Date.UTC(2026, 5, 3);
    await board.post(episode('A', 'h', 90, { completedAt: '2020-01-01' }));
    await board.putAgent('A', { name: 'Renamed' });
    await board.update({ parameters: { k: 1 } });
    for (const asOf of [before.sequence, '2026-06-02', '2026-06-01T00:00:00Z']) {
      const past = await board.leaderboard({ asOf });
      expect({ ...past, entries: past.entries.map(({ name, n }) => [name, n]) }).toEqual({
        ...before,
        entries: [['A', 1]],
      });
      expectRatings(await board.leaderboard({ asOf, ...PAPER }), onPaper({ A: [1, 2 / 3] }));
    }
  });

  it('a right move is explained: A falls without playing', async () => {
    const { board, visitor } = await startService();
    await board.post(episode('A', 'h', 3));
    await board.post(episode('B', 'h', 3));
    const { movement } = await visitor.history('A', { since: 2, ...PAPER });
    expect(movement).toMatchObject({ own: 0, ownEntries: 0, otherEntries: 1, unexplained: 0 });
    expect(movement.from).toBeCloseTo(-1.4495, 4);
    expect(movement.to).toBeCloseTo(-1.6217, 4);
    expect(movement.others).toBeCloseTo(-0.1722, 4);
    expect(movement.effects).toMatchObject([{ sequence: 3, own: false, episode: { agent: 'B', score: 3 } }]);
  });
});
