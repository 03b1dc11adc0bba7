import fc from 'fast-check';
import { inv, multiply, transpose } from 'mathjs';
import { describe, expect, it } from 'vitest';
import { designOf } from '../../scripts/design-of.ts';
import { syntheticBoard } from '../../scripts/synthetic-board.ts';
import { fitCalibrated } from '../../src/rating/calibrated/fit.ts';
import { canonical } from '../../src/rating/canonical.ts';
import { fitPublished } from '../../src/rating/published/information-form.ts';
import { PUBLISHED_PARAMETERS } from '../../src/rating/published/parameters.ts';
import { tallyDesign } from '../../src/rating/published/tallies.ts';
import { seededRandom } from '../../src/rating/random.ts';
import { rankScores } from '../../src/rating/ranking.ts';
import { kendallTau } from '../../src/rating/robustness/kendall.ts';
import { leaveOneOut } from '../../src/rating/robustness/leave-one-out.ts';
import { publishedRefitter, skillsWithout, weightedFitter } from '../../src/rating/robustness/published-refitter.ts';
import { assessRobustness } from '../../src/rating/robustness/robustness.ts';

const OTHER_PARAMETERS = { mu0: 35, sigma0: 8, beta: 12, k: 2 };
const range = (length) => [...Array(length).keys()];
const average = (values) => values.reduce((total, value) => total + value) / values.length;

function syntheticEpisodes(shape) {
  const { agents, workers, tasks, agent, worker, task, score } = syntheticBoard(shape, seededRandom(1)).design;
  return Array.from(score, (value, row) => ({
    agent: agents[agent[row]],
    worker: workers[worker[row]],
    task: tasks[task[row]],
    score: value,
  }));
}

const assess = (episodes, { solo = [], parameters = PUBLISHED_PARAMETERS, ...options } = {}) =>
  assessRobustness(designOf(episodes), solo, parameters, { draws: 50, ...options });

/** The published model from one dense inverse over agents and workers together. */
function denseSkills(episodes, agents, { mu0, sigma0, beta }) {
  const ids = [...agents, ...new Set(episodes.map(({ worker }) => worker))];
  const x = episodes.map(({ agent, worker }) => ids.map((id) => Number(id === agent || id === worker)));
  const precision = multiply(transpose(x), x);
  for (const i of ids.keys()) precision[i][i] += (beta / sigma0) ** 2;
  const covariance = inv(precision);
  const mean = multiply(
    covariance,
    multiply(
      transpose(x),
      episodes.map(({ score }) => score - 2 * mu0),
    ),
  );
  return agents.map((_, i) => ({ mu: mu0 + mean[i], sigma: beta * Math.sqrt(covariance[i][i]) }));
}

function denseRanks(episodes, agents, parameters) {
  const scores = denseSkills(episodes, agents, parameters).map(({ mu, sigma }, i) =>
    episodes.some(({ agent }) => agent === agents[i]) ? mu - parameters.k * sigma : -Infinity,
  );
  return scores.map((own) => 1 + scores.filter((other) => other > own + 1e-6).length);
}

/** τ-b from its definition. */
function pairwiseTau(a, b) {
  const product = (x, y) =>
    x.flatMap((_, i) => x.map((_, j) => Math.sign(x[i] - x[j]) * Math.sign(y[i] - y[j]))).reduce((s, v) => s + v, 0);
  const scale = Math.sqrt(product(a, a) * product(b, b));
  return scale > 0 ? product(a, b) / scale : null;
}

it("computes Kendall's τ-b as its definition does, ties included", () => {
  const property = fc.property(fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { maxLength: 15 }), (pairs) => {
    const columns = [0, 1].map((side) => pairs.map((pair) => pair[side]));
    const expected = pairwiseTau(...columns);
    const tau = kendallTau(...columns.map((scores) => rankScores(range(pairs.length).map(String), scores)));
    expect(tau).toEqual(expected === null ? null : expect.closeTo(expected, 12));
  });
  fc.assert(property, { seed: 1 });
});

describe('the bootstrap', () => {
  const episodes = [
    { agent: 'auk', worker: 'w1', score: 80 },
    { agent: 'auk', worker: 'w2', score: 55 },
    { agent: 'bee', worker: 'w1', score: 70 },
    { agent: 'cod', worker: 'w2', score: 75 },
  ];

  it('approaches the average over all 256 resamples of four episodes', () => {
    const { bootstrap } = assess(episodes, { draws: undefined });
    const agents = bootstrap.agents.map(({ id }) => id);
    const resample = (code) => range(4).map((pick) => episodes[(code >> (2 * pick)) & 3]);
    const ranks = range(256).map((code) => denseRanks(resample(code), agents, PUBLISHED_PARAMETERS));
    expect(bootstrap.draws).toBe(10_000);
    expect(bootstrap.meanTau).toBeCloseTo(average(ranks.map((rank) => pairwiseTau([1, 2, 3], rank))), 1.5);
    for (const [i, { firstShare, meanRank }] of bootstrap.agents.entries()) {
      expect(firstShare).toBeCloseTo(average(ranks.map((rank) => Number(rank[i] === 1))), 1.5);
      expect(meanRank).toBeCloseTo(average(ranks.map((rank) => rank[i])), 1.3);
    }
  });

  it('weights rows as a dense fit of the repeated episodes does', () => {
    const { design } = canonical(designOf(syntheticEpisodes({ agents: 4, episodes: 40, workers: 7, tasks: 3 })));
    const copies = Uint8Array.from(range(40), (row) => row % 3);
    const repeated = range(40).flatMap((row) =>
      range(copies[row]).map(() => ({
        agent: design.agents[design.agent[row]],
        worker: design.workers[design.worker[row]],
        score: design.score[row],
      })),
    );
    const { mu, sigma } = weightedFitter(design, OTHER_PARAMETERS)(copies).skills;
    const expected = denseSkills(repeated, design.agents, OTHER_PARAMETERS);
    expect([...mu]).toEqual(expected.map((skill) => expect.closeTo(skill.mu, 8)));
    expect([...sigma]).toEqual(expected.map((skill) => expect.closeTo(skill.sigma, 8)));
  });

  it('follows its seed and its number of draws', () => {
    expect(assess(episodes, { seed: 7, draws: 33 }).bootstrap).toMatchObject({ seed: 7, draws: 33 });
    expect(assess(episodes, { seed: 7 }).bootstrap.agents).not.toEqual(assess(episodes, { seed: 8 }).bootstrap.agents);
    expect(assess(episodes, { draws: 0 }).bootstrap).toBeNull();
    expect(() => assess(episodes, { draws: 1.5 })).toThrow('whole number');
  });
});

describe.each([PUBLISHED_PARAMETERS, OTHER_PARAMETERS])('leaving one out, with %j', (parameters) => {
  // Workers are small enough to be downdated, and tasks large enough to be refitted.
  const episodes = syntheticEpisodes({ agents: 6, episodes: 60, workers: 16, tasks: 3, agentSd: 2 });

  it('downdates to the ratings of a dense refit', () => {
    const design = designOf(episodes);
    const rows = range(60).filter((row) => design.task[row] === 0);
    const { mu, sigma } = skillsWithout(fitPublished(tallyDesign(design), parameters), design, Int32Array.from(rows));
    const expected = denseSkills(
      episodes.filter((_, row) => !rows.includes(row)),
      design.agents,
      parameters,
    );
    expect([...mu]).toEqual(expected.map((skill) => expect.closeTo(skill.mu, 8)));
    expect([...sigma]).toEqual(expected.map((skill) => expect.closeTo(skill.sigma, 8)));
  });

  it.each([
    ['worker', 'leaveOneWorkerOut'],
    ['task', 'leaveOneTaskOut'],
  ])('agrees with dense refits without each %s', (unit, field) => {
    const result = assess(episodes, { parameters })[field];
    const agents = result.agents.map(({ id }) => id);
    const units = [...new Set(episodes.map((episode) => episode[unit]))];
    const ranks = units.map((left) =>
      denseRanks(
        episodes.filter((episode) => episode[unit] !== left),
        agents,
        parameters,
      ),
    );
    const taus = ranks.map((rank) => pairwiseTau(denseRanks(episodes, agents, parameters), rank));
    expect(result).toEqual({
      tried: units.length,
      total: units.length,
      leaderHolds: average(ranks.map((rank) => Number(rank[0] === 1))),
      orderHolds: average(taus.map((tau) => Number(tau === 1))),
      meanTau: expect.closeTo(average(taus), 9),
      lowestTau: expect.closeTo(Math.min(...taus), 9),
      agents: agents.map((id, i) => ({
        id,
        best: Math.min(...ranks.map((rank) => rank[i])),
        worst: Math.max(...ranks.map((rank) => rank[i])),
      })),
    });
  });

  it('says how few it tried when the budget runs out', () => {
    const design = designOf(episodes);
    expect(leaveOneOut(publishedRefitter(design, parameters), 'worker', 1, 1)).toMatchObject({
      tried: 1,
      total: design.workers.length,
    });
  });
});

it('shows where the plain average disagrees with the published rank', () => {
  // With the same worker, able always beats lucky; but lucky mostly had the strong one.
  const meetings = [
    ['able', 'weak', 40, 20],
    ['able', 'strong', 90, 12],
    ['lucky', 'weak', 30, 12],
    ['lucky', 'strong', 80, 20],
  ];
  const episodes = meetings.flatMap(([agent, worker, score, times]) =>
    range(times).map(() => ({ agent, worker, score })),
  );
  expect(assess(episodes)).toMatchObject({
    agents: [
      { id: 'able', rank: 1, n: 32, meanScore: 58.75, averageRank: 2 },
      { id: 'lucky', rank: 2, n: 32, meanScore: 61.25, averageRank: 1 },
    ],
    averageTau: -1,
    leaveOneTaskOut: null,
  });
});

it('divides the variance as the calibrated SDs do', () => {
  const episodes = syntheticEpisodes({ agents: 3, episodes: 30, workers: 8, tasks: 5 });
  const fit = {
    ...fitCalibrated(designOf(episodes)),
    parameters: { intercept: 0, agentSd: 1, workerSd: 5, taskSd: 5, noiseSd: 7 },
  };
  expect(Object.values(assess(episodes, { model: 'calibrated', fit }).variance)).toEqual(
    [0.01, 0.25, 0.25, 0.49].map((share) => expect.closeTo(share, 12)),
  );
});

describe('teams against solo baselines', () => {
  const episodes = [30, 50, 70, 90].flatMap((skill) =>
    [-1, 0, 1].map((ease) => ({ agent: 'auk', worker: `w${skill}`, task: `t${ease}`, score: skill + ease })),
  );
  const soloAt = (score) => [-1, 0, 1].map((ease) => ({ agent: 'auk', task: `t${ease}`, score: score + ease }));

  it("counts wins over the mean solo score, by the worker's quartile", () => {
    const newcomer = { agent: 'auk', worker: 'newcomer', task: 't0', score: 63 };
    expect(assess([...episodes, newcomer], { solo: [...soloAt(40), ...soloAt(60)] }).solo).toEqual({
      overall: { episodes: 13, wins: 7, ties: 3, winRate: 7 / 13, meanGain: 133 / 13 },
      quartiles: [
        { quartile: 1, episodes: 3, wins: 0, ties: 0, winRate: 0, meanGain: -20 },
        { quartile: 2, episodes: 3, wins: 0, ties: 3, winRate: 0, meanGain: 0 },
        { quartile: 3, episodes: 3, wins: 3, ties: 0, winRate: 1, meanGain: 20 },
        { quartile: 4, episodes: 3, wins: 3, ties: 0, winRate: 1, meanGain: 40 },
      ],
      unplaced: 1,
    });
  });

  it('finds no gradient where workers do not differ', () => {
    const random = seededRandom(1);
    const lucky = range(1200).map((i) => ({
      agent: 'auk',
      worker: `w${i % 400}`,
      task: `t${i % 7}`,
      score: 100 * random(),
    }));
    const solo = range(7).map((task) => ({ agent: 'auk', task: `t${task}`, score: 50 }));
    for (const { winRate } of assess(lucky, { solo }).solo.quartiles) expect(Math.abs(winRate - 0.5)).toBeLessThan(0.1);
  });

  it('is null without a baseline of the same agent on the same task', () => {
    const solo = [
      { agent: 'bee', task: 't0', score: 1 },
      { agent: 'auk', task: 'other', score: 1 },
    ];
    expect(assess(episodes, { solo }).solo).toBeNull();
  });
});

it('does not depend on the order of episodes or the names of workers', () => {
  const episodes = syntheticEpisodes({ agents: 4, episodes: 80, workers: 20, tasks: 10, agentSd: 1 });
  const renamed = episodes
    .toReversed()
    .map((episode) => ({ ...episode, worker: [...episode.worker].reverse().join('') }));
  const solo = episodes.slice(0, 20);
  expect(assess(renamed, { solo })).toEqual(assess(episodes, { solo }));
});

it('survives JSON and names no worker, on any small board', () => {
  const episode = fc.record({
    agent: fc.constantFrom('auk', 'bee', 'cod'),
    worker: fc.nat(4).map((i) => `secret-${i}`),
    task: fc.constantFrom('t1', 't2', undefined),
    score: fc.constantFrom(0, 50, 100),
  });
  const property = fc.property(fc.array(episode, { maxLength: 10 }), (episodes) => {
    const result = assess(episodes, { solo: [{ agent: 'auk', task: 't1', score: 50 }] });
    expect(JSON.parse(JSON.stringify(result))).toStrictEqual(result);
    expect(JSON.stringify(result)).not.toContain('secret');
  });
  fc.assert(property, { seed: 1, examples: [[[]], [[{ agent: 'auk', worker: 'secret', task: 't1', score: 70 }]]] });
});

describe('of the calibrated ranking', () => {
  const options = { model: 'calibrated', assignment: 'chosen', draws: 100 };
  const board = (episodes, episode) =>
    designOf(
      range(episodes)
        .map(episode)
        .map(([agent, worker, task, score]) => ({ agent, worker, task, score })),
    );

  it("ranks as the calibrated fit does, where the paper's model is misled by easy tasks", () => {
    const design = board(200, (i) => {
      const agent = i % 2 ? 'lucky' : 'able';
      const easy = i % 20 < 16 === (agent === 'lucky');
      return [agent, `w${i % 13}`, easy ? 'easy' : 'hard', (easy ? 80 : 40) + (agent === 'able' ? 5 : 0) + (i % 3)];
    });
    const [paper, ours] = [{ draws: 0 }, options].map((given) =>
      assessRobustness(design, [], PUBLISHED_PARAMETERS, given),
    );
    expect([paper.agents[0].id, ours.agents[0].id]).toEqual(['lucky', 'able']);
    expect(ours.bootstrap.agents[0].firstShare).toBeGreaterThan(0.95);
    expect(ours.leaveOneWorkerOut).toMatchObject({ tried: 13, leaderHolds: 1 });
    const fit = fitCalibrated(design, options);
    expect(assessRobustness(design, [], PUBLISHED_PARAMETERS, { ...options, fit })).toEqual(ours);
  });

  it('finds the one worker on whom a lead rests', () => {
    const design = board(120, (i) => {
      const [worker, isFirst] = [Math.floor(i / 12), i % 2 === 0];
      const lead = worker === 0 ? 40 : -2;
      return [isFirst ? 'first' : 'second', `w${worker}`, `t${i % 3}`, 50 + (i % 5) + (isFirst ? lead : 0)];
    });
    const { agents, leaveOneWorkerOut } = assessRobustness(design, [], PUBLISHED_PARAMETERS, options);
    expect([agents[0].id, leaveOneWorkerOut.leaderHolds]).toEqual(['first', 0.9]);
  });

  it.each([0, 1, 2])('answers for a board of %i episodes', (episodes) => {
    const design = board(episodes, (i) => [`a${i}`, `w${i}`, undefined, 70]);
    const result = assessRobustness(design, [], PUBLISHED_PARAMETERS, options);
    expect(JSON.parse(JSON.stringify(result))).toEqual(result);
    expect(result.agents).toHaveLength(episodes);
  });
});
