import { describe, expect, it } from 'vitest';
import { SeatClient } from '../../../src/client/seat-client.ts';
import { refusalOf } from '../../support/service.ts';
import { definitionOf, startStudy, taskOf } from '../../support/study.ts';

const TRIP = { occupations: [], rubric: undefined, live: { environment: 'travel-planning', case: 0 } };
const AGENTS = [
  { id: 'planner', name: 'Rule-based planner', live: 'baseline' },
  { id: 'orca', setup: 'Start Orca.' },
];

async function inWorkspace() {
  const service = await startStudy({ tasks: { trip: TRIP }, agents: AGENTS, quota: 1 });
  const worker = await service.join('Ada');
  expect((await worker.startTask()).step.agent.name).toBe('Rule-based planner');
  const { path } = await worker.openWorkspace(1);
  const seat = new SeatClient(`http://localhost${path}`, { fetch: (url, init) => service.app.request(url, init) });
  return { ...service, worker, seat };
}

/** Asks the baseline agent for a plan, accepts it and finishes. */
async function playOut(seat) {
  const lines = ['Plan a 3-day trip from Harrowgate to Brinmoor starting on 2030-05-04.', 'We are two people.'];
  for await (const { type, data } of seat.follow()) {
    const isMyTurn = type === 'event' && (data.type === 'start' || data.patch.chat?.from === 'agent');
    if (!isMyTurn) continue;
    const text = lines.shift();
    const { view, seen } = await seat.view();
    for (const { id } of view.pending) await seat.act({ type: 'accept', id }, seen);
    // The stream may still hold messages from before the end.
    if (!text) return seat.act({ type: 'finish' }, seen);
    await seat.act({ type: 'message', text }, seen);
  }
}

describe('a live task in a study', () => {
  it('earns no completion code if the workspace is left empty', async () => {
    const { worker, seat, runQueue, study } = await inWorkspace();
    await seat.act({ type: 'finish' }, (await seat.view()).seen);
    await runQueue(1);
    await runQueue();
    expect((await worker.answer('after', {})).step.outcome).toBe('no-work');
    expect(await (await study.payments()).text()).toMatch(/^Ada,invitation,finished,0,.*,1,no-work/m);
  });

  it("becomes one episode on the study's board, even before the worker comes back", async () => {
    const { worker, seat, runQueue, episodes, operator, study } = await inWorkspace();
    expect((await refusalOf(worker.upload(1, { kind: 'log', name: 'a' }, new Blob(['a'])))).status).toBe(409);
    await runQueue(1);
    expect(await study.submissions()).toEqual([]);

    await playOut(seat);
    await runQueue(1);
    await runQueue();
    expect(await episodes()).toHaveLength(1);
    expect(await seat.rate({ outcome: 5, collaboration: 2 })).toMatchObject({ returnTo: '/study', score: null });
    expect((await study.progress()).agents[0].meanSatisfaction).toBe(2);
    const [{ score }] = await operator.live.sessions();
    expect(score).toBeGreaterThan(0);
    expect((await worker.journey()).step).toMatchObject({ kind: 'survey', moment: 'after' });
    await runQueue(60);
    expect(await episodes()).toMatchObject([{ agent: 'planner', task: 'trip', score, effort: expect.any(Object) }]);
    expect((await operator.boards()).map(({ id }) => id)).toEqual(['main', 'pilot']);

    await worker.withdraw();
    expect(await operator.live.sessions()).toEqual([]);
    expect((await refusalOf(seat.summary())).status).toBe(404);
  });

  it('has one session, however often its workspace is opened', async () => {
    const { worker, operator } = await inWorkspace();
    await worker.openWorkspace(1);
    expect(await operator.live.sessions()).toHaveLength(1);
  });

  it('is recorded nowhere if its worker is excluded during play', async () => {
    const { worker, seat, study, runQueue, episodes, operator } = await inWorkspace();
    await study.exclude(worker.id, 'A test account');
    await playOut(seat);
    await runQueue(1);
    await runQueue(60);
    expect([await study.submissions(), await episodes()]).toEqual([[], []]);
    expect((await operator.boards()).map(({ id }) => id)).toEqual(['main', 'pilot']);
  });

  it('is not rated as randomly assigned beside an agent that gets other tasks', async () => {
    const { operator, study } = await startStudy({ tasks: { trip: TRIP }, agents: [AGENTS[0]] });
    const assignmentOf = async (board) => (await operator.boards()).find(({ id }) => id === board).assignment;
    expect(await assignmentOf('pilot')).toBe('random');
    await study.update(definitionOf({ tasks: ['trip'], agents: AGENTS }));
    await operator.studies.create(definitionOf({ id: 'both', tasks: ['trip'], agents: AGENTS }));
    expect([await assignmentOf('pilot'), await assignmentOf('both')]).toEqual(['chosen', 'chosen']);
  });

  it('cannot be skipped once it has been played', async () => {
    const { worker, seat, study } = await inWorkspace();
    await playOut(seat);
    expect((await refusalOf(worker.skip(1, 'A low score'))).status).toBe(409);
    expect(await study.submissions()).toHaveLength(1);
  });

  it('is refused with an agent that the workspace does not have', async () => {
    const { study, operator } = await startStudy({ tasks: { trip: TRIP }, agents: AGENTS });
    const changed = definitionOf({ tasks: ['trip'], agents: [{ id: 'planner', live: 'nobody' }] });
    expect((await refusalOf(study.update(changed))).detail).toContain('must be one of baseline');
    const live = { ...TRIP.live, case: 4 };
    await operator.taskBank.putTask('far', taskOf({ ...TRIP, live }));
    expect((await refusalOf(study.update(definitionOf({ tasks: ['far'], agents: AGENTS })))).detail).toContain(
      'no case 4',
    );
  });
});
