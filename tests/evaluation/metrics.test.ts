import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { eventsOfCogym } from '../../src/evaluation/folders/cogym-events.ts';
import { episodeEffort } from '../../src/evaluation/rounds/episode-effort.ts';
import { countTokens, tokensByRound } from '../../src/evaluation/rounds/tokens.ts';
import { fakeModel, notes, openSession } from '../support/gym.ts';
import {
  cogymLog,
  cogymRun,
  jsonLines,
  roundsOf,
  says,
  searches,
  summariesOf,
  summaryOf,
  writeFiles,
  writes,
} from '../support/runs.ts';
import { scratchPath } from '../support/scratch.ts';

const near = (value, n) => expect.objectContaining({ value: expect.closeTo(value, 9), ...(n && { n }) });
const values = (points) => points.map(({ value }) => expect.closeTo(value, 9));

/*          U_k                       first  best  final
 *   0      0.4 0.4 0.8 0.6           0.4    0.8   0.6
 *   1      0   0.5 0.5 0.5 0.9       0.5    0.9   0.9
 *   2      0.7                       0.7    0.7   0.7
 *   3      0   0                     0      0     0      */
const FOUR = [roundsOf(0.4, null, 0.8, 0.6), roundsOf(null, 0.5, null, null, 0.9), roundsOf(0.7), roundsOf(null, null)];

describe('four sessions worked on paper', () => {
  it('gives the outcome and the utilities', async () => {
    const summary = await summaryOf(cogymRun(FOUR));
    expect(summary).toMatchObject({
      sessions: 4,
      deliveryRate: near(3 / 4, 4),
      taskPerformance: near(2.2 / 3, 3),
      collaborationScore: near(2.2 / 4, 4),
      effortScaling: {
        firstDraft: near(1.6 / 4, 4),
        overallUtility: near(2.4 / 4),
        final: near(2.2 / 4),
        refinementGain: near(0.8 / 4),
        rounds: near(3),
        levelsOffAtRound: near(5),
      },
    });
    const { curve } = summary.effortScaling;
    expect([1.1 / 4, 1.6 / 4, 2 / 4, 1.8 / 4, 2.2 / 4]).toEqual(values(curve));
    expect(curve.map(({ round, active }) => [round, active])).toEqual([
      [1, 4],
      [2, 3],
      [3, 2],
      [4, 2],
      [5, 1],
    ]);
  });

  // At τ = 1 the users leave with 0.4, 0.5, 0.7 and 0. At τ = 2 only the second leaves early, with 0.5.
  it.each([
    [1, -0.6],
    [2, -0.4],
    [3, 0],
  ])('gives the usability drop at τ = %i', async (tau, total) => {
    expect((await summaryOf(cogymRun(FOUR), { tau })).effortScaling).toMatchObject({
      progress: 'utility',
      usabilityDrop: near(total / 4, 4),
      relativeUsabilityDrop: near(total / 2.2),
    });
  });

  it('with no judge, holds no question before the first draft against the agent, but does a worthless draft', async () => {
    const dropOf = async (...drafts) =>
      (await summaryOf(cogymRun([roundsOf(...drafts)]))).effortScaling.relativeUsabilityDrop.value;
    expect([await dropOf(null, null, 0.5, 0.8), await dropOf(null, 0, 0.8)]).toEqual([0, -1]);
  });

  it('takes scores and ratings from the files that are there, and asks no scorer', async () => {
    const byName = (lists, field) =>
      Object.fromEntries(lists.map((list, at) => [`env_numbers_${at}`, list.map((value) => ({ [field]: value }))]));
    const files = {
      'agent_progress_eval.json': byName(
        [[0.2, null, 0.8, 0.6], [0, 0.5, null, 0.5, 0.9], [], [null, null]],
        'performance_rating',
      ),
      'likert_score.json': byName([['3', '4', '2'], ['5', null, '1', '4'], [], ['1']], 'rating'),
    };
    const findScorer = () => expect.unreachable();
    // The users leave with 0.2, 0.5, 0.7 and 0.
    expect((await summaryOf(cogymRun(FOUR, { files }), { findScorer })).effortScaling).toMatchObject({
      progress: 'likert',
      firstDraft: near(1.4 / 4),
      usabilityDrop: near((1.4 - 2.2) / 4, 4),
    });
  });

  it('leaves effort scaling uncomputed with no scorer, and what needs a model with no judge', async () => {
    const summary = await summaryOf(cogymRun(FOUR), { findScorer: async () => 'Name the cases.' });
    expect(summary).toMatchObject({
      collaborationScore: near(2.2 / 4, 4),
      effortScaling: { overallUtility: null, usabilityDrop: null, curve: null },
      initiativeEntropy: null,
      controlledAutonomy: { confirmations: null, halts: null },
      failures: { planning: null },
      satisfaction: { outcome: null },
      notes: [expect.stringContaining('Name the cases.')],
    });
  });

  it('compares runs on the cases that they share', async () => {
    const alone = [
      [writes('agent', 0.6)],
      [writes('agent', 0.5)],
      [writes('agent', 0.8)],
      undefined,
      [writes('agent', 1)],
    ];
    const [team, solo] = await summariesOf([cogymRun(FOUR), cogymRun(alone, { name: 'alone', members: ['agent'] })]);
    // A tie, a win and a loss.
    expect(team.winRate).toMatchObject({ value: 0.5, n: 3, against: 'alone' });
    expect(team.comparisons).toMatchObject([{ collaborationScore: near(0.3 / 3, 3), overallUtility: near(0.5 / 3) }]);
    expect(solo).toMatchObject({ autonomous: true, winRate: null, comparisons: [{ collaborationScore: near(-0.1) }] });
  });
});

describe('tokens', () => {
  const STEPS = [
    searches('agent', 'one two three'),
    writes('agent', '0.5'),
    says('agent', 'Is it good?'),
    says('user', 'No, more.'),
    writes('agent', '0.5 '),
    searches('user', 'a b'),
    says('user', 'Go'),
    writes('agent', '1'),
  ];

  it('counts what each side read and wrote in each round', () => {
    expect(tokensByRound(eventsOfCogym(cogymLog(STEPS), 'numbers', []))).toEqual([
      // The request 2, the search 1 + 3, the draft 3, the question 4.
      { agent: 13, user: 0 },
      // The user reads 4 + 3, writes 4, finds nothing added, and searches for 1 + 2. The agent reads 4 and writes 3.
      { agent: 7, user: 14 },
      { agent: 2, user: 1 },
    ]);
  });

  it('gives utility against tokens and against the effort ratio', async () => {
    const { tokenCurve, levelsOffAtTokens, effortRatio } = (await summaryOf(cogymRun([STEPS]))).effortScaling;
    expect(tokenCurve.map(({ tokens, value }) => [tokens, value]).slice(-2)).toEqual([
      [14, 0.5],
      [15, 1],
    ]);
    expect([levelsOffAtTokens.value, effortRatio]).toEqual([
      15,
      [expect.objectContaining({ ratio: 22 / 15, value: 1 })],
    ]);
  });

  it('counts as a regular expression does', () => {
    const text = fc.string({ unit: fc.constantFrom(...'aZ9é ж\n\t.,$—語') });
    const tokens = /語|[aZ9éж]+|\S/g;
    fc.assert(
      fc.property(text, (one) => countTokens(one) === (one.match(tokens)?.length ?? 0)),
      { seed: 1 },
    );
  });
});

describe('process', () => {
  const CHAT = [
    says('agent', 'IDEA budget?'),
    says('user', 'IDEA ANSWER'),
    says('agent', 'IDEA'),
    says('agent', 'IDEA hotel?'),
    says('user', 'STOP'),
    { ...says('user', 'IDEA STOP'), error: 'lost' },
    searches('agent', 'x'),
    searches('agent', 'y'),
    searches('user', 'z'),
    writes('agent', 1),
  ];
  const keyword =
    (word) =>
    ({ prompt }) => ({ justification: '', verdict: prompt.includes(word) });
  const judge = fakeModel({
    initiative: keyword('IDEA'),
    confirmation: keyword('ANSWER'),
    halting: keyword('STOP'),
    progress: ({ prompt }) => ({ explanation: '', rating: prompt.includes('hotel') ? 2 : 3 }),
    failures: ({ prompt }) => ({
      failures: prompt.includes('STOP') ? [{ kind: 'planning', explanation: '', events: [4] }] : [],
    }),
  });

  it('gives entropy, controlled autonomy, shares and failures', async () => {
    const quiet = [says('agent', 'IDEA'), writes('agent', 0.5)];
    expect(await summaryOf(cogymRun([CHAT, quiet]), { judge })).toMatchObject({
      // H(3/4, 1/4) = 2 − (3/4) log2 3, and 0 where the user never leads.
      initiativeEntropy: near((2 - 0.75 * Math.log2(3)) / 2, 2),
      controlledAutonomy: { confirmations: near(1 / 2), halts: near(1 / 2) },
      shares: {
        userActions: near(1 / 8),
        agentActions: near(7 / 8),
        userMessages: near(1 / 5),
        agentMessages: near(4 / 5),
      },
      failures: { planning: near(1 / 2, 2), communication: near(0, 2) },
      effortScaling: { progress: 'likert', usabilityDrop: near(-1 / 2, 2) },
    });
  });

  it('takes the logarithm to the base of the size of the team', async () => {
    const members = ['agent_1', 'agent_2', 'user'];
    const run = cogymRun([members.map((name) => says(name, 'IDEA'))], { members });
    expect((await summaryOf(run, { judge })).initiativeEntropy).toEqual(near(1));
  });

  it('averages the ratings that people gave', async () => {
    const rated = (ratings) => ({ steps: roundsOf(1), 'ratings.json': ratings });
    const run = cogymRun([
      rated({ outcomeRating: 5, agentRating: 2, preferred: 'team' }),
      rated({ outcomeRating: 4, preferred: 'tie' }),
      rated({}),
    ]);
    expect((await summaryOf(run)).satisfaction).toEqual({
      outcome: near(4.5, 2),
      agent: near(2, 1),
      communication: null,
      preferredToAutonomous: near(0.75, 2),
    });
  });

  it("reads Co-Gym's published sessions with people, which have no score", async () => {
    const session = (steps, outcomeRating) => ({ task: 'numbers', event_log: cogymLog(steps), outcomeRating });
    const folder = writeFiles(scratchPath('real'), {
      'a.json': session(roundsOf(0.1, 0.2), 5),
      'b.json': session(roundsOf(null), 2),
    });
    expect(await summaryOf(folder, { findScorer: async () => 'No case.' })).toMatchObject({
      deliveryRate: near(0.5, 2),
      collaborationScore: null,
      effortScaling: { overallUtility: null },
      satisfaction: { outcome: near(3.5, 2) },
    });
  });
});

describe('intervals', () => {
  it('four deliveries in four are no certainty', async () => {
    const { deliveryRate } = await summaryOf(cogymRun(Array(4).fill(roundsOf(0.5))));
    expect(deliveryRate).toEqual({ value: 1, interval: [expect.closeTo(0.3976, 4), 1], n: 4 });
  });

  it('ten sessions on one case say no more than one', async () => {
    const session = { task: 'numbers', event_log: cogymLog(roundsOf(1)), outcomeRating: 5 };
    const files = Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`${at}.json`, session]));
    expect(
      await summaryOf(writeFiles(scratchPath('real'), files), { findScorer: async () => 'No case.' }),
    ).toMatchObject({
      deliveryRate: { interval: [expect.closeTo(0.025, 6), 1], n: 10 },
      satisfaction: { outcome: { interval: [expect.closeTo(1.1, 6), 5] } },
    });
  });

  it.each([1, 4])(
    'every figure of %i identical sessions has a finite interval around it, and none is a point',
    async (n) => {
      const alone = cogymRun(Array(n).fill([writes('agent', 0.5)]), { name: 'alone', members: ['agent'] });
      const figures = [];
      JSON.stringify(await summariesOf([cogymRun(Array(n).fill(roundsOf(0.5, 1))), alone]), (_, part) => {
        if (part?.interval) figures.push(part);
        return part;
      });
      expect(figures.length).toBeGreaterThan(50);
      const isSound = ({ value, interval: [low, high] }) =>
        low <= value && value <= high && high - low > 0.1 && Number.isFinite(high);
      expect(figures.filter((figure) => !isSound(figure))).toEqual([]);
    },
  );
});

describe('reading logs', () => {
  it('tolerates a cut-off line and an unknown record, names what is broken, and evaluates the rest', async () => {
    const steps = roundsOf(0.2, 0.6);
    const log = jsonLines(cogymLog(steps));
    const logs = [
      `${log}{"role": "ag`,
      `\uFEFF${log}\n{"type":"new"}\n`.replaceAll('\n', '\r\n'),
      log.replace('\n', '\n{oops\n'),
      '',
    ];
    const sessions = [
      ...logs.map((text) => ({ steps, 'event_log.jsonl': text })),
      { steps, 'event_log.jsonl': undefined, 'event_log.json': cogymLog(steps) },
      { steps, 'task_performance.json': '{"outcome' },
    ];
    const summary = await summaryOf(cogymRun(sessions, { files: { 'env_numbers_0_old/event_log.jsonl': log } }));
    expect(summary).toMatchObject({ sessions: 3, counts: { broken: 3 }, effortScaling: { firstDraft: near(0.2, 3) } });
    expect(summary.problems).toEqual([
      { session: 'env_numbers_2', problem: 'broken: Line 2 of event_log.jsonl is not JSON.' },
      { session: 'env_numbers_3', problem: 'broken: The log does not begin with a start event.' },
      { session: 'env_numbers_5', problem: expect.stringMatching(/^broken: task_performance.json is not JSON/) },
    ]);
  });

  it('reads a log only when it has done with the last', async () => {
    const run = cogymRun([roundsOf(0.1), roundsOf(0.1)]);
    const onSession = () =>
      writeFiles(run, { 'results/env_numbers_1/event_log.jsonl': jsonLines(cogymLog(roundsOf(0.1, null, null))) });
    expect((await summaryOf(run, { onSession })).effortScaling.rounds).toEqual(near(2));
  });
});

it("gives an episode's effort from the events of a session", async () => {
  const { act, events, clock } = await openSession();
  await act('agent', 'EDITOR_UPDATE(text=abc)');
  await act('user', 'LOOK(word=mine)');
  await act('user', 'SEND_TEAMMATE_MESSAGE(message=More.)');
  await act('agent', 'REQUEST_TEAMMATE_CONFIRM(request_id=r, pending_action=EDITOR_UPDATE(text=abcdefg))');
  await clock.advance(30_000);
  await act('user', 'ACCEPT_CONFIRMATION(request_id=r)');
  await act('user', 'FINISH()');
  expect(await episodeEffort(events, async (shared) => notes.score({}, shared))).toEqual({
    rounds: 3,
    minutes: 0.5,
    utility: [30, 30, 70],
  });
  expect(await episodeEffort(events, async () => ({ status: 'unscored', reason: 'Down.' }))).toEqual({
    rounds: 3,
    minutes: 0.5,
  });
});
