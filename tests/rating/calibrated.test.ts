import fc from 'fast-check';
import { det, dot, inv, multiply, transpose } from 'mathjs';
import { describe, expect, it } from 'vitest';
import { syntheticBoard } from '../../scripts/synthetic-board.ts';
import { compareAgents, episodesToSeparate } from '../../src/rating/calibrated/compare.ts';
import { denseSolver } from '../../src/rating/calibrated/dense-solver.ts';
import { fitCalibrated } from '../../src/rating/calibrated/fit.ts';
import { heldOutWorkerEffects } from '../../src/rating/calibrated/held-out.ts';
import { iterativeSolver } from '../../src/rating/calibrated/iterative-solver.ts';
import { layOut } from '../../src/rating/calibrated/layout.ts';
import { findMode } from '../../src/rating/calibrated/mode.ts';
import { DesignBuilder, selectRows } from '../../src/rating/design.ts';
import { seededRandom } from '../../src/rating/random.ts';

function designOf(episodes) {
  const builder = new DesignBuilder();
  for (const [agent, worker, task, score] of episodes) builder.add(agent, worker, task, score);
  return builder.build();
}

const synthetic = (shape, seed = 1) => syntheticBoard(shape, seededRandom(seed)).design;
const range = (length) => [...Array(length).keys()];
const near = (values, digits) => Array.from(values, (value) => expect.closeTo(value, digits));
const codes = (fit) => fit.caveats.map(({ code }) => code);
const sdRatios = ({ agentSd, workerSd, taskSd, noiseSd }) => [agentSd, workerSd, taskSd].map((sd) => sd / noiseSd);

/** The textbook model, with every effect in one dense matrix and nothing integrated out. */
function textbook(design, ratios) {
  const sizes = [design.agents.length, design.workers.length, design.tasks.length];
  const columns = sizes.flatMap((size, factor) => range(size).map((level) => ({ factor, level })));
  /** Weights on the effects: the given level of a factor, or its average where none is given. */
  const weights = (...levels) => [
    1,
    ...columns.map(({ factor, level }) =>
      levels[factor] === undefined ? 1 / sizes[factor] : Number(levels[factor] === level),
    ),
  ];
  const y = [...design.score];
  const x = y.map((_, row) => weights(design.agent[row], design.worker[row], design.task[row]));
  const precision = multiply(transpose(x), x);
  for (const [i, { factor }] of columns.entries()) precision[i + 1][i + 1] += ratios[factor] ** -2;
  const covariance = inv(precision);
  const effects = multiply(covariance, multiply(transpose(x), y));
  return {
    weights,
    effects,
    mean: (w) => dot(w, effects),
    variance: (w) => dot(w, multiply(covariance, w)),
    squares: dot(y, y) - dot(y, multiply(x, effects)),
    logDeterminant: Math.log(det(precision)) + 2 * dot(sizes, ratios.map(Math.log)),
  };
}

/** The noise's posterior and the log density of the SD ratios, as docs/calibrated-model.md states them. */
function posteriorAt(design, ratios, prior) {
  const model = textbook(design, ratios);
  const worth = prior ? 3 / design.score.length : 0;
  const squares = model.squares + worth * 20 ** 2;
  const degrees = design.score.length - 1 + worth;
  const logPrior = prior ? ratios.reduce((total, ratio) => total + Math.log(ratio) - ratio, 0) : 0;
  const logDensity = logPrior - (degrees * Math.log(squares) + model.logDeterminant) / 2;
  return { model, logDensity, noiseSd: Math.sqrt(squares / degrees), noiseVariance: squares / (degrees - 2) };
}

describe.each([
  ['more workers than tasks', { agents: 3, episodes: 70, workers: 9, tasks: 5, agentSd: 12 }],
  ['more tasks than workers', { agents: 4, episodes: 70, workers: 5, tasks: 9, agentSd: 12 }],
])('beside dense algebra, with %s', (_, shape) => {
  const design = synthetic(shape, 2);

  it.each([true, false])('finds the mode (prior: %s)', (prior) => {
    const { parameters } = fitCalibrated(design, { prior });
    const ratios = sdRatios(parameters);
    const atMode = posteriorAt(design, ratios, prior);
    expect(parameters.noiseSd).toBeCloseTo(atMode.noiseSd, 6);
    for (const k of range(3)) {
      for (const scale of [0.99, 1.01]) {
        expect(posteriorAt(design, ratios.with(k, ratios[k] * scale), prior).logDensity).toBeLessThan(
          atMode.logDensity + 1e-6, // an SD whose mode is 0 only approaches it
        );
      }
    }
  });

  it('rates agents and workers against the average of the board', () => {
    const fit = fitCalibrated(design, { prior: false });
    const { model, noiseVariance } = posteriorAt(design, sdRatios(fit.parameters), false);
    const sides = [
      [fit.agents, design.agents.map((_, agent) => model.weights(agent))],
      [fit.workers, design.workers.map((_, worker) => model.weights(undefined, worker))],
    ];
    for (const [{ mu, sigma }, weights] of sides) {
      expect([...mu]).toEqual(near(weights.map(model.mean), 6));
      expect([...sigma]).toEqual(
        near(
          weights.map((w) => Math.sqrt(model.variance(w) * noiseVariance)),
          6,
        ),
      );
    }
  });

  it('mixes over the agent ratio as a fine quadrature does', () => {
    const fit = fitCalibrated(design);
    let [mass, first, second] = [0, 0, 0];
    for (let logRatio = -6; logRatio < 3; logRatio += 0.2) {
      const ratios = sdRatios(fit.parameters).with(0, Math.exp(logRatio));
      const { model, logDensity, noiseVariance } = posteriorAt(design, ratios, true);
      const gap = model.weights(0).map((weight, at) => weight - model.weights(1)[at]);
      const density = Math.exp(logDensity + logRatio);
      mass += density;
      first += density * model.mean(gap);
      second += density * (model.mean(gap) ** 2 + model.variance(gap) * noiseVariance);
    }
    const { difference, sd } = compareAgents(fit, 0, 1);
    expect(difference).toBeCloseTo(first / mass, 2);
    expect(sd).toBeCloseTo(Math.sqrt(second / mass - (first / mass) ** 2), 2);
  });

  it("learns a worker's effect without the episode held out", () => {
    const { parameters } = fitCalibrated(design);
    const rows = [0, 17, 69];
    const expected = rows.map((left) => {
      const rest = selectRows(design, range(70).toSpliced(left, 1));
      const worker = rest.workers.indexOf(design.workers[design.worker[left]]);
      return textbook(rest, sdRatios(parameters)).effects[1 + rest.agents.length + worker];
    });
    expect(heldOutWorkerEffects(design, parameters, Int32Array.from(rows))).toEqual(near(expected, 4));
  });
});

it('agrees with the analysis of variance on a balanced board', () => {
  // Agent means 50, 60 and 70 over two episodes: mean squares of 200 between and 8 within.
  const scores = { auk: [48, 52], bee: [58, 62], cod: [68, 72] };
  const episodes = Object.entries(scores).flatMap(([agent, pair]) => pair.map((score) => [agent, 'w', 't', score]));
  const { parameters, agents } = fitCalibrated(designOf(episodes), { prior: false });
  expect(parameters.noiseSd).toBeCloseTo(Math.sqrt(8), 1);
  expect(parameters.agentSd).toBeCloseTo(Math.sqrt((200 - 8) / 2), 1);
  expect(parameters).toMatchObject({ workerSd: 0, taskSd: 0 });
  expect([...agents.mu]).toEqual(near([50.4, 60, 69.6], 2));
});

describe('the iterative solver', () => {
  const layout = layOut(synthetic({ agents: 30, episodes: 2000, workers: 500, tasks: 150 }));
  const ratios = Float64Array.of(0.1, 0.5, 0.7);
  const [dense, iterative] = [denseSolver(layout), iterativeSolver(layout, { probes: 12, seed: 1 })];

  it("gives the dense solver's effects and agent covariance", () => {
    expect([...iterative(ratios).solve(layout.totals)]).toEqual(near(dense(ratios).solve(layout.totals), 4));
    expect([...iterative(ratios).agentCovariance()]).toEqual(near(dense(ratios).agentCovariance(), 6));
  });

  it('samples variances that approach the exact ones', () => {
    const exact = dense(ratios).variances();
    const sampled = iterativeSolver(layout, { probes: 400, seed: 1 })(ratios).variances();
    expect(Math.max(...exact.map((value, at) => Math.abs(sampled[at] / value - 1)).subarray(1))).toBeLessThan(0.08);
  });

  it('finds SDs within 1% of the exact ones', () => {
    const [exact, sampled] = [dense, iterative].map((solver) => findMode(layout, solver, true, ratios).ratios);
    for (const k of range(3)) expect(Math.abs(Math.sqrt(sampled[k] / exact[k]) - 1)).toBeLessThan(0.01);
  });
});

describe.each([
  ['a small board', { agents: 6, episodes: 120, workers: 40, tasks: 30 }, false],
  ['a board for the iterative solver', { agents: 6, episodes: 4000, workers: 1100, tasks: 1000 }, true],
])('%s', (_, shape, approximate) => {
  const design = synthetic(shape);
  const fit = fitCalibrated(design);

  it('says whether it is approximate', () => {
    expect(codes(fit).includes('approximate')).toBe(approximate);
  });

  it('gives the same figures whatever the order of episodes and the names of workers and tasks', () => {
    const other = designOf(
      range(shape.episodes)
        .reverse()
        .map((row) => [
          design.agents[design.agent[row]],
          `p${design.worker[row]}`,
          `q${design.task[row]}`,
          design.score[row],
        ]),
    );
    const again = fitCalibrated(other);
    expect(again.parameters).toEqual(fit.parameters);
    for (const [name, column] of Object.entries(fit.agents)) {
      expect(design.agents.map((id) => again.agents[name][other.agents.indexOf(id)])).toEqual([...column]);
    }
    const mus = design.workers.map((_, worker) => again.workers.mu[other.workers.indexOf(`p${worker}`)]);
    expect(mus).toEqual(near(fit.workers.mu, 6));
  });

  it('is plain data', () => {
    expect(structuredClone(fit)).toStrictEqual(fit);
  });
});

describe('ranks', () => {
  it('puts the first of two agents first as often as it is the better', () => {
    const fit = fitCalibrated(synthetic({ agents: 2, episodes: 60, workers: 20, tasks: 10, agentSd: 2 }));
    expect(fit.agents.pFirst[0]).toBeCloseTo(compareAgents(fit, 0, 1).pBetter, 1.5);
  });

  it('separates a clear leader and lets twins share their ranks', () => {
    const episodes = range(40).flatMap((i) => [
      ['twin-a', `w${i}`, 't', 40 + (i % 7)],
      ['leader', `w${i}`, 't', 80 + (i % 5)],
      ['twin-b', `w${i}`, 't', 40 + ((39 - i) % 7)],
    ]);
    const { best, worst, pFirst } = fitCalibrated(designOf(episodes)).agents;
    expect([[...best], [...worst], [...pFirst]]).toEqual([
      [2, 1, 2],
      [3, 1, 3],
      [0, 1, 0],
    ]);
  });

  it('does not credit an agent for easier tasks', () => {
    const episodes = range(200).map((i) => {
      const agent = i % 2 ? 'lucky' : 'able';
      const easy = i % 20 < 16 === (agent === 'lucky');
      return [agent, `w${i % 13}`, easy ? 'easy' : 'hard', (easy ? 80 : 40) + (agent === 'able' ? 5 : 0) + (i % 3)];
    });
    expect(compareAgents(fitCalibrated(designOf(episodes)), 0, 1).difference).toBeCloseTo(5, 0);
  });
});

describe('comparing two agents', () => {
  const fitWith = (gap) => ({ agents: { mu: [70 + gap, 70] }, covariance: [5, 3, 3, 5], episodeSd: 10 });

  it('uses the joint covariance', () => {
    expect(compareAgents(fitWith(2), 0, 1)).toEqual({
      difference: 2,
      sd: 2,
      interval: near([2 - 3.92, 2 + 3.92], 3),
      pBetter: expect.closeTo(0.841345, 6),
    });
  });

  it('ties an agent with itself', () => {
    expect(compareAgents(fitWith(2), 1, 1)).toEqual({ difference: 0, sd: 0, interval: [0, 0], pBetter: 0.5 });
  });

  // A gap of 2 needs a precision of (1.96/2)² = 0.9604. It has 0.25, and each pair of episodes adds 1/200.
  it.each([
    [2, 143],
    [-2, 143],
    [4, 0],
    [0, null],
    [0.01, null],
  ])('with a gap of %f, needs %s more episodes', (gap, episodes) => {
    expect(episodesToSeparate(fitWith(gap), 0, 1)).toBe(episodes);
  });

  it("values an episode as the board's own episodes turned out", () => {
    const fit = fitCalibrated(synthetic({ agents: 2, episodes: 2000, workers: 900, tasks: 100, agentSd: 10 }));
    expect(compareAgents(fit, 0, 1).sd / (fit.episodeSd * Math.sqrt(2 / 1000))).toBeCloseTo(1, 1);
  });
});

describe('boards that support little', () => {
  const board = (episode) =>
    designOf(
      range(40).map((i) => {
        const { agent = `a${i % 3}`, worker = `w${i % 7}`, score = 50 + ((i * 37) % 41), ...rest } = episode(i);
        return [agent, worker, 'task' in rest ? rest.task : `t${i % 5}`, score];
      }),
    );

  it.each([
    [[], () => ({})],
    [['one-agent'], () => ({ agent: 'a' })],
    [['one-worker'], () => ({ worker: 'w' })],
    [['one-task'], () => ({ task: 't' })],
    [['no-tasks'], () => ({ task: undefined })],
    [['missing-tasks'], (i) => (i % 2 ? { task: undefined } : {})],
    [['no-variation'], () => ({ score: 100 })],
    [['unrepeated-workers', 'unrepeated-tasks'], (i) => ({ worker: `w${i}`, task: `t${i}` })],
  ])('says %j', (expected, episode) => {
    expect(codes(fitCalibrated(board(episode)))).toEqual(expected);
  });

  it('fits no episodes', () => {
    const fit = fitCalibrated(designOf([]));
    expect([fit.agents.mu.length, codes(fit)]).toEqual([0, ['no-episodes']]);
  });

  it.each([[[70]], [[70, 71]], [[70, 70, 70]]])('stays unsure after the scores %j', (scores) => {
    const fit = fitCalibrated(designOf(scores.map((score, i) => [`a${i % 2}`, `w${i}`, undefined, score])));
    expect(fit.agents.high[0] - fit.agents.low[0]).toBeGreaterThan(30);
    expect(codes(fit)).toContain('few-episodes');
  });

  it('gives finite, coherent figures on any small board', () => {
    const id = (count) => fc.nat(count - 1).map(String);
    const score = fc.oneof(fc.constantFrom(0, 100), fc.double({ min: 0, max: 100, noNaN: true }));
    const episodes = fc
      .tuple(...[5, 12, 12].map((max) => fc.integer({ min: 1, max })))
      .chain(([agents, workers, tasks]) =>
        fc.array(fc.tuple(id(agents), id(workers), fc.option(id(tasks), { nil: undefined }), score), {
          minLength: 1,
          maxLength: 30,
        }),
      );
    const property = fc.property(episodes, fc.boolean(), (rows, prior) => {
      const { parameters, agents, workers, episodeSd } = fitCalibrated(designOf(rows), { prior });
      const columns = [Object.values(parameters), [episodeSd], ...Object.values(agents), ...Object.values(workers)];
      expect(columns.every((column) => column.every(Number.isFinite))).toBe(true);
      expect([...agents.sigma, ...workers.sigma].every((sigma) => sigma > 0)).toBe(true);
      expect(agents.best.every((best, agent) => best >= 1 && best <= agents.worst[agent])).toBe(true);
      expect(agents.pFirst.reduce((total, share) => total + share)).toBeCloseTo(1, 9);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
