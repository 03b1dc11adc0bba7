import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CollabSkill, rank } from '../../src/index.ts';
import { expectRatings, onPaper, PAPER, textbookFilter } from '../support/textbook.ts';

const played = (...triples) => triples.map(([agent, worker, score]) => ({ agent, worker, score }));

function live(episodes, { of, pairs, ...parameters } = {}) {
  const filter = new CollabSkill(parameters);
  for (const episode of episodes) filter.add(episode);
  return filter.leaderboard({ of, pairs });
}

describe.each([
  ['rank', (episodes, options) => rank(episodes, { ...PAPER, ...options })],
  ['CollabSkill', live],
])('%s', (_, leaderboardOf) => {
  it("gives the authors' own test case", () => {
    const episodes = played(['A1', 'H1', 3], ['A2', 'H1', 2], ['A1', 'H2', 1]);
    expectRatings(leaderboardOf(episodes), onPaper({ A1: [19 / 21, 10 / 21], A2: [8 / 21, 13 / 21] }));
    expectRatings(
      leaderboardOf(episodes, { of: 'workers' }),
      onPaper({ H1: [26 / 21, 10 / 21], H2: [1 / 21, 13 / 21] }),
    );
  });

  it('equals the dense filter on any board, with any parameters', () => {
    const id = (most) => fc.nat(most).map(String);
    const episodes = fc.array(fc.record({ agent: id(9), worker: id(3), score: fc.nat(100) }), {
      minLength: 1,
      maxLength: 40,
      size: 'max',
    });
    const spread = fc.constantFrom(0.1, 1, 2.5, 20);
    const parameters = fc.record({
      mu0: fc.integer({ min: -50, max: 50 }),
      sigma0: spread,
      beta: spread,
      k: fc.nat(4),
    });
    const property = fc.property(episodes, parameters, (all, settings) => {
      const expected = textbookFilter(all, settings);
      const agents = leaderboardOf(all.toReversed(), { ...settings, pairs: true });
      expectRatings(agents, expected.agents, 1e-7);
      expectRatings(leaderboardOf(all, { ...settings, of: 'workers' }), expected.workers, 1e-7);
      for (const { a, b, sd } of agents.pairs) expect(sd).toBeCloseTo(expected.differenceSd(a, b), 7);
      for (const [place, { conservative, id }] of agents.entries.entries()) {
        expect(conservative).toBeCloseTo(expected.agents[id].mu - settings.k * expected.agents[id].sigma, 6);
        expect(conservative).toBeLessThan((agents.entries[place - 1]?.conservative ?? Infinity) + 1e-6);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('does not depend on order', () => {
    const episodes = played(['A', 'h', 3], ['B', 'h', 0]);
    for (const order of [episodes, episodes.toReversed()]) {
      expectRatings(leaderboardOf(order), onPaper({ A: [9 / 8, 5 / 8], B: [-3 / 8, 5 / 8] }));
      expectRatings(leaderboardOf(order, { of: 'workers' }), onPaper({ h: [3 / 4, 1 / 2] }));
    }
  });

  it('stays exact after 100,000 repeats of one episode', () => {
    const n = 100_000;
    const episodes = Array(n).fill({ agent: 'A', worker: 'h', score: 3 });
    expectRatings(leaderboardOf(episodes), onPaper({ A: [(3 * n) / (2 * n + 1), (n + 1) / (2 * n + 1)] }));
  });

  it.each([Infinity, NaN, 'NaN', '50', null, undefined, -1, 100.01])('refuses the score %s by field', (score) => {
    expect(() => leaderboardOf([{ agent: 'A', worker: 'h', score }])).toThrow(/score: must be a number from 0 to 100/);
  });

  it('counts a score of zero', () => {
    expect(leaderboardOf(played(['A', 'h', 0])).entries).toMatchObject([{ id: 'A', mu: 0, n: 1, meanScore: 0 }]);
  });

  it('gives equal scores one rank, in order of id', () => {
    const { entries } = leaderboardOf(played(['B', 'h', 3], ['C', 'h', 1], ['A', 'h', 3]));
    expect(entries.map(({ id, rank }) => `${rank} ${id}`)).toEqual(['1 A', '1 B', '3 C']);
  });

  it('leaves an agent that only worked alone unranked', () => {
    const board = leaderboardOf([
      { agent: 'S', solo: true, score: 99 },
      ...played(['A', 'h', 3]),
      { agent: 'A', solo: true, score: 99 },
    ]);
    expect(board).toMatchObject({ episodes: 1, unranked: [{ id: 'S' }], warnings: [] });
    expectRatings(board, onPaper({ A: [1, 2 / 3] }));
  });

  it('is provisional up to 29 episodes', () => {
    const [fewer, enough] = [29, 30].map(
      (n) => leaderboardOf(Array(n).fill({ agent: 'A', worker: 'h', score: 3 })).entries[0],
    );
    expect([fewer.provisional, enough.provisional]).toEqual([true, false]);
  });

  it('names the groups that no worker links', () => {
    const chain = played(['A', 'h', 1], ['B', 'h', 1], ['B', 'i', 1], ['C', 'i', 1], ['D', 'j', 1]);
    const [warning] = leaderboardOf(chain).warnings;
    expect(warning).toMatchObject({ code: 'disconnected', groups: [['A', 'B', 'C'], ['D']] });
    expect(warning.message).toContain('[A, B, C] [D]');
    expect(leaderboardOf([...chain, ...played(['D', 'i', 1])]).warnings).toEqual([]);
  });

  it('says so when two ids look alike', () => {
    const { entries, warnings } = leaderboardOf(played(['Acme', 'h', 1], ['acme ', 'h', 1]));
    expect(entries).toHaveLength(2);
    expect(warnings).toMatchObject([{ code: 'similar-ids' }]);
  });

  it('takes ids that are names of object properties', () => {
    expectRatings(leaderboardOf(played(['__proto__', 'constructor', 3])), {
      ['__proto__']: { mu: 1, sigma: Math.sqrt(2 / 3) },
    });
  });

  it('has an empty board', () => {
    expect(leaderboardOf([])).toMatchObject({ episodes: 0, entries: [], unranked: [], warnings: [] });
  });

  it.each([{ sigma0: 0 }, { beta: -1 }, { k: NaN }, { sigma0: 100, beta: 0.01 }, { sigma: 1 }])(
    'refuses the options %j',
    (options) => {
      expect(() => leaderboardOf([], options)).toThrow(Object.keys(options)[0]);
    },
  );

  it('refuses a 2,001st agent', () => {
    const episodes = Array.from({ length: 2001 }, (_, index) => ({ agent: `a${index}`, solo: true, score: 1 }));
    expect(() => leaderboardOf(episodes)).toThrow('at most 2000 agents');
  });
});

it('a refused episode leaves the live filter as it was', () => {
  const filter = new CollabSkill();
  filter.add({ agent: 'A', worker: 'h', score: 3 });
  const before = filter.leaderboard();
  expect(() => filter.add({ agent: 'B', score: 3 })).toThrow('worker');
  expect(filter.leaderboard()).toEqual(before);
});

it('the calibrated model has the shape of the contract', () => {
  const episodes = played(['A', 'h', 80], ['B', 'h', 60], ['A', 'i', 70], ['B', 'i', 52]);
  const { parameters, entries, pairs, warnings } = rank(episodes, { model: 'calibrated', pairs: true });
  expect(Object.keys(parameters)).toEqual(['intercept', 'agentSd', 'workerSd', 'taskSd', 'noiseSd', 'k']);
  expect(entries[0].pFirst + entries[1].pFirst).toBeCloseTo(1);
  expect(entries[0]).toMatchObject({
    id: 'A',
    interval: [expect.any(Number), expect.any(Number)],
    rankRange: [1, expect.any(Number)],
  });
  expect(pairs).toMatchObject([{ a: 'A', b: 'B', difference: entries[0].mu - entries[1].mu }]);
  expect(warnings.map(({ code }) => code)).toEqual(['few-episodes', 'no-tasks']);
});
