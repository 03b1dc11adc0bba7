import { expect, it } from 'vitest';
import { episode, refusalOf, startService } from '../../support/service.ts';

const curved = (agent, utility, more) =>
  episode(agent, 'h', utility.at(-1), { task: 't', effort: { utility }, ...more });

it("averages an agent's curves, as the board stands or stood", async () => {
  const { board, visitor } = await startService();
  await board.post([episode('A', 'h', 10), episode('B', 'h', 10)]);
  expect((await visitor.agent('A')).effortScaling).toBeNull();

  const { sequence, episodes } = await board.post([
    curved('A', [0, 40, 80, 60]),
    curved('A', [50, 70], { sector: '52' }),
    curved('C', [99.5]),
    episode('A', undefined, 30, { solo: true, task: 't', effort: { utility: [30] } }),
    episode('A', undefined, 90, { solo: true, task: 'another' }),
  ]);
  const scaling = (await visitor.agent('A')).effortScaling;
  expect(scaling.curve.map(({ round, value, active }) => [round, value, active])).toEqual([
    [1, 25, 2],
    [2, 55, 2],
    [3, 75, 1],
    [4, 65, 1],
  ]);
  // Both are on one task, which is one observation: each end is 97.5% of the way to the end of the scale.
  expect(scaling).toMatchObject({
    firstDraft: { value: 45, interval: [expect.closeTo(0.025 * 45), expect.closeTo(100 - 0.025 * 55)], n: 2 },
    overallUtility: { value: 75 },
    refinementGain: { value: 30 },
    solo: { value: 30, interval: [expect.closeTo(0.75), expect.closeTo(98.25)], n: 1 },
  });

  const curvesOf = async (...args) =>
    (await visitor.compare(...args)).agents.map(({ effortScaling }) => effortScaling?.curve.map(({ value }) => value));
  expect(await curvesOf('C', 'B')).toEqual([[99.5], undefined]);
  expect(await curvesOf('A', 'C', { sector: '52' })).toEqual([[50, 70], undefined]);

  await board.void(episodes[0].number, 'A test.');
  await board.post(Array.from({ length: 50 }, () => curved('A', [50, 70])));
  expect((await visitor.agent('A')).effortScaling.curve).toMatchObject([{ value: 50, n: 51 }, { value: 70 }]);
  expect((await visitor.agent('A', { asOf: sequence })).effortScaling).toEqual(scaling);
});

it("narrows a curve's interval with more tasks, and not with repeats of one", async () => {
  const { board, visitor } = await startService();
  const tasks = { repeats: () => 't', varied: (at) => `t${at}`, unnamed: () => undefined };
  for (const [agent, taskOf] of Object.entries(tasks))
    await board.post(Array.from({ length: 10 }, (_, at) => curved(agent, [100], { task: taskOf(at) })));
  const intervalOf = async (agent) => (await visitor.agent(agent)).effortScaling.curve[0].interval;
  // Clopper–Pearson's intervals for 1 of 1, and for 10 of 10.
  expect(await intervalOf('repeats')).toEqual([expect.closeTo(2.5), 100]);
  expect(await intervalOf('varied')).toEqual([expect.closeTo(69.15), 100]);
  expect(await intervalOf('unnamed')).toEqual([expect.closeTo(69.15), 100]);
});

it.each([[[]], [[50, 101]], [Array(501).fill(1)], ['50']])(
  'refuses a utility that is no list of scores (%#)',
  async (utility) => {
    const { board } = await startService();
    const { status, errors } = await refusalOf(board.post(episode('A', 'h', 50, { effort: { utility } })));
    expect([status, errors[0].field]).toEqual([422, expect.stringMatching(/^effort\.utility/)]);
  },
);
