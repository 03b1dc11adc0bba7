import { describe, expect, it } from 'vitest';
import { runInline } from '../../src/board/leaderboard/jobs/index.ts';
import { randomNormal, seededRandom } from '../../src/rating/random.ts';
import { gate } from '../support/gate.ts';
import { episode, MAIN, startService } from '../support/service.ts';
import { store } from '../support/stores.ts';

/** Synthetic episodes of one agent, with the given workers in turn. */
function played(agent, count, mean, workers, { noise = 5, seed = 1, ...more } = {}) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, index) =>
    episode(agent, workers[index % workers.length], mean + noise * randomNormal(random), {
      task: `t${index % 3}`,
      ...more,
    }),
  );
}
const crew = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const near = (value) => expect.closeTo(value, 6);

/** "Steady" has the higher scores, but few workers, which misleads the paper's model. */
const MIXED = [
  ...played('steady', 40, 80, crew('w', 4), { sector: '52' }),
  ...played('crowd', 40, 72, [...crew('w', 2), ...crew('once', 38)], { seed: 2, sector: '52' }),
  ...played('third', 20, 60, crew('w', 5), { seed: 3, sector: '54' }),
];

describe.each([
  ['calibrated', undefined],
  ['collabskill', undefined],
  ['calibrated', 'collabskill'],
  ['collabskill', 'calibrated'],
])('on a %s board, asked for the model %s', (own, model) => {
  it("every answer has the leaderboard's figures", async () => {
    const { board, visitor } = await startService();
    await board.update({ model: own });
    const { episodes } = await board.post(MIXED);
    await board.void(episodes[3].number, 'A duplicate');
    await board.regrade(episodes[50].number, 10, 'Misread');

    for (const asOf of [undefined, 90]) {
      const { entries, ...front } = await visitor.leaderboard({ model, asOf });
      expect(front.model).toBe(model ?? own);
      for (const { id, rank, mu, sigma, conservative, n } of entries) {
        const figures = { rank, n, mu: near(mu), sigma: near(sigma), conservative: near(conservative) };
        const { points, movement } = await visitor.history(id, { model, asOf });
        expect(points.at(-1)).toMatchObject(figures);
        expect(movement.effects.reduce((sum, { effect }) => sum + effect, 0)).toBeCloseTo(
          conservative -
            (await visitor.history(id, { model, asOf, since: movement.effects.at(-1).sequence - 1 })).movement.from,
          6,
        );

        const report = await visitor.agent(id, { model, asOf });
        const {
          sectors: [{ code, rank: there, mu: muThere }],
        } = report;
        const inSector = await visitor.leaderboard({ model, asOf, sector: code });
        expect(report.rating).toMatchObject(figures);
        expect(inSector.entries).toContainEqual(expect.objectContaining({ id, rank: there, mu: near(muThere) }));

        const rival = id === 'third' ? 'crowd' : 'third';
        expect((await visitor.compare(id, rival, { model, asOf })).agents[0].rating).toMatchObject(figures);
      }
    }
  });
});

it.each(['calibrated', 'collabskill'])(
  'robustness checks the order of the %s model, and repeats its verdict',
  async (model) => {
    const { board, visitor } = await startService();
    await board.post([...MIXED, ...played('apart', 5, 40, crew('own', 2))]);
    const { entries, confidence } = await visitor.leaderboard({ model, include: ['confidence'] });
    const { robustness } = await visitor.leaderboard({ model, include: ['robustness'] });
    expect(robustness.agents.map(({ id }) => id)).toEqual(entries.map(({ id }) => id));
    expect(robustness.verdict).toEqual(confidence.verdict);
    expect(robustness.warnings).toMatchObject([{ code: 'disconnected' }]);
  },
);

it('a history ends at the live figures while a full fit is still to come', async () => {
  const { board, visitor } = await startService();
  await board.post(['A', 'B', 'C'].flatMap((id, seed) => played(id, 500, 50 + seed, crew('w', 40), { seed })));
  await visitor.leaderboard();
  await board.post([episode('A', 'w1', 55, { task: 't1' }), episode('late', 'w2', 60, { task: 't1' })]);
  await board.putAgent('idle');

  // The fit may arrive between two requests.
  const mismatches = async () => {
    const { entries } = await visitor.leaderboard();
    const ends = await Promise.all(entries.map(async ({ id }) => (await visitor.history(id)).movement.to));
    return entries.filter(({ conservative }, at) => !(Math.abs(conservative - ends[at]) < 1e-6)).length;
  };
  expect(Math.min(await mismatches(), await mismatches())).toBe(0);
  expect(await visitor.history('idle')).toMatchObject({ points: [], movement: { own: 0, to: expect.any(Number) } });
});

it('a history has numbers even when every episode has been voided', async () => {
  const { board, visitor } = await startService();
  const { episodes } = await board.post(episode('A', 'h', 50));
  await board.void(episodes[0].number, 'A test');
  const { movement } = await visitor.history('A');
  expect(movement).toMatchObject({ ownEntries: 2, from: expect.any(Number), change: near(0) });
});

it("a newcomer's largest effects are none from before it was ranked", async () => {
  const { board, visitor } = await startService();
  const { sequence } = await board.post(MIXED);
  await board.post(played('late', 12, 70, crew('w', 4)));
  const { largest } = (await visitor.history('late')).movement;
  expect(largest).toHaveLength(10);
  expect(largest.filter((effect) => effect.sequence <= sequence)).toEqual([]);
});

it('a newcomer with workers of its own and steady high scores has no fall in its history', async () => {
  const { board, visitor } = await startService();
  const everyoneWithAll = crew('w', 30).flatMap((worker, skill) =>
    ['A', 'B', 'C'].flatMap((id, at) => played(id, 2, 35 + skill + 3 * at, [worker], { seed: 3 * skill + at + 1 })),
  );
  await board.post(everyoneWithAll);
  await board.post(played('late', 10, 85, crew('own', 3), { noise: 2 }));
  const scores = (await visitor.history('late')).points.map(({ conservative }) => conservative);
  expect(scores.length).toBeGreaterThan(2);
  expect(scores).toEqual(scores.toSorted((a, b) => a - b));
});

describe('a verdict', () => {
  it('says when the first place is shared', async () => {
    const { board, visitor } = await startService();
    await board.post(['A', 'B'].flatMap((id) => played(id, 6, 80, crew('w', 6), { noise: 0 })));
    const { confidence } = await visitor.leaderboard({ include: ['confidence'] });
    expect(confidence.verdict.message).toMatch(/^A ranks joint first.*tied with B/);
  });

  it('names the newcomer that a gap favours, and says why it ranks lower', async () => {
    const { board, visitor } = await startService();
    const workers = crew('w', 10);
    await board.post([
      ...played('leader', 60, 65, workers, { noise: 12 }),
      ...played('newcomer', 3, 79, workers, { noise: 1 }),
    ]);
    const { entries, confidence } = await visitor.leaderboard({ include: ['confidence'] });
    expect(entries.map(({ id }) => id)).toEqual(['leader', 'newcomer']);
    expect(confidence.entries.map(({ rankByMu }) => rankByMu)).toEqual([2, 1]);
    expect(confidence.verdict).toMatchObject({
      kind: 'outscored',
      leader: 'leader',
      rival: 'newcomer',
      rivalHeldBack: true,
    });
    expect(confidence.verdict.message).toMatch(/real gap in favour of newcomer.*μ − 3σ.*3 episodes/);
    expect((await visitor.agent('leader')).confidence.below).toMatchObject({ tied: false, favours: 'newcomer' });
    expect(await visitor.compare('newcomer', 'leader')).toMatchObject({ tied: false, favours: 'newcomer' });
  });

  it('is a tie for two like agents when skilled workers prefer one, and says what choice took off', async () => {
    const { board, visitor } = await startService();
    await board.post([
      ...played('liked', 90, 80, crew('skilled', 10)),
      ...played('other', 10, 80, crew('skilled', 10), { seed: 2 }),
      ...played('liked', 10, 50, crew('plain', 10), { seed: 3 }),
      ...played('other', 90, 50, crew('plain', 10), { seed: 4 }),
    ]);
    const { verdict, entries } = (await visitor.leaderboard({ include: ['confidence'] })).confidence;
    const { liked, other } = Object.fromEntries(entries.map(({ id, adjustments }) => [id, adjustments]));
    expect(verdict).toMatchObject({ kind: 'tied', tiedWith: 1 });
    expect([Math.sign(liked.choice), Math.sign(other.choice), liked.practice]).toEqual([-1, 1, null]);
  });
});

describe('"more episodes"', () => {
  it('are not promised to agents that share no worker', async () => {
    const { board, visitor } = await startService();
    await board.post([...played('A', 40, 62, crew('a', 4)), ...played('B', 40, 60, crew('b', 4), { seed: 2 })]);
    expect(await visitor.compare('A', 'B')).toMatchObject({ tied: true, linked: false, episodesToSeparate: null });
  });

  it.each([1, 2, 3, 4, 5])(
    'do separate two agents when they are promised and the gap holds (seed %i)',
    async (seed) => {
      const { board, visitor } = await startService();
      const workers = crew('w', 10);
      /** Each agent's scores average exactly its true skill. */
      const round = (count, from) =>
        Object.entries({ A: 62, B: 60 }).flatMap(([id, skill], at) => {
          const batch = played(id, count, 0, workers, { noise: 8, seed: from + at });
          const luck = batch.reduce((sum, { score }) => sum + score, 0) / count;
          return batch.map((posted) => ({ ...posted, score: skill + posted.score - luck }));
        });
      await board.post(round(30, 10 * seed));
      const { tied, linked, episodesToSeparate } = await visitor.compare('A', 'B');
      expect([tied, linked]).toEqual([true, true]);
      expect(episodesToSeparate).toBeLessThan(1_000);

      await board.post(round(episodesToSeparate, 10 * seed + 5));
      expect(await visitor.compare('A', 'B')).toMatchObject({ tied: false, favours: 'A' });
    },
  );
});

describe("a vendor's agent", () => {
  async function withTwoPending() {
    const service = await startService();
    await service.board.post(MIXED);
    const { board: vendor } = await service.addVendor('Acme', ['good', 'better']);
    const { episodes } = await vendor.post(played('good', 36, 85, crew('v', 6), { noise: 3 }));
    await vendor.post(played('better', 36, 92, crew('v', 6), { noise: 2, seed: 2 }));
    const accept = () => service.board.review({ action: 'accept', episodes: episodes.map(({ number }) => number) });
    return { ...service, vendor, accept };
  }

  it('is previewed where accepting its own episodes puts it', async () => {
    const { vendor, visitor, accept } = await withTwoPending();
    const { rank, n, conservative } = (await vendor.agent('good', { brief: true, include: ['pending'] })).ifAccepted;
    await accept();
    expect((await visitor.agent('good')).rating).toMatchObject({ rank, n, conservative: near(conservative) });
  });

  it('has not moved since its last episode, just after the acceptance', async () => {
    const { visitor, accept } = await withTwoPending();
    const { sequence } = await accept();
    const { lastCountedAt } = await visitor.agent('good');
    expect(lastCountedAt).toBe(sequence);
    expect((await visitor.history('good', { since: lastCountedAt })).movement).toMatchObject({
      change: 0,
      ownEntries: 0,
    });
  });

  it('is marked as self-reported in the feed', async () => {
    const { call, clock, accept } = await withTwoPending();
    clock.time += 1_000;
    await accept();
    const { text } = await call('GET', `${MAIN}/feed.atom`);
    expect(text).toMatch(/good enters at #\d \(self-reported\)/);
    expect(text).not.toMatch(/(steady|crowd|third)[^;<]*self-reported/);
  });
});

describe('the feed', () => {
  const entriesOf = async ({ call }) => (await call('GET', `${MAIN}/feed.atom`)).text.match(/<entry>.*?<\/entry>/gs);

  it("keeps its past through voids and a change of model, and ends at the leaderboard's ranks", async () => {
    const service = await startService();
    const { board, visitor, clock } = service;
    const steps = [
      () => board.post(MIXED.slice(40)),
      () => board.post(MIXED.slice(0, 40)),
      () => board.update({ model: 'collabskill' }),
      () => board.void(2, 'A duplicate'),
      () => board.update({ model: 'calibrated' }),
    ];
    let shown = [];
    for (const step of steps) {
      clock.time += 1_000;
      await step();
      const entries = await entriesOf(service);
      expect(entries.slice(entries.length - shown.length)).toEqual(shown);
      for (const { id, rank } of (await visitor.leaderboard()).entries)
        expect(new RegExp(`${id} [^;.]*?(?:at|to) #(\\d)`).exec(entries.join().replace(/<title>.*/g, ''))[1]).toBe(
          `${rank}`,
        );
      shown = entries;
    }
    expect(shown).toHaveLength(4);
  });

  it('says when a change of model moved the ranks, and keeps that apart from later episodes', async () => {
    const service = await startService();
    const { board, clock } = service;
    clock.time += 1_000;
    await board.post(MIXED);
    clock.time += 1_000;
    await board.update({ model: 'collabskill' });
    await board.post(episode('late', 'w1', 0));
    clock.time += 1_000;
    await board.update({ model: 'calibrated' });
    expect((await entriesOf(service)).map((entry) => /<title>(.*)</.exec(entry)[1])).toEqual([
      expect.stringMatching(/^Now ranked by the calibrated model: steady rises from #2 to #1/),
      'late enters at #4',
      expect.stringMatching(/^Now ranked by the paper’s model: crowd rises from #2 to #1/),
      expect.stringMatching(/^steady enters at #1/),
    ]);
  });

  it.skipIf(store === 'cloudflare')('is the same on two nodes that are asked at once', async () => {
    const first = await startService();
    const second = await startService({ db: first.db });
    for (const part of [MIXED.slice(80), MIXED.slice(40, 80), MIXED.slice(0, 40)]) {
      first.clock.time += 1_000;
      await first.board.post(part);
      const feeds = await Promise.all([first, second, first, second].map(entriesOf));
      expect(feeds).toEqual(Array(4).fill(feeds[0]));
    }
    expect(await entriesOf(second)).toHaveLength(3);
  });
});

it.skipIf(store === 'cloudflare').each([
  ['calibrated', {}],
  ['calibrated', { from: '2000-01-01' }],
  ['collabskill', {}],
])('a new agent is compared at one sequence while a fit runs on a large %s board, given %j', async (model, filter) => {
  const [started, { opened, open }] = [gate(), gate()];
  async function runner(name, inputs) {
    if (name === 'followFit' || name === 'slowFit') {
      started.open();
      await opened;
    }
    return runInline(name, inputs);
  }
  const { board, visitor } = await startService({ runner });
  await board.update({ model });
  for (const id of ['A', 'B']) await board.post(played(id, 10_000, 50, crew('w', 20)));
  const earlier = visitor.compare('A', 'B', filter);
  await started.opened;
  const { sequence } = await board.post(episode('new', 'w1', 50, { task: 't1' }));
  const later = Promise.all([visitor.compare('new', 'A', filter), visitor.agent('new', filter)]);
  await visitor.episodes();
  open();

  await earlier;
  const [comparison, report] = await later;
  const rated = { mu: expect.any(Number) };
  expect(comparison).toMatchObject({ sequence, tied: true, agents: [{ rating: { n: 1 }, estimate: rated }, {}] });
  expect(report).toMatchObject({ sequence, rating: { n: 1 }, confidence: { sequence, estimate: rated } });
});
