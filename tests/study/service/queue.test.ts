import { describe, expect, it } from 'vitest';
import { gate } from '../../support/gate.ts';
import { JUDGES } from '../../support/judges.ts';
import { refusalOf } from '../../support/service.ts';
import { failWrites } from '../../support/stores.ts';
import { CLAUDE_CODE_LOG, handIn, startNode, startStudy } from '../../support/study.ts';

const isOpenAi = ({ wire }) => wire === 'openai';
const DOWN = { status: 503, headers: { 'retry-after-ms': '1' } };
const marks = (...points) => points.map((given) => ({ points: given }));

describe('the grading queue', () => {
  it.each([
    [
      "a sub-agent's log adds its tokens, and no minutes or rounds",
      CLAUDE_CODE_LOG.replaceAll('"sessionId"', '"isSidechain":true,"agentId":"a","sessionId"').replace('m1', 'm2'),
      { rounds: 2, minutes: 30, tokens: 240 },
    ],
    ['a damaged log leaves the effort unknown', CLAUDE_CODE_LOG.replace('"usage":', ''), undefined],
  ])('records that %s', async (_, log, effort) => {
    const { join, runQueue, episodes } = await startStudy({ mark: () => 0.7 });
    const worker = await join('Ada');
    const { step } = await worker.startTask();
    await worker.upload(step.position, { kind: 'log', name: 'second.jsonl' }, new Blob([log]));
    await handIn(worker, undefined, { log: CLAUDE_CODE_LOG });
    await runQueue();
    await runQueue(60);
    expect((await episodes()).map((episode) => episode.effort ?? undefined)).toEqual([effort]);
  });

  it("records the judges' mean as one episode with its effort, and tells them nothing of the agent", async () => {
    const { join, runQueue, episodes, judges } = await startStudy({ mark: (asked) => (isOpenAi(asked) ? 0.7 : 0.8) });
    const worker = await join('Ada');
    const { agent, task } = await handIn(worker, undefined, { log: CLAUDE_CODE_LOG });
    await runQueue();
    await handIn(worker);
    await runQueue();
    await runQueue(60);

    const [first, second, ...more] = await episodes();
    expect(first).toMatchObject({
      agent: agent.name.toLowerCase(),
      task: task.id,
      score: 75,
      sector: '52',
      occupation: '13-2011.00',
    });
    expect([first.effort, second.effort, more]).toEqual([{ rounds: 2, minutes: 30, tokens: 120 }, undefined, []]);
    expect(judges.asked).toHaveLength(4);
    expect(JSON.stringify(judges.asked.map(({ body }) => body))).not.toMatch(/orca|heron|\bAda\b|Add it up/i);
  });

  it.each([
    ['empty', { text: '' }, ''],
    ['a refusal', { text: 'I will not.', stop: 'refusal' }, 'I will not.'],
    ['cut off', { text: '{"marks":[{"crit', stop: 'length' }, '{"marks":[{"crit'],
    ['out of range', 7, '420'],
  ])('leaves a submission ungraded, with the reply kept, when a reply is %s', async (_kind, reply, kept) => {
    const { join, runQueue, episodes, judges, study } = await startStudy({
      mark: (asked) => (isOpenAi(asked) ? reply : 0.8),
    });
    await handIn(await join('Ada'));
    await runQueue();
    await runQueue(600);
    const { state, verdicts } = await study.submission((await study.submissions())[0].id);
    expect(state).toBe('review');
    expect(verdicts.find(({ kind }) => kind === 'failed').reply).toContain(kept);
    expect(judges.asked.filter(isOpenAi)).toHaveLength(3);
    expect(await episodes()).toEqual([]);
  });

  it('keeps an ungraded submission through a restart, and asks only the judge who failed on a retry', async () => {
    let isBroken = true;
    const first = await startStudy({ mark: (asked) => (isOpenAi(asked) && isBroken ? { text: '' } : 0.5) });
    await handIn(await first.join('Ada'));
    await first.runQueue();
    const before = [await first.study.progress(), await first.study.submissions()];
    await first.stop();

    const { study, runQueue, episodes } = await first.anotherNode();
    await runQueue(5);
    expect([await study.progress(), await study.submissions()]).toEqual(before);
    isBroken = false;
    await study.retry(before[1][0].id);
    await runQueue();
    expect(await episodes()).toMatchObject([{ score: 50 }]);
    expect(first.judges.asked.filter((asked) => !isOpenAi(asked))).toHaveLength(1);
  });

  it('backs off in an outage, and gives up after five attempts', async () => {
    const { join, runQueue, judges, study } = await startStudy({ mark: (asked) => (isOpenAi(asked) ? DOWN : 0.8) });
    await handIn(await join('Ada'));
    await runQueue();
    const perAttempt = judges.asked.filter(isOpenAi).length;
    await runQueue();
    expect(judges.asked.filter(isOpenAi)).toHaveLength(perAttempt);
    for (let hour = 0; hour < 7; hour++) await runQueue(60);
    expect(judges.asked).toHaveLength(5 * perAttempt + 1);
    expect(await study.submissions()).toMatchObject([
      { state: 'review', judgeScores: [80], problem: expect.stringContaining('503') },
    ]);
  });

  it('counts blank work as undelivered, lets a submission wait for a judge who is down, and shows the counts', async () => {
    const mark = ({ prompt }) => (prompt.includes('unlucky') ? DOWN : 0.9);
    const { join, runQueue, study, board } = await startStudy({ mark, agents: [{ id: 'orca', setup: 'Go.' }] });
    for (const [at, work] of ['good', 'good', ...Array(7).fill(' \n\t '), 'unlucky'].entries())
      await handIn(await join(`w${at}`), work);
    await runQueue();
    expect(await study.progress()).toMatchObject({ submissions: { recorded: 9, queued: 1 }, undelivered: 7 });
    expect((await board.leaderboard()).entries).toMatchObject([{ n: 9, meanScore: 20 }]);
  });

  it('asks an unstable judge once, however often the results are rebuilt', async () => {
    const calls = { openai: 0, anthropic: 0 };
    const first = await startStudy({ mark: ({ wire }) => (calls[wire]++ % 2 ? 0.9 : 0.2) });
    await handIn(await first.join('Ada'));
    for (let rebuild = 0; rebuild < 3; rebuild++) {
      const { runQueue, episodes } = await first.anotherNode();
      await runQueue(10 * rebuild);
      expect(await episodes()).toMatchObject([{ score: 20 }]);
    }
    expect(calls).toEqual({ openai: 1, anthropic: 1 });
    const { verdicts } = await first.study.submission((await first.study.submissions())[0].id);
    expect(verdicts).toContainEqual(
      expect.objectContaining({ model: 'openai/gpt-judge', promptVersion: expect.stringMatching(/./) }),
    );
  });

  it('shares the work among nodes, and grades nothing twice', async () => {
    const first = await startStudy({ mark: () => 0.8 });
    for (const name of 'abcde') await handIn(await first.join(name));
    const nodes = [first, await first.anotherNode(), await first.anotherNode()];
    await Promise.all(nodes.map((node) => node.runQueue()));
    expect([(await first.episodes()).length, first.judges.asked.length]).toEqual([5, 10]);
  });

  it('posts no second episode after a failure just past the ledger', async () => {
    const { db, join, runQueue, episodes, study, judges } = await startStudy({ mark: () => 0.8 });
    await handIn(await join('Ada'));
    const repair = await failWrites(db, 'update on study_submissions', `new.record like '%"recorded"%'`);
    await runQueue();
    await repair();
    expect(await study.submissions()).toMatchObject([{ state: 'queued', episode: { score: 80 } }]);
    await runQueue(1);
    expect(await study.submissions()).toMatchObject([{ state: 'recorded' }]);
    expect([(await episodes()).length, judges.asked.length]).toEqual([1, 2]);
  });

  it('records work that was under way when its agent was retired, and assigns that agent no more', async () => {
    const { join, runQueue, episodes, board } = await startStudy({
      mark: () => 0.8,
      agents: [{ id: 'orca', setup: 'Go.' }],
    });
    const worker = await join('Ada');
    await worker.startTask();
    await board.retireAgent('orca', 'No longer offered');
    expect((await handIn(worker)).agent.name).toBe('orca');
    await runQueue();
    expect(await episodes()).toMatchObject([{ agent: 'orca', score: 80, status: 'counted' }]);
    expect((await worker.startTask()).step.next).toBe('no-task');
    expect((await refusalOf(board.post({ id: 'late', agent: 'orca', worker: 'w', score: 1 }))).status).toBe(409);
  });

  it("offers a disagreement a retry only with another judge, and then drops the old judge's score", async () => {
    const first = await startStudy({ mark: ({ body }) => (body.model === 'gpt-judge' ? 0.2 : 0.8) });
    await handIn(await first.join('Ada'));
    await first.runQueue();
    const [{ id }] = await first.study.submissions();
    expect(await first.study.submission(id)).toMatchObject({ state: 'review', canRetry: false });
    await first.stop();

    const judge = JUDGES.map((name) => name.replace('gpt-judge', 'gpt-other'));
    const { study, runQueue } = await startNode({ db: first.db, settings: { judge } });
    expect((await study.submission(id)).canRetry).toBe(true);
    await study.retry(id);
    await runQueue();
    expect(await study.submissions()).toMatchObject([{ judgeScores: [80, 80], episode: { score: 80 } }]);
    expect(JSON.stringify(await study.submission(id))).not.toContain('gpt-judge');
  });

  it('gives work back at once on a clean stop', async () => {
    let reply = 'stall';
    const first = await startStudy({ mark: () => reply });
    await handIn(await first.join('Ada'));
    const running = first.runQueue();
    await expect.poll(() => first.judges.asked.length).toBe(2);
    await Promise.all([first.stop(), running]);
    reply = 0.6;
    const second = await first.anotherNode();
    await second.runQueue();
    expect(await second.episodes()).toMatchObject([{ score: 60 }]);
  });
});

describe('the operator as grader', () => {
  it('is sent judges who are 21 points apart, and a file that cannot be read, and no score is recorded', async () => {
    const { join, runQueue, study, episodes } = await startStudy({ mark: (asked) => (isOpenAi(asked) ? 0.59 : 0.8) });
    const worker = await join('Ada');
    await handIn(worker);
    await handIn(worker, '%PDF-1.7 and then nothing', { name: 'report.pdf' });
    await runQueue();
    expect(await study.submissions()).toMatchObject([
      { state: 'review', problem: expect.stringContaining('apart') },
      { state: 'review', problem: expect.stringContaining('report.pdf') },
    ]);
    expect(await episodes()).toEqual([]);
  });

  it('grades with no judges, and regrades through the ledger', async () => {
    const { join, runQueue, study, episodes } = await startStudy();
    await handIn(await join('Ada'));
    await runQueue();
    const [{ id, state }] = await study.submissions();
    expect(state).toBe('review');
    expect((await refusalOf(study.grade(id, { marks: marks(61, 0) }))).errors[0].field).toBe('marks.0.points');
    await study.grade(id, { marks: marks(60, 25) });
    expect((await refusalOf(study.grade(id, { marks: marks(0, 0) }))).errors[0].field).toBe('reason');
    await study.grade(id, { marks: marks(0, 0), reason: 'Wrong total' });
    expect(await episodes()).toMatchObject([
      { score: 0, originalScore: 85, revisions: [{ type: 'regrade', reason: 'Wrong total' }] },
    ]);
  });

  it('is refused a grade based on one that has changed, here or in the ledger', async () => {
    const { join, runQueue, study, board, episodes } = await startStudy();
    await handIn(await join('Ada'));
    await runQueue();
    const [{ id, taskTitle }] = await study.submissions();
    const ungraded = await study.submission(id);
    expect([taskTitle, ungraded.canRetry]).toEqual(['Reconcile the ledger', false]);

    const graded = await study.grade(id, { marks: marks(60, 25) }, ungraded.revision);
    const regrade = ({ revision }) => study.grade(id, { marks: marks(0, 0), reason: 'Wrong total' }, revision);
    expect((await refusalOf(regrade(ungraded))).detail).toMatch(/changed its grade/);
    await board.regrade((await episodes())[0].number, 70, 'In the ledger');
    expect((await refusalOf(regrade(graded))).detail).toMatch(/changed its grade/);

    await regrade(await study.submission(id));
    expect(await episodes()).toMatchObject([{ score: 0, revisions: [{ score: 70 }, { score: 0 }] }]);
  });

  it('overrules judges who are still at work', async () => {
    const { opened: share, open: answer } = gate();
    const { join, runQueue, study, episodes, judges, logged } = await startStudy({ mark: () => share });
    await handIn(await join('Ada'));
    const running = runQueue();
    await expect.poll(() => judges.asked.length).toBe(2);
    await study.grade((await study.submissions())[0].id, { marks: marks(30, 10) });
    answer(1);
    await running;
    expect(await episodes()).toMatchObject([{ score: 40, revisions: [] }]);
    expect(logged.filter(({ err }) => err)).toEqual([]);
  });
});
