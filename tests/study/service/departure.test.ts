import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join as joinPath } from 'node:path';
import { describe, expect, it } from 'vitest';
import { refusalOf } from '../../support/service.ts';
import { failWrites, runSql, store } from '../../support/stores.ts';
import { handIn, startStudy } from '../../support/study.ts';

const MARKS = { marks: [{ points: 60, evidence: 'Zebulon got it' }, { points: 20 }] };
const TABLES = ['study_participants', 'study_assignments', 'study_submissions'];

/** On SQLite, every byte on disk. */
async function allThatIsKept(db) {
  if (store === 'sqlite')
    return readdirSync(dirname(db))
      .map((name) => readFileSync(joinPath(dirname(db), name), 'latin1'))
      .join();
  const chunks = (await runSql(db, 'select bytes from file_chunks')).map(({ bytes }) => String(bytes));
  return JSON.stringify([chunks, await Promise.all(TABLES.map((table) => runSql(db, `select * from ${table}`)))]);
}

async function withZebulon(options) {
  const service = await startStudy({ survey: [{ id: 'about', text: 'About you?', when: 'before' }], ...options });
  const worker = await service.join('Zebulon Quist');
  await worker.answer('before', { about: 'I am Zebulon' });
  await handIn(worker, 'Work by Zebulon', { name: 'Zebulon.txt', log: 'Hello Zebulon' });
  const [{ id: submission }] = await service.study.submissions();
  return { ...service, worker, submission };
}

async function expectErased({ db, episodes, board }, statuses) {
  expect((await episodes()).map(({ status, posted }) => [status, posted])).toEqual(
    statuses.map((status) => [status, undefined]),
  );
  expect((await board.leaderboard()).entries).toEqual([]);
  expect((await allThatIsKept(db)).includes('Zebulon')).toBe(false);
}

describe('withdrawal', () => {
  it('erases identity, answers and files, voids the episodes and ends the link', async () => {
    const service = await withZebulon();
    const { worker, study, db, submission, logged } = service;
    await study.grade(submission, MARKS);
    await worker.startTask();
    await worker.upload(2, { kind: 'deliverable', name: 'b.txt' }, new Blob(['A draft by Zebulon']));
    expect((await allThatIsKept(db)).includes('A draft by Zebulon')).toBe(true);

    await worker.withdraw();
    await expectErased(service, ['voided']);
    expect((await refusalOf(worker.journey())).status).toBe(401);
    expect(await study.workers()).toEqual([]);
    expect((await study.progress()).workers.withdrawn).toBe(1);
    expect(JSON.stringify(logged)).not.toMatch(/Zebulon|csw_/);
  });

  it('leaves a file that another worker also handed in', async () => {
    const { join, study } = await startStudy();
    const [ada, bo] = [await join('Ada'), await join('Bo')];
    for (const worker of [ada, bo]) await handIn(worker, 'the same');
    await ada.withdraw();
    const { id, uploads } = await study.submission((await study.submissions())[0].id);
    expect(await (await study.file(id, uploads[0].hash)).text()).toBe('the same');
  });

  it('records nothing of a submission that the judges were reading', async () => {
    let withdrawn: Promise<void>;
    const mark = () => {
      withdrawn ??= service.worker.withdraw();
      return withdrawn.then(() => 0.8);
    };
    const service = await withZebulon({ mark });
    await service.runQueue();
    await expectErased(service, []);
    expect(service.logged.filter(({ err }) => err)).toEqual([]);
  });

  it.each(['lives', 'dies'])('voids an episode that lands just afterwards, if its node %s', async (fate) => {
    const service = await withZebulon({ mark: () => 0.8 });
    const other = await service.anotherNode();
    service.onNextWrite(/into entries/, async (commit) => {
      await other.workerWith(service.worker.token).withdraw();
      return fate === 'dies' ? commit().then(() => Promise.reject(new Error('Cut off'))) : commit();
    });
    await service.runQueue();
    if (fate === 'dies') await other.runQueue(15);
    await expectErased(service, ['voided']);
  });

  it('keeps nothing of a file that was on its way', async () => {
    const service = await withZebulon();
    await service.worker.startTask();
    const pull = async (stream) => {
      await service.worker.withdraw();
      stream.enqueue(Buffer.from('Late, by Zebulon'));
      stream.close();
    };
    const late = await service.app.request('/api/v1/worker/tasks/2/uploads?kind=log&name=b.txt', {
      method: 'PUT',
      headers: { authorization: `Bearer ${service.worker.token}` },
      // The worker withdraws once the server starts to read.
      body: new ReadableStream({ pull }, { highWaterMark: 0 }),
      duplex: 'half',
    });
    expect(await late.json()).toMatchObject({ status: 409, detail: expect.stringContaining('is not kept') });
    await expectErased(service, []);
  });

  it.each([
    ['voiding', 'insert on entries'],
    ['the files', 'delete on file_references'],
    ["the ledger's private rows", 'delete on private_workers'],
  ])('is finished by another node if it is cut off before %s', async (_step, write) => {
    const first = await withZebulon();
    await first.study.grade(first.submission, MARKS);
    const repair = await failWrites(first.db, write);
    await first.worker.withdraw();
    await repair();
    expect((await first.episodes())[0].posted).toBeDefined();
    await first.stop();
    const second = await first.anotherNode();
    await second.runQueue();
    await expectErased(second, ['voided']);
  });
});

describe('exclusion', () => {
  it('voids their episodes, drops what is queued, keeps its reason private, and still lets them withdraw', async () => {
    const service = await withZebulon({ mark: () => 0.8 });
    const { worker, study, runQueue, episodes, judges, board } = service;
    await runQueue();
    await handIn(worker);
    await study.exclude(worker.id, 'Zebulon copied');
    await runQueue(20);
    expect(judges.asked).toHaveLength(2);
    expect(await episodes()).toMatchObject([{ status: 'voided' }]);
    expect(JSON.stringify([await worker.journey(), await board.episodes({ status: 'all' })])).not.toContain('copied');
    expect((await refusalOf(study.grade(`${worker.id}-2`, MARKS))).status).toBe(409);
    await worker.withdraw();
    await expectErased(service, ['voided']);
  });
});
