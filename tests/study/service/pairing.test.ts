import { describe, expect, it, onTestFinished } from 'vitest';
import { runInline } from '../../../src/board/leaderboard/jobs/index.ts';
import { openThreads } from '../../../src/platform/threads.ts';
import { gate } from '../../support/gate.ts';
import { episode, refusalOf } from '../../support/service.ts';
import { definitionOf, startStudy } from '../../support/study.ts';

const INFORMATIVE = { pairing: 'informative' };

/** A study whose first pairing waits on its thread until the test lets it finish. */
async function withHeldPairing(definition = {}) {
  const [started, held, jobs] = [gate(), gate(), []];
  async function runner(name, inputs) {
    if (name === 'pairing') {
      jobs.push(inputs[0]);
      started.open();
      await held.opened;
    }
    return runInline(name, inputs);
  }
  onTestFinished(held.open);
  return {
    ...(await startStudy({ ...INFORMATIVE, ...definition, runner })),
    jobs,
    started: started.opened,
    finish: held.open,
  };
}

const episodeOf = ({ step }) => ({ agent: step.agent.name, task: step.task.id });

describe('informative pairing', () => {
  it('holds up no read and no write, even of its own study', async () => {
    const { join, operator, visitor, study, started, finish } = await withHeldPairing();
    const pending = (await join('Ada')).startTask();
    await started;

    await operator.board().post(episode('A', 'h', 50));
    expect((await visitor.leaderboard()).entries).toHaveLength(1);
    await join('Bo');
    expect(await study.workers()).toHaveLength(2);

    finish();
    expect((await pending).step).toMatchObject({ kind: 'task', position: 1 });
  });

  it('pairs once for a worker who asks twice', async () => {
    const { join, jobs, started, finish } = await withHeldPairing();
    const ada = await join('Ada');
    const first = ada.startTask();
    await started;
    const second = ada.startTask();
    finish();
    expect(await second).toEqual(await first);
    expect(jobs).toHaveLength(1);
  });

  it('keeps the task that another node gave the same worker meanwhile', async () => {
    const { join, anotherNode, started, finish } = await withHeldPairing();
    const ada = await join('Ada');
    const pending = ada.startTask();
    await started;
    const given = await (await anotherNode()).workerWith(ada.token).startTask();
    finish();
    expect(await pending).toEqual(given);
  });

  it('chooses again after another node has assigned someone else', async () => {
    const { join, anotherNode, jobs, started, finish } = await withHeldPairing({ tasks: { t1: {} } });
    const pending = (await join('Ada')).startTask();
    await started;
    const bo = await (await (await anotherNode()).join('Bo')).startTask();
    finish();
    expect([(await pending).step.agent.name, bo.step.agent.name].sort()).toEqual(['Heron', 'Orca']);
    expect(jobs).toHaveLength(2);
  });

  it('shares out tasks and agents evenly among workers who arrive together, on real threads', async () => {
    const threads = openThreads(new URL('../../../dist/job-thread.js', import.meta.url));
    onTestFinished(threads.close);
    const { join, logged } = await startStudy({ ...INFORMATIVE, runner: threads.run });
    const workers = await Promise.all([...'abcdef'].map((name) => join(name)));
    const given = (await Promise.all(workers.map((worker) => worker.startTask()))).map(episodeOf);
    expect(given.map(({ task, agent }) => `${task} ${agent}`).sort()).toEqual(
      ['t1', 't2', 't3'].flatMap((task) => [`${task} Heron`, `${task} Orca`]),
    );
    expect(logged.filter(({ err }) => err)).toEqual([]);
  });

  it('gives no task once the study has closed', async () => {
    const { join, study, started, finish } = await withHeldPairing();
    const pending = (await join('Ada')).startTask();
    await started;
    await study.setStatus({ closed: true });
    finish();
    expect((await pending).step).toMatchObject({ kind: 'between', next: 'closed' });
  });

  it('gives no agent that has left the study', async () => {
    const { join, study, started, finish } = await withHeldPairing();
    const pending = (await join('Ada')).startTask();
    await started;
    await study.update(definitionOf({ ...INFORMATIVE, agents: [{ id: 'lynx', name: 'Lynx', setup: 'Start Lynx.' }] }));
    finish();
    expect((await pending).step.agent.name).toBe('Lynx');
  });

  it('gives no task that has been retired meanwhile', async () => {
    const { join, operator, jobs, started, finish } = await withHeldPairing();
    const pending = (await join('Ada')).startTask();
    await started;
    await operator.taskBank.retireTask(jobs[0].task);
    finish();
    expect(['t1', 't2', 't3'].filter((task) => task !== jobs[0].task)).toContain((await pending).step.task.id);
  });

  it('gives nothing to a worker who has withdrawn', async () => {
    const { join, study, started, finish, installation } = await withHeldPairing();
    const ada = await join('Ada');
    const pending = refusalOf(ada.startTask());
    await started;
    await study.withdraw(ada.id);
    finish();
    expect((await pending).status).toBe(401);
    expect(await installation.database.read.selectFrom('study_assignments').selectAll().execute()).toEqual([]);
  });

  it('draws an agent by lot, and logs why, when the threads fail', async () => {
    const runner = () => Promise.reject(new Error('The thread ran out of memory.'));
    const { join, board, logged } = await startStudy({ ...INFORMATIVE, runner });
    // Enough for the pairing to ask for a fit, which fails too.
    await board.post(Array.from({ length: 30 }, (_, at) => episode(at % 2 ? 'orca' : 'heron', `w${at % 7}`, at)));
    expect((await (await join('Ada')).startTask()).step).toMatchObject({ kind: 'task', position: 1 });
    expect(logged.map(({ err }) => err?.message)).toContain('The thread ran out of memory.');
  });
});
