import { describe, expect, it } from 'vitest';
import { gate } from '../../support/gate.ts';
import { citeAndFinish, eventually, isJudging, REMOTE_PAPERS, sit, withModel } from '../../support/live.ts';
import { scriptedTeam } from '../../support/scripted-team.ts';
import { failWrites } from '../../support/stores.ts';
import { definitionOf, MINUTE, startNode, taskOf } from '../../support/study.ts';
import { MODEL_AGENT, startLive } from './start-live.ts';

const DOWN = { status: 503, headers: { 'x-should-retry': 'false' } };
const RATINGS = { outcome: 3, collaboration: 4 };

/** The judge gives `judge.reply`, or without one a rating. */
async function withJudge(reply) {
  const judge = { reply, calls: 0 };
  const { settings } = await withModel(async (asked) => {
    if (!isJudging(asked)) return scriptedTeam(asked);
    judge.calls++;
    return (await judge.reply) ?? scriptedTeam(asked);
  });
  return { judge, settings };
}

async function startNodeWith(options) {
  const node = await startLive(options);
  function runQueue(minutesLater = 0) {
    node.clock.time += minutesLater * MINUTE;
    return node.features.scheduler.runDue();
  }
  const scores = async () => (await node.operator.board('live').episodes()).episodes.map(({ score }) => score);
  return { ...node, runQueue, scores };
}

async function playOn(node) {
  const session = await node.begin(REMOTE_PAPERS);
  await citeAndFinish(session.person);
  return session;
}

describe('a live session in the queue', () => {
  it('backs off while its judge is down, and is recorded once by whichever node gets to it', async () => {
    const { judge, settings } = await withJudge(DOWN);
    const first = await startNodeWith({ settings });
    const { id, person } = await playOn(first);
    await first.runQueue();
    expect(await first.live.session(id)).toMatchObject({ state: 'unscored', problem: expect.stringMatching(/503/) });
    const callsWhileDown = judge.calls;

    judge.reply = undefined;
    await Promise.all([first.runQueue(), first.live.sessions(), person.client.summary()]);
    expect(judge.calls).toBe(callsWhileDown);

    const nodes = [first, await startNodeWith({ db: first.db, settings })];
    for (const minutes of [1, 60]) await Promise.all(nodes.map((node) => node.runQueue(minutes)));
    expect(await first.scores()).toEqual([20]);
    expect(await first.live.session(id)).toMatchObject({ state: 'scored', problem: null, episode: { board: 'live' } });
    expect(judge.calls).toBe(2 * callsWhileDown);
  });

  it('waits for as long as its judge has no credit, and is then recorded by itself', async () => {
    const { judge, settings } = await withJudge({ status: 402 });
    const node = await startNodeWith({ settings });
    const { id } = await playOn(node);
    for (let hour = 0; hour < 8; hour++) await node.runQueue(60);
    expect(await node.live.session(id)).toMatchObject({
      state: 'unscored',
      problem: expect.stringMatching(/Add credit/),
    });
    judge.reply = undefined;
    await node.runQueue(11);
    expect(await node.scores()).toEqual([20]);
  });

  it('goes to the operator at once if it is too long for its judge', async () => {
    const { judge, settings } = await withJudge({ status: 413 });
    const node = await startNodeWith({ settings });
    const { id } = await playOn(node);
    for (const minutes of [0, 60, 60]) await node.runQueue(minutes);
    expect([judge.calls, await node.live.session(id)]).toMatchObject([1, { state: 'unscored', episode: null }]);
  });

  it('is left to the operator after five attempts', async () => {
    const { judge, settings } = await withJudge(DOWN);
    const node = await startNodeWith({ settings });
    const { id } = await playOn(node);
    await node.runQueue();
    const perAttempt = judge.calls;
    for (let hour = 0; hour < 7; hour++) await node.runQueue(60);
    expect(judge.calls).toBe(5 * perAttempt);

    judge.reply = undefined;
    expect(await node.live.score(id)).toMatchObject({ state: 'scored', score: 20 });
    expect(await node.scores()).toEqual([20]);
  });

  it.each([
    ['before its first attempt', 'update on live_queue', `new.entry like '%"attempts":1%'`],
    ['just after the ledger', 'update on live_sessions', `new.data like '%"episode"%'`],
  ])('is recorded once by the next node, if its own is cut off %s', async (_when, write, condition) => {
    const { judge, settings } = await withJudge();
    const first = await startNodeWith({ settings });
    const repair = await failWrites(first.db, write, condition);
    const { id } = await playOn(first);
    await eventually(() => first.logged.map(({ err }) => err?.message)).toContain('Cut off');
    await first.stop();
    await repair();

    const second = await startNodeWith({ db: first.db, settings });
    await second.runQueue(1);
    expect([await second.scores(), judge.calls]).toEqual([[20], 1]);
    expect((await second.live.session(id)).episode).toMatchObject({ board: 'live' });
  });

  it('is taken at once by the next node after a clean stop', async () => {
    const { judge, settings } = await withJudge('stall');
    const first = await startNodeWith({ settings });
    await playOn(first);
    await eventually(() => judge.calls).toBe(1);
    await first.stop();
    judge.reply = undefined;
    const second = await startNodeWith({ db: first.db, settings });
    await second.runQueue();
    expect(await second.scores()).toEqual([20]);
  });

  it('answers a rating with the score, even while another node is judging', async () => {
    const { opened, open } = gate();
    const { judge, settings } = await withJudge(opened);
    const first = await startNodeWith({ settings });
    const second = await startNodeWith({ db: first.db, settings });
    const { id, links } = await playOn(first);
    await eventually(() => judge.calls).toBe(1);
    const rating = sit(links.person, second.fetch).client.rate(RATINGS);
    await eventually(async () => (await second.live.session(id)).ratings).toEqual(RATINGS);
    open();
    expect([(await rating).score, judge.calls]).toEqual([20, 1]);
  });
});

describe("a study's live session whose judge is down", () => {
  async function played() {
    const { judge, settings } = await withJudge(DOWN);
    const node = await startNode({ settings });
    const task = taskOf({ occupations: [], live: { environment: 'related-work', case: 0 } });
    await node.operator.taskBank.putTask('papers', task);
    const agents = [{ id: 'writer', live: MODEL_AGENT }];
    await node.operator.studies.create(definitionOf({ tasks: ['papers'], agents, quota: 1 }));
    const worker = await node.join('Ada');
    await worker.startTask();
    const { path } = await worker.openWorkspace(1);
    const person = sit(`http://localhost${path}`, (url, init) => node.app.request(url, init));
    await citeAndFinish(person);
    await eventually(() => node.study.submissions()).toHaveLength(1);
    return { ...node, judge, worker, person };
  }

  it('lets the worker go on without asking the judge, and is recorded once when the judge is back', async () => {
    const { judge, worker, person, study, runQueue, episodes } = await played();
    await person.client.rate(RATINGS);
    expect((await worker.journey()).step).toMatchObject({ kind: 'survey', moment: 'after' });
    expect(judge.calls).toBe(0);

    await runQueue();
    expect(await study.submissions()).toMatchObject([{ state: 'queued', problem: expect.stringMatching(/503/) }]);
    judge.reply = undefined;
    for (const minutes of [1, 60]) await runQueue(minutes);
    expect(await episodes()).toMatchObject([{ agent: 'writer', task: 'papers', score: 20 }]);
    expect((await study.progress()).agents[0].meanSatisfaction).toBe(4);
  });

  it('can be scored by the operator, and then retried without another call', async () => {
    const { judge, operator, study, runQueue, episodes } = await played();
    for (let hour = 0; hour < 6; hour++) await runQueue(60);
    const [[submission], [session]] = [await study.submissions(), await operator.live.sessions()];
    expect(submission.state).toBe('review');

    judge.reply = undefined;
    expect(await operator.live.score(session.id)).toMatchObject({ score: 20, episode: null });
    judge.reply = DOWN;
    await study.retry(submission.id);
    await runQueue();
    expect(await episodes()).toMatchObject([{ score: 20 }]);
  });
});
