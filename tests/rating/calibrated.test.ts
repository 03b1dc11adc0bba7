import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { syntheticBoard } from '../../scripts/synthetic-board.ts';
import { compareAgents, episodesToSeparate } from '../../src/rating/calibrated/compare.ts';
import { denseSolver } from '../../src/rating/calibrated/dense-solver.ts';
import { fitCalibrated } from '../../src/rating/calibrated/fit.ts';
import { iterativeSolver } from '../../src/rating/calibrated/iterative-solver.ts';
import { layOut, part } from '../../src/rating/calibrated/layout.ts';
import { practiceOf } from '../../src/rating/calibrated/practice.ts';
import { heldOutWorkerEffects } from '../../src/rating/calibrated/refit.ts';
import { decodeFit, encodeFit } from '../../src/rating/calibrated/snapshot.ts';
import { DesignBuilder, selectRows } from '../../src/rating/design.ts';
import { seededRandom } from '../../src/rating/random.ts';
import { rankScores } from '../../src/rating/ranking.ts';
import { textbookModel } from '../support/textbook.ts';

function designOf(episodes) {
  const builder = new DesignBuilder();
  for (const [agent, worker, task, score, day] of episodes) builder.add(agent, worker, task, score, day);
  return builder.build();
}

const synthetic = (shape, seed = 1) => syntheticBoard(shape, seededRandom(seed)).design;
const range = (length) => [...Array(length).keys()];
const near = (values, digits) => Array.from(values, (value) => expect.closeTo(value, digits));
const codes = (fit) => fit.caveats.map(({ code }) => code);
const sdRatios = (fit) => Array.from(fit.held.ratios, Math.sqrt);
const CHOSEN = { assignment: 'chosen' };
const ranksOf = (ids, { mu, sigma }) =>
  rankScores(
    ids,
    mu.map((value, i) => value - 3 * sigma[i]),
  ).rank;
const IMPROVING = 'workers improve, and one agent comes later';

/** The noise's posterior and the log density of the SD ratios, as docs/reference/calibrated-model.md states them. */
function posteriorAt(design, ratios, prior) {
  const model = textbookModel(design, ratios);
  const worth = prior ? 3 / design.score.length : 0;
  const squares = model.squares + worth * 20 ** 2;
  const degrees = design.score.length - 1 + worth;
  const logPrior = prior
    ? ratios.reduce((total, ratio) => (ratio > 0 ? total + Math.log(ratio) - ratio : total), 0)
    : 0;
  const logDensity = logPrior - (degrees * Math.log(squares) + model.logDeterminant) / 2;
  return { model, logDensity, noiseSd: Math.sqrt(squares / degrees), noiseVariance: squares / (degrees - 2) };
}

describe.each([
  ['more workers than tasks', { agents: 3, episodes: 70, workers: 9, tasks: 5, agentSd: 12 }],
  ['more tasks than workers', { agents: 4, episodes: 70, workers: 5, tasks: 9, agentSd: 12 }],
  ['every term, and more workers', { agents: 3, episodes: 70, workers: 9, tasks: 5, agentSd: 12, bias: IMPROVING }],
  ['every term, and more tasks', { agents: 3, episodes: 70, workers: 6, tasks: 9, agentSd: 12, bias: IMPROVING }],
])('beside dense algebra, with %s', (_, shape) => {
  const design = synthetic(shape, 2);
  const assignment = shape.bias ? 'chosen' : 'random';

  it.each([true, false])('finds the mode (prior: %s)', (prior) => {
    const fit = fitCalibrated(design, { assignment, prior });
    const ratios = sdRatios(fit);
    expect(ratios.filter((ratio) => ratio > 0)).toHaveLength(shape.bias ? 6 : 3);
    const atMode = posteriorAt(design, ratios, prior);
    expect(fit.parameters.noiseSd).toBeCloseTo(atMode.noiseSd, 6);
    for (const k of range(6)) {
      for (const scale of [0.99, 1.01]) {
        expect(posteriorAt(design, ratios.with(k, ratios[k] * scale), prior).logDensity).toBeLessThan(
          atMode.logDensity + 1e-6, // an SD whose mode is 0 only approaches it
        );
      }
    }
  });

  it('rates agents, workers and tasks against the average of the board', () => {
    const fit = fitCalibrated(design, { assignment, prior: false });
    const { model, noiseVariance } = posteriorAt(design, sdRatios(fit), false);
    const sides = [
      [fit.agents, design.agents.map((_, agent) => model.weights(agent))],
      [fit.workers, design.workers.map((_, worker) => model.weights(undefined, worker))],
      [fit.tasks, design.tasks.map((_, task) => model.weights(undefined, undefined, task))],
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
    const fit = fitCalibrated(design, { assignment });
    let [mass, first, second] = [0, 0, 0];
    for (let logRatio = -6; logRatio < 3; logRatio += 0.2) {
      const ratios = sdRatios(fit).with(0, Math.exp(logRatio));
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

  it('says how far choice and practice moved each agent', () => {
    const fit = fitCalibrated(design, { assignment });
    const means = (...leftOut) => {
      const model = textbookModel(
        design,
        sdRatios(fit).map((ratio, k) => (leftOut.includes(k) ? 1e-6 : ratio)),
      );
      return design.agents.map((_, agent) => model.mean(model.weights(agent)));
    };
    const moved = (...leftOut) =>
      shape.bias
        ? near(
            means(...leftOut).map((mu, agent) => means()[agent] - mu),
            5,
          )
        : null;
    const { choice, practice } = fit.adjustments;
    expect([choice && [...choice], practice && [...practice]]).toEqual([moved(3, 4), moved(5)]);
  });

  it("learns a worker's effect without the episode held out", () => {
    const fit = fitCalibrated(design, { simulated: true });
    const rows = [0, 17, 69];
    const expected = rows.map((left) => {
      const rest = selectRows(design, range(70).toSpliced(left, 1));
      const worker = rest.workers.indexOf(design.workers[design.worker[left]]);
      return textbookModel(rest, sdRatios(fit)).effects[1 + rest.agents.length + worker];
    });
    expect(heldOutWorkerEffects(design, fit.held.ratios, Int32Array.from(rows))).toEqual(near(expected, 4));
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

describe.each([
  ['workers', { workers: 400, tasks: 100 }],
  ['tasks', { workers: 100, tasks: 400 }],
])('the iterative solver, with %s absorbed', (_, pools) => {
  const ratios = Float64Array.of(0.1, 0.5, 0.7, 0.2, 0.3, 0.05);
  const solvers = (agents, probes) => {
    const design = synthetic({ agents, episodes: 2000, ...pools, bias: IMPROVING });
    const layout = layOut(design, { choice: true, practice: practiceOf(design) });
    return { layout, dense: denseSolver(layout)(ratios), iterative: iterativeSolver(layout, 1, probes)(ratios) };
  };
  const worstRatio = (values, exact) => Math.max(...exact.map((value, at) => Math.abs(values[at] / value - 1)));
  const { layout, dense, iterative } = solvers(20, 300);

  it("gives the dense solver's effects and agent covariance", () => {
    expect([...iterative.solve(layout.totals)]).toEqual(near(dense.solve(layout.totals), 4));
    expect([...iterative.agentCovariance()]).toEqual(near(dense.agentCovariance(), 6));
  });

  it('samples variances and degrees of freedom that approach the exact ones', () => {
    const [sampled, exact] = [iterative.variances(), dense.variances()];
    for (const block of [layout.kept, layout.absorbed]) {
      expect(worstRatio(part(sampled, block), part(exact, block))).toBeLessThan(0.1);
    }
    expect(worstRatio(iterative.freedom(), dense.freedom())).toBeLessThan(0.05);
  });

  it('probes the SDs of hundreds of agents to within 3%', () => {
    const many = solvers(210);
    const sds = (covariance) => range(210).map((agent) => Math.sqrt(covariance[agent * 211]));
    expect(worstRatio(sds(many.iterative.agentCovariance()), sds(many.dense.agentCovariance()))).toBeLessThan(0.03);
  });
});

describe.each([
  ['a small board', { agents: 6, episodes: 120, workers: 40, tasks: 30, bias: IMPROVING }, false],
  ['a board of thousands', { agents: 6, episodes: 2500, workers: 400, tasks: 30, bias: IMPROVING }, false],
  [
    'a board for the iterative solver',
    { agents: 6, episodes: 4000, workers: 1100, tasks: 1000, bias: IMPROVING },
    true,
  ],
])('%s', (_, shape, approximate) => {
  const design = synthetic(shape);
  const fit = fitCalibrated(design, CHOSEN);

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
          design.day[row],
        ]),
    );
    const again = fitCalibrated(other, CHOSEN);
    expect(again.parameters).toEqual(fit.parameters);
    for (const [name, column] of Object.entries(fit.agents)) {
      expect(design.agents.map((id) => again.agents[name][other.agents.indexOf(id)])).toEqual([...column]);
    }
    const mus = design.workers.map((_, worker) => again.workers.mu[other.workers.indexOf(`p${worker}`)]);
    expect(mus).toEqual(near(fit.workers.mu, 6));
  });

  it('changes no rank when a constant is added to every score', () => {
    const shifted = fitCalibrated({ ...design, score: design.score.map((score) => score - 61.7) }, CHOSEN);
    for (const side of ['agents', 'workers']) {
      expect(ranksOf(design[side], shifted[side])).toEqual(ranksOf(design[side], fit[side]));
    }
  });

  it('gives the very same figures from a warm start', () => {
    const earlier = fitCalibrated(selectRows(design, range(Math.floor(shape.episodes / 1.02))), CHOSEN);
    expect(fitCalibrated(design, { ...CHOSEN, start: earlier.held.ratios })).toEqual(fit);
  });

  it('can be cloned, and kept as a snapshot', () => {
    expect(structuredClone(fit)).toStrictEqual(fit);
    const bytes = encodeFit(fit);
    expect(decodeFit(Buffer.from(bytes))).toEqual(fit);
    expect([decodeFit(bytes.subarray(0, -1)), decodeFit(bytes.subarray(0, 9)), decodeFit(bytes.with(7, 0))]).toEqual([
      null,
      null,
      null,
    ]);
  });
});

describe('the optional terms', () => {
  const design = synthetic({ agents: 3, episodes: 90, workers: 20, tasks: 10, bias: IMPROVING });
  const plain = fitCalibrated({ ...design, day: undefined }, { assignment: 'random' });

  it('are left out of a simulated board', () => {
    expect(fitCalibrated(design, { ...CHOSEN, simulated: true })).toEqual(plain);
  });

  it('leave out practice when every episode has one date', () => {
    expect(fitCalibrated({ ...design, day: design.day.map(() => 7) }, { assignment: 'random' })).toEqual(plain);
  });

  it('leave out choice when every worker and task meets the agents alike', () => {
    const crossed = designOf(range(60).map((i) => [`a${i % 3}`, `w${i % 4}`, `t${i % 5}`, (i * 37) % 101]));
    expect(fitCalibrated(crossed, CHOSEN)).toEqual(fitCalibrated(crossed, { assignment: 'random' }));
  });

  it.each([
    ['skilled workers prefer an agent', 'choice'],
    ['one agent gets the easy tasks', 'choice'],
    [IMPROVING, 'practice'],
  ])('tie two identical agents when %s', (bias, term) => {
    const board = synthetic({
      agents: 2,
      episodes: 2000,
      ...(bias.includes('easy') ? { workers: 30, tasks: 600 } : { workers: 500, tasks: 30 }),
      agentSd: 0,
      bias,
    });
    const fit = fitCalibrated(board, CHOSEN);
    expect(compareAgents(fitCalibrated(board, { simulated: true }), 0, 1).interval[0]).toBeGreaterThan(0);
    expect(compareAgents(fit, 0, 1).interval[0]).toBeLessThan(0);
    expect(fit.adjustments[term][0]).toBeLessThan(-0.5);
  });

  it.each([0, 8])(
    'rank a panel that averages 82 above a one-off crowd that averages 72, with workers %i apart',
    (apart) => {
      const board = designOf(
        range(101).flatMap((i) => [
          ['panel', `regular${i % 4}`, `t${i % 10}`, 76 + ((i * 5) % 13) + apart * ((i % 4) - 1.5)],
          ['crowd', `visitor${i}`, `t${i % 10}`, 66 + ((i * 7) % 13) + apart * ((i % 4) - 1.5)],
        ]),
      );
      expect([...ranksOf(board.agents, fitCalibrated(board, CHOSEN).agents)]).toEqual([1, 2]);
    },
  );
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
    [2, 343],
    [-2, 343],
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

  it('gives finite, coherent figures on any small board, and ranks that no constant changes', () => {
    const id = (count) => fc.nat(count - 1).map(String);
    const score = fc.oneof(fc.constantFrom(0, 100), fc.double({ min: 0, max: 100, noNaN: true }));
    const episodes = fc
      .tuple(...[5, 12, 12].map((max) => fc.integer({ min: 1, max })))
      .chain(([agents, workers, tasks]) =>
        fc.array(
          fc.tuple(
            id(agents),
            id(workers),
            fc.option(id(tasks), { nil: undefined }),
            score,
            fc.option(fc.nat(3), { nil: undefined }),
          ),
          {
            minLength: 1,
            maxLength: 30,
          },
        ),
      );
    const property = fc.property(
      episodes,
      fc.boolean(),
      fc.constantFrom('chosen', 'random'),
      (rows, prior, assignment) => {
        const design = designOf(rows);
        const { parameters, agents, workers, episodeSd } = fitCalibrated(design, { prior, assignment });
        const columns = [Object.values(parameters), [episodeSd], ...Object.values(agents), ...Object.values(workers)];
        expect(columns.every((column) => column.every(Number.isFinite))).toBe(true);
        expect([...agents.sigma, ...workers.sigma].every((sigma) => sigma > 0)).toBe(true);
        expect(agents.best.every((best, agent) => best >= 1 && best <= agents.worst[agent])).toBe(true);
        expect(agents.pFirst.reduce((total, share) => total + share)).toBeCloseTo(1, 9);
        if (!prior) return;
        const shifted = fitCalibrated({ ...design, score: design.score.map((value) => value + 33.3) }, { assignment });
        expect(ranksOf(design.agents, shifted.agents)).toEqual(ranksOf(design.agents, agents));
        expect(ranksOf(design.workers, shifted.workers)).toEqual(ranksOf(design.workers, workers));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
