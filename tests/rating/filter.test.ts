import { describe, expect, it } from 'vitest';
import { designOf } from '../../scripts/design-of.ts';
import { syntheticBoard } from '../../scripts/synthetic-board.ts';
import { needsRefit } from '../../src/rating/calibrated/drift.ts';
import {
  addEpisode,
  agentRatings,
  currentFit,
  removeEpisode,
  startFilter,
  startReplay,
} from '../../src/rating/calibrated/filter.ts';
import { fitCalibrated } from '../../src/rating/calibrated/fit.ts';
import { NO_TASK, selectRows } from '../../src/rating/design.ts';
import { seededRandom } from '../../src/rating/random.ts';
import { textbookHeldModel } from '../support/textbook.ts';

const CHOSEN = { assignment: 'chosen' };
const IMPROVING = 'workers improve, and one agent comes later';
const range = (length) => [...Array(length).keys()];
const near = (values, digits = 8) => Array.from(values, (value) => expect.closeTo(value, digits));
const synthetic = (shape, seed = 1) => syntheticBoard(shape, seededRandom(seed)).design;
const episodesOf = ({ agent, worker, task, score, day }) =>
  range(score.length).map((row) => ({
    agent: agent[row],
    worker: worker[row],
    task: task[row],
    score: score[row],
    day: day?.[row],
  }));

function expectRatings(filter, { mu, sigma }) {
  const now = agentRatings(filter);
  expect([[...now.mu], [...now.sigma]]).toEqual([near(mu), near(sigma)]);
}

describe.each([
  ['every term', CHOSEN],
  ['no optional term', { simulated: true }],
])('the live filter, with %s', (_, options) => {
  const design = synthetic({ agents: 3, episodes: 80, workers: 12, tasks: 8, bias: IMPROVING });
  const fit = fitCalibrated(design, options);
  const episodes = episodesOf(design);
  const [newWorker, newTask] = [design.workers.length, design.tasks.length];
  const later = [
    { agent: 0, worker: 1, task: 2, score: 91, day: 40 },
    { agent: 1, worker: newWorker, task: 0, score: 55, day: 40 },
    { agent: 2, worker: newWorker, task: newTask, score: 70, day: 41 },
    { agent: 3, worker: 4, task: NO_TASK, score: 99, day: 3 },
  ];

  it('starts at the fit, and can cross to a thread', () => {
    expectRatings(structuredClone(startFilter(fit, design)), fit.agents);
  });

  it('moves as a dense solve does with the same effects held', () => {
    const filter = startFilter(fit, design);
    for (const episode of later) addEpisode(filter, episode);
    removeEpisode(filter, episodes[5]);
    const before = textbookHeldModel(fit, episodes, episodes);
    const after = textbookHeldModel(fit, episodes, [...episodes.toSpliced(5, 1), ...later]);
    const known = (agent, value) => (agent < 3 ? value : 0);
    expectRatings(filter, {
      mu: after.mu.map((mu, i) => mu + known(i, fit.agents.mu[i] - before.mu[i])),
      sigma: after.variance.map((variance, i) =>
        Math.sqrt(variance + known(i, fit.agents.sigma[i] ** 2 - before.variance[i])),
      ),
    });
    const { agents, workers, covariance } = currentFit(filter);
    expect([agents.best.length, workers.mu.length, covariance.length]).toEqual([4, newWorker + 1, 16]);
  });

  it('takes episodes back in any order', () => {
    const filter = startFilter(fit, design);
    for (const episode of later.slice(0, 3)) addEpisode(filter, episode);
    for (const place of [1, 0, 2]) removeEpisode(filter, later[place]);
    expectRatings(filter, fit.agents);
    const { covariance, workers } = currentFit(filter);
    expect([...covariance]).toEqual(near(fit.covariance));
    expect([...workers.mu.subarray(0, newWorker)]).toEqual(near(fit.workers.mu, 6));
    expect([...workers.sigma.subarray(0, newWorker)]).toEqual(near(fit.workers.sigma));
  });

  it.each([0, 50])("replays from episode %i, through a correction, to the fit's own figures", (first) => {
    const replay = startReplay(startFilter(fit, design), episodes.slice(0, first));
    addEpisode(replay, later[1]);
    expect(agentRatings(replay).sigma[0]).toBeGreaterThan(fit.agents.sigma[0]);
    for (const episode of episodes.slice(first).reverse()) addEpisode(replay, episode);
    removeEpisode(replay, later[1]);
    expectRatings(replay, fit.agents);
  });
});

it('takes the first episode of an empty board, and asks for a fit', () => {
  const design = designOf([]);
  const filter = startFilter(fitCalibrated(design), design);
  expect(needsRefit(filter)).toBe(false);
  addEpisode(filter, { agent: 0, worker: 0, task: 0, score: 70 });
  expect(needsRefit(filter)).toBe(true);
});

describe('after 2% of growth', () => {
  const BOARD = { agents: 4, episodes: 2040, workers: 400, tasks: 30 };
  /** The episodes with the highest key come last. */
  const GROWTHS = {
    'of any kind': () => 0,
    "all one agent's": ({ agent }) => Number(agent === 1),
    'all from new workers': ({ worker }) => worker,
    'all from new tasks': ({ task }) => task,
  };

  function grow(shape, key, assignment, change = () => {}) {
    const source = synthetic({ ...BOARD, ...shape });
    const keys = episodesOf(source).map(key);
    const design = selectRows(
      source,
      range(2040).sort((a, b) => keys[a] - keys[b]),
    );
    change(design);
    const earlier = selectRows(design, range(2000));
    const filter = startFilter(fitCalibrated(earlier, { assignment }), earlier);
    for (const episode of episodesOf(design).slice(2000)) addEpisode(filter, episode);
    const [now, full] = [agentRatings(filter), fitCalibrated(design, { assignment }).agents];
    const errors = full.sigma.map(
      (sigma, i) => Math.max(Math.abs(now.mu[i] - full.mu[i]), Math.abs(now.sigma[i] - sigma)) / sigma,
    );
    return { error: Math.max(...errors), refit: needsRefit(filter) };
  }

  it.each([
    ['random', {}],
    ['chosen', { workers: 30 }],
  ])('follows ordinary growth to within 0.15 σ, with no refit (%s, %j)', (assignment, shape) => {
    const { error, refit } = grow(shape, GROWTHS['of any kind'], assignment);
    expect(error).toBeLessThan(0.15);
    expect(refit).toBe(false);
  });

  describe.each([undefined, 'skilled workers prefer an agent', IMPROVING, 'one agent gets the easy tasks'])(
    'with the bias %s',
    (bias) => {
      it.each(Object.keys(GROWTHS))('is within 0.15 σ of growth %s, or asks for a refit', (growth) => {
        const { error, refit } = grow({ bias }, GROWTHS[growth], 'chosen');
        expect(refit || error < 0.15).toBe(true);
      });
    },
  );

  it('asks for a refit when a newcomer is established by it', () => {
    const newcomer = (design) => design.agent.fill(design.agents.push('newcomer') - 1, 2000);
    expect(grow({}, () => 0, 'random', newcomer).refit).toBe(true);
  });
});
