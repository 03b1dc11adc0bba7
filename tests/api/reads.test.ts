import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { allRoutes } from '../../src/http/routes/index.ts';
import { rank } from '../../src/index.ts';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';
import { expectRatings, PAPER, textbookFilter } from '../support/textbook.ts';

const OCCUPATIONS = ['13-2011.00', '13-2011.01', '13-1071.00', '15-1252.00', undefined];

/** Synthetic: A is far ahead, and B and C are level. */
const EPISODES = Array.from({ length: 90 }, (_, index) =>
  episode('ABC'[index % 3], `w${index % 7}`, [70, 50, 50.5][index % 3] + ((index * 37) % 23), {
    task: `t${index % 4}`,
    occupation: OCCUPATIONS[index % 5],
    sector: index % 2 ? '52' : '31-33',
    completedAt: `2026-03-${String(1 + (index % 10)).padStart(2, '0')}T23:59:59Z`,
    effort: index % 3 === 0 ? { costUsd: 0.31, minutes: index } : undefined,
  }),
);

async function filledService() {
  const service = await startService();
  await service.board.post(EPISODES);
  return service;
}

describe('the leaderboard', () => {
  it.each(['collabskill', 'calibrated'])("is the library's, with the board, sequence and hash (%s)", async (model) => {
    const { visitor } = await filledService();
    const { board, sequence, hash, ...leaderboard } = await visitor.leaderboard({ model, pairs: true });
    expect([board, sequence, hash.length]).toEqual(['main', 91, 64]);
    const rounded = (value) =>
      JSON.parse(JSON.stringify(value, (_, item) => (typeof item === 'number' ? Number(item.toFixed(4)) : item)));
    expect(rounded(leaderboard)).toEqual(rounded(rank(EPISODES, { model, pairs: true })));
  });

  it.each([
    [{ occupation: '13' }, ({ occupation }) => occupation?.startsWith('13')],
    [{ occupation: '13-0000' }, ({ occupation }) => occupation?.startsWith('13')],
    [{ occupation: '13-2011' }, ({ occupation }) => occupation?.startsWith('13-2011')],
    [{ occupation: '13-2011.00' }, ({ occupation }) => occupation === '13-2011.00'],
    [{ occupation: '23' }, () => false],
    [{ sector: '32' }, ({ sector }) => sector === '31-33'],
    [{ from: '2026-03-04', to: '2026-03-06' }, ({ completedAt }) => /-0[456]T/.test(completedAt)],
    [{ sector: '52', asOf: 31 }, ({ sector }, index) => sector === '52' && index < 30],
  ])('refits on the episodes that match %j', async (filter, matches) => {
    const { visitor } = await filledService();
    const wanted = EPISODES.filter(matches);
    expectRatings(await visitor.leaderboard({ ...filter, ...PAPER }), textbookFilter(wanted).agents);
    expect((await visitor.episodes(filter)).episodes.map(({ score }) => score)).toEqual(
      wanted.map(({ score }) => score),
    );
  });

  it('pages and searches without changing ranks', async () => {
    const { visitor, board } = await filledService();
    await board.putAgent('B', { model: 'Heron-Large' });
    const { entries } = await visitor.leaderboard();
    expect(await visitor.leaderboard({ limit: 1, offset: 1 })).toMatchObject({ total: 3, entries: [entries[1]] });
    expect(await visitor.leaderboard({ search: 'heron' })).toMatchObject({
      total: 1,
      entries: [entries.find(({ id }) => id === 'B')],
    });
  });

  it('follows the parameters of its board', async () => {
    const { operator } = await startService();
    const parameters = { mu0: 35, sigma0: 10, beta: 15, k: 2 };
    await operator.createBoard({ id: 'wide', parameters });
    await operator.board('wide').post(EPISODES);
    const leaderboard = await operator.board('wide').leaderboard();
    expect(leaderboard.parameters).toEqual(parameters);
    expectRatings(leaderboard, textbookFilter(EPISODES, parameters).agents);
  });

  it('marks who is statistically tied', async () => {
    const { visitor } = await filledService();
    const { confidence } = await visitor.leaderboard({ include: ['confidence'] });
    expect(confidence.entries.map(({ tied, rankRange }) => [tied, rankRange])).toEqual([
      [{ leader: false, above: false, below: false }, [1, 1]],
      [{ leader: false, above: false, below: true }, [2, 3]],
      [{ leader: false, above: true, below: false }, [2, 3]],
    ]);
  });

  it('accounts for every episode', async () => {
    const { visitor, board, addVendor } = await startService();
    await (await addVendor('Acme', ['V'])).board.post([1, 2, 3, 4, 5, 6].map((score) => episode('V', 'h', score)));
    await board.review({ action: 'accept', episodes: [3, 4] });
    await board.post(episode('V', undefined, 7, { solo: true }));
    await board.review({ action: 'reject', episodes: [5, 6], reason: 'No log' });
    await board.void(4, 'Copied');
    for (const score of [10, 11]) await board.regrade(3, score, 'Appeal');
    await board.retireAgent('V', 'Replaced');
    await board.update({ parameters: { k: 2 }, reason: 'Fairer to newcomers' });
    const { agents, parameters } = (await visitor.leaderboard({ include: ['transparency'] })).transparency;
    expect(parameters).toMatchObject([
      { sequence: 1, k: 3 },
      { k: 2, reason: 'Fairer to newcomers' },
    ]);
    expect(agents).toMatchObject([
      {
        id: 'V',
        retired: { reason: 'Replaced', at: '2026-06-01T00:00:00.000Z' },
        counts: { counted: 1, solo: 1, pending: 2, rejected: 2, voided: 1, regraded: 1, vendorPosted: 1 },
        reasons: [
          { action: 'reject', reason: 'No log', count: 2 },
          { action: 'regrade', reason: 'Appeal', count: 2 },
          { action: 'void', reason: 'Copied', count: 1 },
        ],
      },
    ]);
  });

  it('compares teams with solo baselines', async () => {
    const { visitor, board } = await filledService();
    await board.post(episode('A', undefined, 80, { solo: true, task: 't0' }));
    const teams = EPISODES.filter(({ agent, task }) => agent === 'A' && task === 't0');
    expect((await visitor.leaderboard({ include: ['robustness'] })).robustness.solo.overall).toMatchObject({
      episodes: teams.length,
      wins: teams.filter(({ score }) => score > 80).length,
    });
  });
});

describe('an agent', () => {
  it('has neighbours, gaps, standings by kind of work, and effort', async () => {
    const { visitor, board } = await filledService();
    await board.update(PAPER);
    const { entries } = await visitor.leaderboard();
    const middle = await visitor.agent(entries[1].id);
    expect(middle).toMatchObject({
      rank: 2,
      ranked: 3,
      neighbours: { above: entries[0], below: entries[2] },
      effort: { costUsd: null },
    });
    expect(middle.confidence.above).toMatchObject({ b: 'A', tied: false, episodesToSeparate: 0 });
    expect(middle.confidence.below).toSatisfy(({ tied, episodesToSeparate }) => tied && episodesToSeparate !== 0);

    const { occupations, sectors, effort } = await visitor.agent('A');
    const inBusiness = textbookFilter(EPISODES.filter(({ occupation }) => occupation?.startsWith('13'))).agents.A;
    expect(occupations).toMatchObject([
      { code: '13', rank: 1, ranked: 3, n: 18, mu: expect.closeTo(inBusiness.mu, 8) },
      { code: '15', n: 6 },
    ]);
    expect(sectors.map(({ title, n }) => [title, n])).toEqual([
      ['Manufacturing', 15],
      ['Finance and Insurance', 15],
    ]);
    expect(effort).toMatchObject({ costUsd: { n: 30, mean: 0.31 }, minutes: { mean: 43.5 } });
  });

  it('compares alike from either side', async () => {
    const { visitor, board } = await filledService();
    const [ab, ba] = [await visitor.compare('B', 'C'), await visitor.compare('C', 'B')];
    expect([ab.difference + ba.difference, ab.pBetter + ba.pBetter]).toEqual([0, expect.closeTo(1, 12)]);
    await board.putAgent('idle');
    expect(await visitor.compare('A', 'idle')).toSatisfy(
      ({ pBetter, warnings }) => pBetter === undefined && warnings[0].code === 'unranked',
    );
    expect((await refusalOf(visitor.compare('A', 'nobody'))).status).toBe(404);
  });

  it('keeps its rank when retired, and takes no new episode until reinstated', async () => {
    const { board } = await filledService();
    await board.retireAgent('A', 'Discontinued');
    await board.putAgent('A', { model: 'm' });
    expect((await board.leaderboard()).entries[0]).toMatchObject({
      id: 'A',
      n: 30,
      retired: { reason: 'Discontinued' },
    });
    expect((await refusalOf(board.post(episode('A', 'h', 1)))).detail).toContain('retired');
    expect((await board.post(EPISODES[0])).episodes[0].status).toBe('duplicate');
    await board.reinstateAgent('A');
    expect((await board.post(episode('A', 'h', 1))).episodes[0].status).toBe('counted');
  });

  it('keeps the fields that an edit leaves out, and cannot be its own ancestor', async () => {
    const { board } = await startService();
    await board.putAgent('v1', { name: 'Orca', version: '1', model: 'm' });
    await board.putAgent('v2', { name: 'Orca', version: '2', supersedes: 'v1' });
    expect(await board.putAgent('v1', { model: null })).toEqual({ sequence: 4, id: 'v1', name: 'Orca', version: '1' });
    expect((await board.putAgent('v1', { model: null })).sequence).toBe(4);
    expect((await refusalOf(board.putAgent('v2', { version: '1' }))).status).toBe(409);
    expect((await refusalOf(board.agent('v2', { asOf: 2 }))).status).toBe(404);
    expect((await board.agent('v1')).supersededBy).toEqual(['v2']);
    expect((await refusalOf(board.putAgent('v1', { supersedes: 'v2' }))).status).toBe(422);
  });

  describe('on a board with too many agents to replay', () => {
    const many = Array.from({ length: 19_990 }, (_, index) =>
      episode(index % 3 ? 'busy' : `a${(index / 3) % 700}`, `w${index % 97}`, (index * 31) % 101),
    );
    const scoreAfter = (count, id) =>
      rank(many.slice(0, count), PAPER).entries.find((entry) => entry.id === id)?.conservative ?? -3;

    it("still has the exact effect of each of an agent's own episodes", async () => {
      const { board } = await startService();
      for (const half of [many.slice(0, 8_000), many.slice(8_000, 16_000)]) await board.post(half);
      const { movement } = await board.history('a1', { model: 'collabskill' });
      const own = many
        .slice(0, 16_000)
        .flatMap(({ agent }, index) => (agent === 'a1' ? scoreAfter(index + 1, 'a1') - scoreAfter(index, 'a1') : []));
      expect(movement).toMatchObject({ explainedSince: 1, unexplained: 0, ownEntries: 8, otherEntries: 15_992 });
      expect(movement.listedSince).toBeGreaterThan(3_000);
      expect(movement.own).toBeCloseTo(
        own.reduce((sum, effect) => sum + effect),
        6,
      );
      expect(movement.to).toBeCloseTo(scoreAfter(16_000, 'a1'), 6);
    });

    it('says which part it left unexplained, if the agent has very many', async () => {
      const { board } = await startService();
      for (const half of [many.slice(0, 10_000), many.slice(10_000)]) await board.post(half);
      const { movement } = await board.history('busy', { model: 'collabskill' });
      const scoreThen = scoreAfter(movement.explainedSince - 1, 'busy');
      expect(movement.explainedSince).toBeGreaterThan(1);
      expect(movement.unexplained).toBeCloseTo(scoreThen + 3, 6);
      expect(movement.own + movement.others).toBeCloseTo(scoreAfter(19_990, 'busy') - scoreThen, 6);
    });
  });
});

describe('episodes', () => {
  it.each(['oldest', 'newest'])('page without gap or repeat, %s first', async (order) => {
    const { visitor } = await filledService();
    const numbers = [];
    for (let after: number; after !== null; ) {
      const page = await visitor.episodes({ agent: 'B', order, after, limit: 10 });
      numbers.push(...page.episodes.map(({ number }) => number));
      after = page.next;
    }
    expect(order === 'oldest' ? numbers : numbers.reverse()).toEqual(
      Array.from({ length: 30 }, (_, index) => 3 + 3 * index),
    );
  });

  it('are only the entries that record one', async () => {
    const { visitor } = await filledService();
    for (const number of [1, 92, 2 ** 31 - 1]) expect((await refusalOf(visitor.episode(number))).status).toBe(404);
  });
});

it('the feed tells each change of rank once, newest first', async () => {
  const { board, call, clock } = await startService();
  for (const batch of [
    [episode('A', 'h', 50), episode('B', 'h', 40)],
    [episode('A', 'h', 50)],
    [episode('B', 'h', 100), episode('B', 'h', 100)],
  ]) {
    clock.time += 1_000;
    await board.post(batch);
  }
  const titles = async (query) =>
    [...(await call('GET', `${MAIN}/feed.atom${query}`)).text.matchAll(/<title>(.*)<\/title>/g)]
      .slice(1)
      .map(([, title]) => title);
  expect(await titles('')).toEqual(['B rises from #2 to #1; A falls from #1 to #2', 'A enters at #1; B enters at #2']);
  expect(await titles('?agent=A')).toEqual(['A falls from #1 to #2', 'A enters at #1']);
});

it("users' text stays text in URLs, spreadsheets, badges and feeds", async () => {
  const { board, call, visitor } = await startService();
  const id = '=1+1/<b>&"50%"?#é';
  await board.post(episode(id, 'h', 3, { task: '@SUM(A1)\u2028x' }));
  expect((await visitor.agent(id)).id).toBe(id);
  expect(Papa.parse((await call('GET', `${MAIN}/episodes.csv`)).text, { header: true }).data[0]).toMatchObject({
    agent: `'${id}`,
    task: "'@SUM(A1)\u2028x",
  });
  expect((await call('GET', `${MAIN}/feed.atom`)).text).toSatisfy(
    (xml) => xml.includes('&lt;b&gt;&amp;') && !xml.includes('<b>'),
  );
});

it('every JSON read matches its schema, with no field left undocumented', async () => {
  const { call, key, board } = await filledService();
  await board.regrade(2, 1, 'Why');
  await board.attachEvidence(2, 'memo.md', new Blob(['A memo.']));
  const { token } = await board.apply({ vendor: 'Birch', agent: 'Twig', contact: 'team@birch.example' });
  await board.createRelease({ name: 'v0', asOf: 4 });
  await board.createRelease({ name: 'v1' });
  const queries = {
    leaderboard: '?pairs=true&include=confidence,robustness,transparency,coverage',
    compare: '?a=A&b=B',
    getAgent: '?include=pending',
    findWorker: '?id=w1',
  };
  const reads = Object.values(allRoutes())
    .flat()
    .filter(({ method, returns }) => method === 'get' && typeof returns !== 'string');
  for (const { name, path, role, returns } of reads) {
    const params = { board: 'main', id: 'A', number: 2, name: path.includes('/releases/') ? 'v1' : 'memo.md' };
    const url = path.replace(/{(\w+)}/g, (_, param) => params[param]) + (queries[name] ?? '');
    const { json } = await call('GET', url, { key: role === 'applicant' ? token : key });
    expect(returns.parse(json)).toEqual(json);
  }
});
