import { describe, expect, it } from 'vitest';
import { episode, refusalOf } from '../../support/service.ts';
import { ACCOUNTANT, definitionOf, handIn, startStudy, tokenIn } from '../../support/study.ts';

/** Two studies, `pilot` and `autumn`, that feed `main`. The judges give 80. */
async function startLab() {
  const service = await startStudy({ mark: () => 0.8, feeds: 'main' });
  const { operator, workerWith } = service;
  await operator.studies.create(definitionOf({ id: 'autumn', feeds: 'main' }));
  const autumn = operator.studies.study('autumn');
  async function joinAutumn(name) {
    const worker = workerWith(tokenIn((await autumn.invite([name]))[0].link));
    await worker.consent('1');
    await worker.chooseOccupation(ACCOUNTANT);
    return worker;
  }
  const main = operator.board('main');
  const onMain = async () => (await main.episodes({ status: 'all' })).episodes;
  return { ...service, autumn, joinAutumn, main, onMain };
}

describe('a standing board', () => {
  it('gets a study once it is published, and has a returning worker as one, who meets no task twice', async () => {
    const { study, autumn, join, joinAutumn, runQueue, onMain, main } = await startLab();
    const ada = await join('ada@example.org');
    await handIn(ada);
    await handIn(ada);
    await handIn(await join('Bo'));
    const again = await joinAutumn('Ada@Example.org');
    await handIn(again);
    expect((await again.startTask()).step.next).toBe('no-task');
    await runQueue(1);
    expect(await onMain()).toEqual([]);

    for (const published of [study, study, autumn]) await published.setStatus({ published: true });
    const episodes = await onMain();
    const { entries } = await main.leaderboard({ of: 'workers' });
    expect(entries.map(({ n }) => n).sort()).toEqual([1, 3]);
    const adas = episodes.filter(({ worker }) => worker === entries.find(({ n }) => n === 3).id);
    expect(adas.map(({ task }) => task).sort()).toEqual(['t1', 't2', 't3']);
    expect(episodes.map(({ score }) => score)).toEqual([80, 80, 80, 80]);
    expect(JSON.stringify(episodes)).not.toMatch(/example\.org/i);
  });

  it('follows later work, regrades and withdrawals, and keeps its own corrections', async () => {
    const { study, board, join, runQueue, episodes, onMain, main } = await startLab();
    const [ada, bo] = [await join('Ada'), await join('Bo')];
    const states = async () => (await onMain()).map(({ score, status }) => `${score} ${status}`);
    await study.setStatus({ published: true });
    for (const worker of [ada, bo]) {
      await handIn(worker);
      await runQueue();
    }
    await runQueue(1);
    await main.regrade((await onMain())[0].number, 55, 'A dispute');
    await board.regrade((await episodes())[1].number, 70, 'A criterion was missed');
    await runQueue(1);
    expect(await states()).toEqual(['55 counted', '70 counted']);

    await study.setStatus({ published: false });
    await handIn(ada);
    await runQueue();
    await bo.withdraw();
    expect(await states()).toEqual(['55 counted', '70 voided']);
    await study.setStatus({ published: true });
    expect(await states()).toEqual(['55 counted', '70 voided', '80 counted']);
  });

  it('keeps the scores of a worker erased before publication, and its erasures reach every study', async () => {
    const { operator, study, autumn, join, joinAutumn, runQueue, onMain, main } = await startLab();
    await handIn(await join('Ada'));
    await handIn(await joinAutumn('Ada'));
    await handIn(await join('Bo'));
    await runQueue();
    await operator.call('POST /api/v1/erasures', { body: { id: 'Bo' } });
    await autumn.setStatus({ published: true });
    await study.setStatus({ published: true });
    expect(await onMain()).toHaveLength(3);

    await main.eraseWorker((await onMain())[0].worker);
    for (const one of [study, autumn]) expect(JSON.stringify(await one.workers())).not.toContain('Ada');
  });

  it("gets each episode's evidence, and loses it with the worker", async () => {
    const { call, key, operator, study, join, runQueue, onMain } = await startLab();
    await handIn(await join('Ada'));
    await runQueue();
    await study.setStatus({ published: true });
    const path = `/api/v1/boards/main/episodes/${(await onMain())[0].number}/evidence`;
    expect((await call('GET', path, { key })).json).toMatchObject({
      consent: 'not-given',
      breakdown: { categories: [{ points: 80, outOf: 100 }], isOutdated: false },
    });
    expect((await call('GET', `${path}/delivered%2Fanswer.txt`, { key })).text).toBe('The total is 4,217.');
    expect((await call('GET', path)).json).toMatchObject({ files: [], withheld: 2 });

    await operator.call('POST /api/v1/erasures', { body: { id: 'Ada' } });
    expect((await call('GET', path, { key })).json.files).toEqual([]);
  });

  it('is rated as chosen once it mixes sources, and keeps its names for agents', async () => {
    const { operator, study, join, runQueue, main } = await startLab();
    await main.update({ assignment: 'random', reason: 'By lot' });
    await main.post([episode('orca', 'w1', 50), episode('heron', 'w1', 60)]);
    await main.putAgent('orca', { name: 'Orca Classic' });
    await handIn(await join('Ada'));
    await runQueue();
    await study.setStatus({ published: true });
    const { entries } = await main.leaderboard();
    expect((await operator.boards()).find(({ id }) => id === 'main').assignment).toBe('chosen');
    expect(entries.map(({ name }) => name).sort()).toEqual(['Orca Classic', 'heron']);
  });

  it('is refused at the start if it could not take the episodes, and cannot change once it has', async () => {
    const { operator, study, main } = await startLab();
    await operator.createBoard({ id: 'bots', kind: 'simulated' });
    await main.putAgent('kite');
    const faultOf = async (request) => (await refusalOf(request)).errors[0];
    const create = (more) => operator.studies.create(definitionOf({ id: 'new', ...more }));
    for (const feeds of ['nowhere', 'bots', 'pilot', 'new'])
      expect(await faultOf(create({ feeds })), feeds).toMatchObject({ field: 'feeds' });
    expect((await faultOf(create({ feeds: 'main', agents: [{ id: 'Kite', setup: 'Go.' }] }))).message).toMatch('kite');

    await study.setStatus({ published: true });
    expect((await faultOf(study.update(definitionOf()))).message).toMatch('must stay "main"');
  });
});
