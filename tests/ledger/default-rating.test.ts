import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { runInline } from '../../src/board/leaderboard/jobs/index.ts';
import { rank } from '../../src/index.ts';
import { randomIndex, randomNormal, seededRandom } from '../../src/rating/random.ts';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';
import { store } from '../support/stores.ts';
import { expectRatings, PAPER, textbookFilter } from '../support/textbook.ts';

/** Synthetic. Scores stay between 0 and 80, and half the workers prefer agent a0. */
function played(count, seed = 1) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const [worker, task, day] = [60, 8, 28].map((size) => randomIndex(random, size));
    const agent = worker >= 30 && random() < 0.3 ? 0 : randomIndex(random, 4);
    const score = Math.round(Math.min(80, 25 + 3 * agent + worker / 4 + task + 5 * randomNormal(random)));
    const completedAt = `2026-03-${String(day + 1).padStart(2, '0')}`;
    return episode(`a${agent}`, `w${worker}`, score, { task: `t${task}`, completedAt });
  });
}

const ratingsIn = ({ entries }) => Object.fromEntries(entries.map(({ id, mu, sigma }) => [id, { mu, sigma }]));
const expectSame = (leaderboard, expected) => expectRatings(leaderboard, ratingsIn(expected), 1e-3);

/** Runs jobs as the service does, unless the test has replaced its full fits. */
function steerableRunner() {
  const steering = { fullFit: (run) => run() };
  const runner = (name, inputs) => {
    const run = () => runInline(name, inputs);
    return name === 'followFit' && !inputs[2].fit ? steering.fullFit(run) : run();
  };
  return { steering, runner };
}

describe('the default', () => {
  it('puts an agent that averages 82 above one that averages 72, however often their workers return', () => {
    const episodes = Array.from({ length: 101 }, (_, at) => [
      episode('strong', `regular ${at % 4}`, 79 + (at % 7)),
      episode('weak', `once ${at}`, 69 + (at % 7)),
    ]).flat();
    expect(rank(episodes).entries[0].id).toBe('strong');
    expect(rank(episodes, PAPER).entries[0].id).toBe('weak');
  });

  it('changes no rank when a constant is added to every score', async () => {
    const { operator, board } = await startService();
    await operator.createBoard({ id: 'shifted' });
    const episodes = played(150);
    await board.post(episodes);
    await operator.board('shifted').post(episodes.map((one) => ({ ...one, score: one.score + 20 })));
    const [plain, shifted] = [await board.leaderboard(), await operator.board('shifted').leaderboard()];
    expect(shifted.entries).toMatchObject(
      plain.entries.map(({ id, rank, conservative }) => ({
        id,
        rank,
        conservative: expect.closeTo(conservative + 20, 4),
      })),
    );
  });

  it('reads dates and the assignment, and refuses a date that it cannot read', () => {
    const episodes = played(150);
    const muOf = (...inputs) => rank(...inputs).entries[0].mu;
    expect(muOf(episodes, { assignment: 'random' })).not.toBeCloseTo(muOf(episodes), 3);
    expect(muOf(episodes.map(({ completedAt, ...rest }) => rest))).not.toBeCloseTo(muOf(episodes), 3);
    expect(muOf(episodes.map((one) => ({ ...one, completedAt: new Date(one.completedAt) })))).toBe(muOf(episodes));
    expect(() => rank([episode('A', 'h', 1, { completedAt: '3/1/26' })])).toThrow('completedAt');
  });

  it.each(['calibrated', 'collabskill'])('says when most scores are at the ceiling (%s)', (model) => {
    const codes = (full) =>
      rank(
        played(50).map((one, at) => (at < full ? { ...one, score: 100 } : one)),
        { model },
      ).warnings;
    expect(codes(41)).toContainEqual({
      code: 'ceiling',
      message: expect.stringMatching(/^82%.*no longer tell agents apart/),
    });
    expect(codes(25).map(({ code }) => code)).not.toContain('ceiling');
  });
});

describe("a board's model", () => {
  it('is a public entry, and each sequence keeps its own', async () => {
    const { board, visitor } = await startService();
    const episodes = played(60);
    await board.post(episodes);
    const before = await visitor.leaderboard();
    for (let time = 0; time < 2; time++) await board.update({ ...PAPER, reason: 'To compare with the paper' });

    const after = await visitor.leaderboard({ include: ['transparency'] });
    expect([before.model, after.model, after.sequence]).toEqual(['calibrated', 'collabskill', before.sequence + 1]);
    expectRatings(after, textbookFilter(episodes).agents);
    expect(after.transparency.parameters.at(-1)).toMatchObject({ ...PAPER, reason: 'To compare with the paper' });
    expect(await visitor.leaderboard({ asOf: before.sequence })).toEqual(before);
  });

  it("is the paper's once one of its priors is named, which the calibrated model refuses", async () => {
    const { operator, board } = await startService();
    expect((await board.update({ parameters: { k: 2 } })).model).toBe('calibrated');
    expect((await board.update({ parameters: { mu0: 0 } })).model).toBe('collabskill');
    const both = { model: 'calibrated', parameters: { beta: 2 } };
    for (const call of [() => board.update(both), () => operator.createBoard({ id: 'b', ...both })])
      expect((await refusalOf(call())).detail).toMatch(/beta.*collabskill model/);
    expect(() => rank([], { model: 'calibrated', beta: 2 })).toThrow('beta');
    expect(() => rank([], { mu0: 35, assignment: 'random' })).toThrow(/^assignment: .* which mu0 chooses/);
    expect(() => rank([], { ...PAPER, assignment: 'chosen' })).toThrow(/^assignment: /);
  });

  it('has a public reason whenever a prior changes it', async () => {
    const { board, visitor } = await startService();
    await board.update({ parameters: { sigma0: 10 } });
    await board.update({ parameters: { sigma0: 12 } });
    await board.update({ model: 'calibrated', reason: 'Back' });
    await board.update({ parameters: { mu0: 35 }, reason: 'Fairer' });
    const { parameters } = (await visitor.leaderboard({ include: ['transparency'] })).transparency;
    expect(parameters.slice(-4).map(({ model, reason }) => [model, reason ?? null])).toEqual([
      ['collabskill', expect.stringContaining("sigma0, which only the paper's model has")],
      ['collabskill', null],
      ['calibrated', 'Back'],
      ['collabskill', 'Fairer'],
    ]);
  });

  it('takes assignment as random only while no vendor has a rated episode', async () => {
    const { board, addVendor } = await startService();
    const [episodes, own] = [played(1_100), episode('V', 'v', 50, { task: 't0', completedAt: '2026-03-01' })];
    await board.post(episodes);
    expectSame(await board.leaderboard(), rank(episodes));
    await board.update({ assignment: 'random' });
    const [{ number }] = (await (await addVendor('Acme', ['V'])).board.post(own)).episodes;
    expectSame(await board.leaderboard(), rank(episodes, { assignment: 'random' }));
    expectSame(await board.leaderboard({ include: ['pending'] }), rank([...episodes, own]));
    await board.accept(number);
    expectSame(await board.leaderboard(), rank([...episodes, own]));
  });
});

describe('a live board', () => {
  it('shows each post and correction at once on every node, near the full fit, and then settles by itself', async () => {
    const one = await startService();
    const other = await startService({ db: one.db });
    const episodes = played(3_000);
    const receipts = (await one.board.post(episodes)).episodes;
    for (const node of [one, other]) expect((await node.visitor.leaderboard()).settled).toBe(true);

    const added = played(4, 2);
    await one.board.post(added);
    await one.board.void(receipts[0].number, 'Copied');
    await one.board.regrade(receipts[1].number, episodes[1].score + 3, 'Appeal');
    const scratch = rank(
      [...added, { ...episodes[1], score: episodes[1].score + 3 }, ...episodes.slice(2)].toReversed(),
    );

    const first = await other.call('GET', `${MAIN}/leaderboard`);
    expect(first.json).toMatchObject({ sequence: 3_007, episodes: 3_003 });
    // On Cloudflare the two are one object, which a slow test run may have given the time to settle.
    if (store !== 'cloudflare') expect(first.json.settled).toBe(false);
    expect(first.json.entries).toMatchObject(
      scratch.entries.map(({ id, n, meanScore, mu, sigma }) => ({
        id,
        n,
        meanScore: expect.closeTo(meanScore, 8),
        mu: expect.toSatisfy((live) => Math.abs(live - mu) < 0.15 * sigma),
      })),
    );
    const past = await other.visitor.leaderboard({ asOf: 3_007 });
    expect(past.settled).toBe(true);
    expectSame(past, scratch);

    for (const node of [one, other]) {
      await expect.poll(async () => (await node.visitor.leaderboard()).settled).toBe(true);
      expectSame(await node.visitor.leaderboard(), scratch);
    }
    const headers = { 'if-none-match': first.headers.get('etag') };
    expect((await other.call('GET', `${MAIN}/leaderboard`, { headers })).status).toBe(first.json.settled ? 304 : 200);
  });

  it('waits for a full fit after more than 2% of growth', async () => {
    const { board } = await startService();
    const episodes = played(1_230);
    await board.post(episodes.slice(1_200));
    await board.post(episodes.slice(30, 1_200));
    await board.leaderboard();
    await board.post(episodes.slice(0, 30));
    const leaderboard = await board.leaderboard();
    expect(leaderboard.settled).toBe(true);
    expectSame(leaderboard, rank(episodes));
  });
});

describe.skipIf(store === 'cloudflare')('when full fits are in trouble', () => {
  it('a restart answers from the last one, with the episodes since', async () => {
    const before = await startService();
    const episodes = played(6_003);
    await before.board.post(episodes.slice(3));
    await before.board.leaderboard();
    await before.board.post(episodes.slice(0, 3));
    await before.stop();

    const { steering, runner } = steerableRunner();
    steering.fullFit = () => new Promise(() => {});
    const { board } = await startService({ db: before.db, runner });
    const leaderboard = await board.leaderboard();
    expect(leaderboard).toMatchObject({ model: 'calibrated', episodes: 6_003 });
    expectRatings(leaderboard, ratingsIn(rank(episodes)), 0.02);
  });

  it('a quiet board settles by itself after one has failed', async () => {
    const { steering, runner } = steerableRunner();
    const { visitor, board, clock } = await startService({ runner });
    const episodes = played(6_001);
    await board.post(episodes.slice(1));
    await visitor.leaderboard();

    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const wait = (ms) => {
      clock.time += ms;
      return vi.advanceTimersByTimeAsync(ms);
    };
    steering.fullFit = vi.fn(() => Promise.reject(new Error('Out of memory')));
    await board.post(episodes[0]);
    await wait(1_000);
    expect(steering.fullFit).toHaveBeenCalledOnce();
    expect((await visitor.leaderboard()).settled).toBe(false);
    await wait(1_000);

    steering.fullFit = (run) => run();
    await wait(120_000);
    expect((await visitor.leaderboard()).settled).toBe(true);
  });

  it("the front page shows the paper's model and says so, until one succeeds", async () => {
    const { steering, runner } = steerableRunner();
    const { visitor, board, clock } = await startService({ runner });
    const episodes = played(40);
    await board.post(episodes);
    steering.fullFit = () => Promise.reject(new Error('Out of memory'));
    const fallback = await visitor.leaderboard();
    expect([fallback.model, fallback.warnings[0].code]).toEqual(['collabskill', 'paper-model']);
    expectRatings(fallback, textbookFilter(episodes).agents);

    steering.fullFit = (run) => run();
    clock.time += 60_000;
    expectSame(await visitor.leaderboard(), rank(episodes));
  });
});

describe("a vendor's episodes", () => {
  it.each(['calibrated', 'collabskill'])('are marked as self-reported (%s)', async (model) => {
    const { board, visitor, addVendor, call } = await startService();
    await board.update({ model });
    await board.post(played(40));
    const vendor = await addVendor('Acme', ['V']);
    const { episodes } = await vendor.board.post(played(40).map((one) => ({ ...one, agent: 'V', score: 95 })));
    await board.review({ action: 'accept', episodes: episodes.map(({ number }) => number) });
    const badge = async (id) => (await call('GET', `${MAIN}/agents/${id}/badge.svg`)).text;
    expect(await badge('V')).toContain('#1 of 5, self-reported');
    expect(await badge('a0')).not.toContain('self-reported');

    const { sequence } = await board.post(played(10).map((one) => ({ ...one, agent: 'V', score: 95 })));
    for (const query of [{}, { asOf: sequence }]) {
      const { entries } = await visitor.leaderboard(query);
      expect(entries.map(({ selfReported }) => selfReported)).toEqual([0.8, 0, 0, 0, 0]);
    }
    expect(await badge('V')).toContain('partly self-reported');
  });

  it('tie with the baseline that they copy, on a simulated board, where neither choice nor practice counts', async () => {
    const { operator, addVendor } = await startService();
    await operator.createBoard({ id: 'gym', kind: 'simulated' });
    const board = operator.board('gym');
    const baselines = played(80).map((one, at) => ({ ...one, worker: `user ${at % 3}` }));
    const copies = baselines.filter(({ agent }) => agent === 'a1').map((one) => ({ ...one, agent: 'copy' }));
    await board.post(baselines);
    const { episodes } = await (await addVendor('Acme', ['copy'], ['gym'])).board.post(copies);
    await board.review({ action: 'accept', episodes: episodes.map(({ number }) => number) });

    for (const model of ['calibrated', 'collabskill']) {
      const { entries } = await board.leaderboard({ model });
      const [original, copy] = ['a1', 'copy'].map((id) => entries.find((entry) => entry.id === id));
      expect([copy.rank, copy.conservative]).toEqual([original.rank, expect.closeTo(original.conservative, 6)]);
    }
    const undated = [...baselines, ...copies].map(({ completedAt, ...rest }) => rest);
    expectSame(await board.leaderboard(), rank(undated, { assignment: 'random' }));
  });
});
