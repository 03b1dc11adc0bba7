import { describe, expect, it } from 'vitest';
import { verifyLedger } from '../../../src/board/ledger/verify.ts';
import { edit, eventually, FINISH, say, sit } from '../../support/live.ts';
import { episode, refusalOf, startService } from '../../support/service.ts';
import { tokenIn } from '../../support/study.ts';
import { riddleSuite, servedSuites, startTrials, TRIALS } from '../../support/trials.ts';

const scoresIn = ({ results }) => results.map(({ score }) => score).sort();
const FIVE_MINUTES = { trials: `hours = ${5 / 60}` };

describe('a trial', () => {
  it('counts at once, ties two identical agents of different vendors, and is marked as vendor-run', async () => {
    const { vendor, arena, call } = await startTrials(riddleSuite({ top: 'repeats = 2' }));
    for (const [name, agent] of [
      ['Acme', 'orca'],
      ['Rival', 'pika'],
    ]) {
      const holder = await vendor(name);
      const played = await holder.play(await holder.begin(agent));
      expect(played).toMatchObject({ state: 'complete', sessions: 8, scored: 8, meanScore: 65 });
    }

    const { entries, transparency } = await arena.leaderboard({ include: ['transparency'] });
    const alike = { rank: 1, n: 8, selfReported: 0, vendorRun: 1, mu: expect.closeTo(entries[0].mu, 6) };
    expect(entries).toMatchObject([
      { id: 'orca', vendor: 'Acme', ...alike },
      { id: 'pika', vendor: 'Rival', ...alike },
    ]);
    expect(transparency.agents[0].counts).toMatchObject({ counted: 8, pending: 0, vendorPosted: 0, vendorRun: 8 });
    const [ours, theirs] = await Promise.all(
      ['orca', 'pika'].map(async (agent) =>
        (await arena.episodes({ agent })).episodes.map(({ worker, task }) => `${worker} ${task}`).sort(),
      ),
    );
    expect(ours).toEqual(theirs);
    for (const query of [{ model: 'collabskill' }, { occupation: '15' }, { asOf: 10 }])
      expect((await arena.leaderboard(query)).entries[0].vendorRun).toBe(1);
    expect((await arena.agent('orca')).occupations).toMatchObject([{ vendorRun: 1 }]);
    for (const path of ['agents/orca/badge.svg', 'feed.atom'])
      expect((await call('GET', `/api/v1/boards/arena/${path}`)).text).toSatisfy(
        (text) => text.includes('vendor-run') && !text.includes('self-reported'),
      );

    const { state } = await verifyLedger((await (await arena.exportLedger()).text()).split('\n'));
    expect([state.data.suite, state.columns.vendorRun.filter(Boolean).length]).toEqual([
      (await call('GET', '/api/v1/boards/arena/suite')).json.hash,
      16,
    ]);
  });

  it('is the only one of its agent, however it is asked for, and is public from its beginning', async () => {
    const { vendor, call, fetch } = await startTrials();
    const [acme, rival] = [await vendor('Acme'), await vendor('Rival')];
    const listed = async () => (await call('GET', TRIALS)).json.trials;
    const [trial, twin] = await Promise.all([acme.begin('orca'), acme.begin('orca')]);
    expect(twin.id).toBe(trial.id);
    expect(await listed()).toMatchObject([{ agent: 'orca', vendor: 'Acme', state: 'playing', finished: 0 }]);

    const first = sit(await acme.link(trial, 1), fetch);
    await first.act(say('Which word?'));
    await eventually(first.chat).toHaveLength(3);
    const again = sit(await acme.link(trial, 1), fetch);
    await eventually(again.chat).toEqual(first.chat());
    await acme.play(trial);
    expect(await acme.begin('orca')).toMatchObject({ id: trial.id, state: 'complete' });
    expect(await acme.link(trial, 1)).toBeNull();
    expect((await refusalOf(rival.begin('orca'))).status).toBe(403);
    expect(await listed()).toMatchObject([{ state: 'complete', finished: 4 }]);
  });

  it("is refused for another's agent and a retired one", async () => {
    const { vendor, operator } = await startTrials();
    const acme = await vendor('Acme');
    await operator.board('arena').putAgent('baseline');
    await acme.board.putAgent('old');
    await operator.board('arena').retireAgent('old', 'Superseded');
    expect((await refusalOf(acme.begin('baseline'))).status).toBe(403);
    expect((await refusalOf(acme.begin('old'))).status).toBe(409);
  });

  it('scores 0 for every session that the deadline finds unfinished, begun or not', async () => {
    const { vendor, arena, fetch, pass, operator } = await startTrials(riddleSuite(FIVE_MINUTES));
    const [acme, rival] = [await vendor('Acme'), await vendor('Rival')];
    await rival.play(await rival.begin('pika'));
    const trial = await acme.begin('orca');
    const [{ score }] = (await acme.play(trial, [1])).results;
    const drafting = sit(await acme.link(trial, 2), fetch);
    await drafting.act(edit('otter heron maple flint'));
    await pass(4);
    expect(await acme.report(trial)).toMatchObject({ state: 'playing', overdue: 0 });

    await pass(2);
    await drafting.following;
    await eventually(() => acme.report(trial)).toMatchObject({
      state: 'complete',
      overdue: 3,
      deadline: trial.deadline,
    });
    const [ours, theirs] = await Promise.all(
      ['orca', 'pika'].map(async (agent) => (await arena.episodes({ agent })).episodes),
    );
    expect(ours.map((one) => one.score)).toEqual([score, 0, 0, 0]);
    expect(ours.map(({ task }) => task).sort()).toEqual(theirs.map(({ task }) => task).sort());
    expect((await operator.live.export()).size).toBeGreaterThan(0);
  });

  it.each([
    ['maxSteps = 2', 'step-limit'],
    ['deadline = 0.000001', 'deadline'],
  ])("plays a session by its suite's %s", async (top, reason) => {
    const { vendor, fetch } = await startTrials(riddleSuite({ top }));
    const acme = await vendor('Acme');
    const seat = sit(await acme.link(await acme.begin('orca'), 1), fetch);
    if (reason === 'step-limit') for (const text of ['One', 'Two']) await seat.act(edit(text));
    await seat.following;
    expect(seat.events().at(-1)).toMatchObject({ type: 'end', reason });
  });

  it('waits for the operator if a session cannot be scored, and then counts it', async () => {
    const { vendor, holderOf, key, call, fetch, pass, arena } = await startTrials(
      riddleSuite({ ...FIVE_MINUTES, held: '0:1' }),
    );
    const acme = await vendor('Acme');
    const trial = await acme.begin('orca');
    const scoreAs = (score) => call('PUT', `${TRIALS}/${trial.id}/sessions/1/score`, { key, body: { score } });
    const seat = sit(await acme.link(trial, 1), fetch);
    await seat.act(edit('unreadable'));
    expect((await scoreAs(30)).status).toBe(409);
    await seat.act(FINISH);
    await eventually(async () => (await acme.report(trial)).results[0].state).toBe('unscored');
    await pass(6);
    expect((await call('GET', TRIALS)).json.trials).toMatchObject([{ state: 'scoring', overdue: 0, scored: 0 }]);
    expect((await holderOf(key).report(trial)).results[0].problem).toContain('SECRET-CRITERION');

    expect([(await scoreAs(30)).json.state, (await scoreAs(30)).status, (await scoreAs(90)).status]).toEqual([
      'complete',
      200,
      409,
    ]);
    expect((await arena.episodes()).episodes).toMatchObject([{ score: 30, trial: trial.id }]);
  });
});

describe('an outage of ours', () => {
  it('holds the session still until the user can answer, and moves the deadline', async () => {
    const { vendor, fetch } = await startTrials();
    const acme = await vendor('Acme');
    const trial = await acme.begin('orca');
    const seat = sit(await acme.link(trial, 1), fetch);
    await seat.act(say('Flaky?'));
    await eventually(() => seat.chat().at(-1)).toMatch(/^It is /);
    const { deadline, results } = await acme.play(trial, [1]);
    expect(results[0].score).toBeGreaterThanOrEqual(50);
    expect(deadline > trial.deadline).toBe(true);
  });

  it('that stops the server past the deadline loses no time, no draft and no turn', async () => {
    const suite = riddleSuite(FIVE_MINUTES);
    const before = await startTrials(suite);
    const { key } = await before.vendor('Acme');
    const trial = await before.holderOf(key).begin('orca');
    const seat = sit(await before.holderOf(key).link(trial, 1), before.fetch);
    await seat.act(say('Which word?'));
    await eventually(seat.chat).toHaveLength(3);
    await seat.act(edit('A first draft'));
    seat.leave();
    await before.stop();

    const after = await startTrials(suite, { db: before.db });
    const acme = after.holderOf(key);
    after.clock.time += 3_600_000;
    expect((await refusalOf(acme.link(trial, 1))).status).toBe(503);
    await after.pass(3);
    // This user would take a nudge for a sign that the draft is final.
    const resumed = sit(await acme.link(trial, 1), after.fetch);
    const { shared, chat } = await resumed.view();
    expect(shared.answer).toBe('A first draft');
    expect(await resumed.act(edit(chat[2].text))).toEqual({ ok: true });
    expect(await acme.play(trial)).toMatchObject({ state: 'complete', overdue: 0, meanScore: 65 });
  });
});

describe('quotas and pools', () => {
  const tasksOf = async (arena, agent) => (await arena.episodes({ agent })).episodes.map(({ task }) => task).sort();

  it("draw a vendor's later trials from cases that it has not met, until there are none", async () => {
    const { vendor, arena, operator } = await startTrials(riddleSuite({ trials: 'cases = 2' }));
    const [acme, rival] = [await vendor('Acme'), await vendor('Rival')];
    for (const [holder, agent] of [
      [acme, 'v1'],
      [acme, 'v2'],
      [rival, 'pika'],
    ])
      expect(await holder.play(await holder.begin(agent))).toMatchObject({ cases: 2, casesMetBefore: 0 });
    expect(new Set([...(await tasksOf(arena, 'v1')), ...(await tasksOf(arena, 'v2'))]).size).toBe(4);
    expect(await tasksOf(arena, 'pika')).toEqual(await tasksOf(arena, 'v1'));

    expect(await refusalOf(acme.begin('v3'))).toMatchObject({
      status: 409,
      detail: expect.stringContaining('may begin 2 trials'),
    });
    expect((await operator.board('arena').agents()).map(({ id }) => id)).not.toContain('v3');
  });

  it('hold when trials are begun together, and show cases that are met again', async () => {
    const { vendor, call } = await startTrials(riddleSuite({ trials: 'perVendor = 2' }));
    const acme = await vendor('Acme');
    await Promise.allSettled(['alpha', 'bravo', 'charlie', 'delta'].map((agent) => acme.begin(agent)));
    expect((await call('GET', TRIALS)).json.trials.map(({ casesMetBefore }) => casesMetBefore).sort()).toEqual([0, 4]);
  });

  it('limit the sessions under way', async () => {
    const { vendor } = await startTrials(riddleSuite({ trials: 'atOnce = 2' }));
    const acme = await vendor('Acme');
    const trial = await acme.begin('orca');
    for (const position of [1, 2, 1]) await acme.link(trial, position);
    expect([(await refusalOf(acme.link(trial, 3))).status, (await refusalOf(acme.link(trial, 5))).status]).toEqual([
      429, 404,
    ]);
    expect(await acme.play(trial)).toMatchObject({ state: 'complete' });
  });
});

it('a practice run is scored on its own cases, resumes, has a quota and records nothing', async () => {
  const { vendor, arena, call, pass } = await startTrials(
    riddleSuite({ trials: `practiceRuns = 2\n${FIVE_MINUTES.trials}` }),
  );
  const [acme, rival] = [await vendor('Acme'), await vendor('Rival')];
  const { hash } = await arena.leaderboard();
  const practise = () => acme.begin('orca', { practice: true });
  const first = await practise();
  await acme.play(first, [1]);
  expect((await practise()).id).toBe(first.id);
  expect(scoresIn(await acme.play(first, [2]))).toEqual([100, 90]);
  await acme.link(await practise(), 1);
  await pass(6);
  expect((await refusalOf(practise())).detail).toContain('2 practice runs');

  expect((await arena.leaderboard()).hash).toBe(hash);
  const listed = async (query, key) => (await call('GET', TRIALS + query, { key })).json.trials.length;
  expect([
    await listed(''),
    await listed('?mine=true'),
    await listed('?mine=true', rival.key),
    await listed('?mine=true', acme.key),
  ]).toEqual([0, 0, 0, 2]);
  expect(await acme.begin('orca')).toMatchObject({ practice: false, sessions: 4 });
});

it("a vendor receives no hidden brief, criterion, scorer's note, worker's id or rival's session", async () => {
  const { vendor, call, fetch, operator } = await startTrials();
  const [acme, rival] = [await vendor('Acme'), await vendor('Rival')];
  const trial = await acme.begin('orca');
  const received = [];
  const scripts = [
    [say('Which word?'), edit('otter'), FINISH],
    [say('Crash?')],
    [edit('unreadable'), FINISH],
    [say('Flaky?'), FINISH],
  ];
  const links = [];
  for (const [at, script] of scripts.entries()) {
    links.push(await acme.link(trial, at + 1));
    const seat = sit(links[at], fetch);
    received.push(await seat.client.view());
    for (const action of script) received.push(await seat.client.actAndView(action, 0));
    await seat.following;
    received.push(seat.events());
  }
  const { results } = await acme.play(trial, []);
  const read = async (path, key) => (await call('GET', `/api/v1/${path}`, { key })).text;
  for (const [at, { session }] of results.entries())
    for (const key of [tokenIn(links[at]), acme.key])
      for (const path of ['', '/seat', '/events', '/view', '/proofreading'])
        received.push(await read(`live/sessions/${session}${path}`, key));
  for (const path of ['suite', 'trials?mine=true', `trials/${trial.id}`, 'episodes', 'ledger.jsonl'])
    received.push(await read(`boards/arena/${path}`, acme.key));

  const kept = JSON.stringify(await Promise.all(results.map(({ session }) => operator.live.session(session))));
  for (const secret of ['SECRET-BRIEF', 'SECRET-CRITERION', 'rule-based baseline']) expect(kept).toContain(secret);
  expect(JSON.stringify(received)).toContain('It is ');
  expect(JSON.stringify(received)).not.toMatch(/SECRET|rule-based baseline/);

  const theirs = await rival.link(await rival.begin('pika'), 1);
  expect(
    (await call('GET', `/api/v1/live/sessions/${results[0].session}/events`, { key: tokenIn(theirs) })).status,
  ).toBe(401);
  for (const attempt of [() => rival.report(trial), () => rival.link(trial, 1)])
    expect((await refusalOf(attempt())).status).toBe(404);
});

describe('a board that is tied to a suite', () => {
  it("takes only the operator's episodes of that suite, even from a server that does not hold it", async () => {
    const tied = await startTrials();
    const { hash } = (await tied.call('GET', '/api/v1/boards/arena/suite')).json;
    const { operator, addVendor, call } = await startService({ db: tied.db });
    const acme = await addVendor('Acme', ['orca'], ['arena']);
    const board = operator.board('arena');
    for (const [poster, agent, suite] of [
      [board, 'A'],
      [board, 'A', 'f'.repeat(64)],
      [acme.board, 'orca', hash],
    ])
      expect((await refusalOf(poster.post(episode(agent, 'h', 90, { suite })))).errors).toMatchObject([
        { field: 'suite' },
      ]);
    expect((await refusalOf(board.post(episode('A', 'h', 90, { suite: hash, trial: 'x' })))).status).toBe(422);
    await board.post(episode('A', 'h', 90, { suite: hash }));
    expect((await board.leaderboard()).entries[0]).not.toHaveProperty('vendorRun');
    expect((await call('POST', TRIALS, { key: acme.key, body: { agent: 'orca' } })).status).toBe(503);
  });

  it('keeps it through new quotas and cases for practice, and refuses other conditions', async () => {
    const { db, arena } = await startTrials();
    const { sequence } = await arena.leaderboard();
    const again = await startTrials(riddleSuite({ trials: 'perVendor = 5', practice: '5:6' }), { db });
    expect((await again.arena.leaderboard()).sequence).toBe(sequence);
    await expect(startTrials(riddleSuite({ top: 'maxSteps = 9' }), { db })).rejects.toThrow('is tied to the suite');
  });

  it('must be simulated, and hold nothing else', async () => {
    const { db, operator } = await startService();
    await operator.createBoard({ id: 'used', kind: 'simulated' });
    await operator.board('used').post(episode('A', 'h', 1));
    const tie = async (board) => startService({ db, settings: { suites: await servedSuites(riddleSuite(), board) } });
    await expect(tie('main')).rejects.toThrow('not of the simulated kind');
    await expect(tie('used')).rejects.toThrow('did not play under this suite');
  });

  it.each([
    [{ practice: '3:6' }, 'Case 3 of riddles is both for practice and held'],
    [{ trials: 'cases = 5' }, 'is to draw 5 cases, and it has 4'],
    [{ trials: 'per_vendor = 5' }, 'Write perVendor'],
    [{ top: 'users = []' }, 'It has no user'],
    [{ top: 'turnTaking = true' }, 'Leave out turnTaking'],
    [{ top: 'repeats = 1000', held: '0:6' }, '6,000 sessions'],
  ])('cannot have %j', (changes, message) => expect(servedSuites(riddleSuite(changes))).rejects.toThrow(message));
});
