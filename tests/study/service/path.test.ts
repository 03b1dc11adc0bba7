import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { docxOf, zipOf } from '../../support/documents.ts';
import { refusalOf } from '../../support/service.ts';
import { runSql } from '../../support/stores.ts';
import { ACCOUNTANT, definitionOf, handIn, startStudy, taskOf, tokenIn } from '../../support/study.ts';

const statusOf = async (call) => (await refusalOf(call)).status;
const storedFiles = async (db) => (await runSql(db, 'select id from files')).length;

describe("a worker's path", () => {
  it('goes in order from consent to the completion code, and shows a rating only at the end', async () => {
    const { study, workerWith, clock } = await startStudy({
      quota: 1,
      survey: [{ id: 'trust', text: 'Trust?', scale: ['No', 'Some', 'Yes'] }],
      completion: { code: 'C0DE' },
    });
    const worker = workerWith(tokenIn((await study.invite(['Ada']))[0].link));
    expect((await refusalOf(study.invite(['Bo', 'ada']))).errors).toMatchObject([{ field: 'names' }]);
    expect((await worker.journey()).step).toMatchObject({ kind: 'consent', consent: { text: 'We keep your work.' } });
    expect(await statusOf(worker.startTask())).toBe(409);
    expect(await statusOf(worker.consent('0'))).toBe(409);
    await worker.consent('1');
    expect((await study.workers())[0].consents).toEqual([{ version: '1', at: new Date(clock.time).toISOString() }]);

    expect((await worker.searchJobs('accountant')).occupations[0].code).toBe(ACCOUNTANT);
    await worker.chooseOccupation(ACCOUNTANT);
    for (const answers of [{}, { trust: 4 }, { trust: 'Yes' }])
      expect((await refusalOf(worker.answer('before', answers))).errors[0].field).toBe('trust');
    await worker.answer('before', { trust: 1 });
    expect(await statusOf(worker.stop())).toBe(409);

    const step = await handIn(worker);
    expect(JSON.stringify(step)).not.toMatch(/Secret|4,217|rubric/);
    await study.grade((await study.submissions())[0].id, { marks: [{ points: 60 }, { points: 30 }] });
    expect(JSON.stringify(await worker.journey())).not.toMatch(/C0DE|90/);

    // With one episode of 90 on the board, the worker's expected score is 90.
    const { step: done } = await worker.answer('after', { trust: 3 });
    expect(done).toMatchObject({ kind: 'done', code: 'C0DE', ungraded: 0, rating: { n: 1, meanScore: 90 } });
    expect(done.rating.mu).toBeCloseTo(90, 6);
    expect(done.rating).not.toHaveProperty('rank');
  });

  it('matches exact, then related, then the same group, and says when nothing is left', async () => {
    const tasks = {
      far: { occupations: ['29-1141.00'] },
      group: { occupations: ['13-1111.00'] },
      related: { occupations: ['43-3031.00'] },
      exact: {},
    };
    const { join, operator } = await startStudy({ tasks, quota: 5 });
    const occupation = (code, related = []) => ({
      code,
      title: code,
      reportedTitles: [],
      alternateTitles: [],
      related,
    });
    const occupations = [occupation(ACCOUNTANT, ['43-3031.00']), occupation('43-3031.00')];
    await operator.taskBank.importOccupations({ version: null, occupations });
    const worker = await join('Ada');
    for (const id of ['exact', 'related', 'group']) expect((await handIn(worker)).task.id).toBe(id);
    expect((await worker.startTask()).step).toMatchObject({ kind: 'between', next: 'no-task', mayStop: true });

    const farmer = await join('Bo', '45-0000.00');
    expect((await farmer.journey()).step.next).toBe('no-task');
    await farmer.stop();
    expect((await farmer.answer('after', {})).step.kind).toBe('done');
  });

  it('cannot reroll the agent by asking again, asking at once or skipping', async () => {
    const agents = Array.from({ length: 12 }, (_, at) => ({ id: `agent-${at}`, setup: 'Start it.' }));
    const { join, study } = await startStudy({ agents });
    const worker = await join('Ada');
    const steps = (await Promise.all(Array.from({ length: 8 }, () => worker.startTask()))).map(({ step }) => step);
    for (const step of steps) expect(step).toEqual(steps[0]);

    const seen = [];
    for (const position of [1, 2, 3]) {
      const { step } = await worker.startTask();
      expect(step).toMatchObject({ position, agent: steps[0].agent });
      seen.push(step.task.id);
      await worker.skip(position, 'No spreadsheet program');
    }
    expect(seen.sort()).toEqual(['t1', 't2', 't3']);
    expect((await study.progress()).agents.find(({ assigned }) => assigned > 0)).toMatchObject({
      assigned: 3,
      skipped: 3,
    });
  });

  it('spreads tasks evenly, and informative pairing spreads agents over workers who arrive together', async () => {
    const { join, study } = await startStudy({ pairing: 'informative' });
    const workers = [];
    for (const name of 'abcdef') workers.push(await join(name));
    await Promise.all(workers.map((worker) => worker.startTask()));
    const { tasks, agents } = await study.progress();
    expect(tasks.map(({ assigned }) => assigned)).toEqual([2, 2, 2]);
    expect(agents.map(({ assigned }) => assigned)).toEqual([3, 3]);
  });

  it('keeps the version of the task that was assigned, and serves its files as attachments', async () => {
    const { join, operator, call } = await startStudy({ tasks: { t1: {} } });
    const put = async (text) => {
      const file = await operator.taskBank.uploadFile(new Blob([text]));
      await operator.taskBank.putTask('t1', taskOf({ referenceFiles: [{ name: 'a.html', ...file }] }));
    };
    await put('<b>first</b>');
    const [worker, idle] = [await join('Ada'), await join('Bo')];
    await worker.startTask();
    await put('second');
    const { text, headers } = await call('GET', '/api/v1/worker/tasks/1/references?name=a.html', { key: worker.token });
    expect([text, headers.get('content-type'), headers.get('content-disposition')]).toEqual([
      '<b>first</b>',
      'application/octet-stream',
      'attachment; filename="a.html"',
    ]);
    expect(await statusOf(idle.reference(1, 'a.html'))).toBe(409);
  });

  it("keeps a worker out of another's data, the operator's routes and the private board", async () => {
    const { join, call } = await startStudy();
    const [ada, bo] = [await join('Ada'), await join('Bo')];
    await Promise.all([ada.startTask(), bo.startTask()]);
    const key = { kind: 'deliverable', name: 'ada.txt' };
    await ada.upload(1, key, new Blob(['mine']));
    expect((await bo.removeUpload(1, key)).step.uploads).toEqual([]);
    expect((await ada.journey()).step.uploads).toHaveLength(1);
    for (const path of ['studies/pilot/workers', 'boards/pilot/leaderboard', 'tasks/t1', 'enrolment'])
      expect((await call('GET', `/api/v1/${path}`, { key: bo.token })).status).toBe(401);
  });

  it('asks again when the consent form has a new version, and then carries on', async () => {
    const { join, study } = await startStudy();
    const worker = await join('Ada');
    const { step } = await worker.startTask();
    const change = (version) => study.update(definitionOf({ consent: { version, text: 'We keep more.' } }));
    expect((await refusalOf(change('1'))).errors[0].field).toBe('consent.version');
    await change('2');
    expect((await refusalOf(worker.submit(1, { satisfaction: 3 }))).detail).toMatch(/consent form has changed/);
    expect((await worker.journey()).step).toMatchObject({ kind: 'consent', isRenewal: true });
    expect((await worker.consent('2')).step).toEqual(step);
  });
});

describe('the completion code', () => {
  const EARNED = { code: 'C0DE', url: 'https://example.org/done?cc=C0DE' };

  async function finishFour(completion) {
    const { join, study } = await startStudy({ tasks: { t1: {} }, quota: 1, completion });
    const workers = [await join('Adá'), await join('Bo'), await join('Cy'), await join('Di', '45-0000.00')];
    const [ada, bo, cy, di] = workers;
    await handIn(ada);
    await handIn(bo, await docxOf(' '), { name: 'blank.docx' });
    await cy.startTask();
    await cy.skip(1, 'No');
    for (const worker of [cy, di]) await worker.stop();
    const steps = await Promise.all(workers.map(async (worker) => (await worker.answer('after', {})).step));
    return { study, given: steps.map(({ code, url }) => ({ code, url })) };
  }

  it('is not given for blanks, skips or no task, and the payment list tells them apart', async () => {
    const { study, given } = await finishFour(EARNED);
    expect(given).toEqual([EARNED, { code: 'NO-WORK' }, { code: 'NO-WORK' }, { code: 'NO-TASK' }]);
    const bytes = Buffer.from(await (await study.payments()).arrayBuffer());
    expect(
      String(bytes)
        .replaceAll(/,20[^,]*Z/g, ',TIME')
        .split('\r\n'),
    ).toEqual([
      '\uFEFFparticipant,via,state,submitted,skipped,finishedAt,exclusion,blank,outcome,code',
      'Adá,invitation,finished,1,0,TIME,,0,completed,C0DE',
      'Bo,invitation,finished,0,0,TIME,,1,no-work,NO-WORK',
      'Cy,invitation,finished,0,1,TIME,,0,no-work,NO-WORK',
      'Di,invitation,finished,0,0,TIME,,0,no-task,NO-TASK',
      '',
    ]);
  });

  it("is the study's own once the operator gives points for what looked blank", async () => {
    const { study } = await finishFour(EARNED);
    for (const { id } of await study.submissions()) await study.grade(id, { marks: [{ points: 5 }, { points: 0 }] });
    expect(await (await study.payments()).text()).toMatch(/^Bo,invitation,finished,1,.*,0,completed,C0DE/m);
  });

  it('can be set for each of those', async () => {
    const [noTask, noWork] = [{ url: 'https://example.org/screened' }, { code: 'N0NE' }];
    expect((await finishFour({ ...EARNED, noTask, noWork })).given).toEqual([EARNED, noWork, noWork, noTask]);
  });
});

describe('the open link', () => {
  it('enrols each id once, up to the cap, even all at once', async () => {
    const { study, workerWith } = await startStudy({ cap: 3 });
    const link = workerWith(tokenIn((await study.makeOpenLink()).link));
    expect(await statusOf(link.enrol('{{%PROLIFIC_PID%}}', '1'))).toBe(422);
    expect(await statusOf(link.enrol('abc', 'old'))).toBe(409);
    const { token } = await link.enrol('abc', '1');
    expect((await workerWith(token).journey()).step.kind).toBe('occupation');
    expect((await refusalOf(link.enrol(' ABC', '1'))).detail).toMatch(/already joined/);

    const results = await Promise.allSettled([...'defghi'].map((id) => link.enrol(id, '1')));
    expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(2);
    expect((await refusalOf(link.welcome())).detail).toBe('This study is full.');

    await workerWith(token).withdraw();
    expect((await refusalOf(link.enrol('abc', '1'))).errors).toEqual([
      { field: 'participant', message: expect.stringMatching(/already joined/) },
    ]);
    await link.enrol('newcomer', '1');
  });

  it('stops working when it is replaced or the study closes, as does a personal link that is replaced', async () => {
    const { study, workerWith, join } = await startStudy();
    const [old, link] = [await study.makeOpenLink(), await study.makeOpenLink()].map((made) =>
      workerWith(tokenIn(made.link)),
    );
    expect(await statusOf(old.welcome())).toBe(401);
    const lost = await join('Ada');
    await lost.startTask();
    const worker = workerWith(tokenIn((await study.relink(lost.id)).link));
    expect(await statusOf(lost.journey())).toBe(401);

    await study.setStatus({ closed: true });
    expect(await statusOf(link.enrol('abc', '1'))).toBe(403);
    await handIn(worker);
    expect((await worker.startTask()).step).toMatchObject({ kind: 'between', next: 'closed', mayStop: true });
  });
});

describe('uploads', () => {
  async function atWork() {
    const service = await startStudy();
    const worker = await service.join('Ada');
    await worker.startTask();
    const add = (name, content, kind = 'deliverable') => worker.upload(1, { kind, name }, new Blob([content]));
    return { ...service, worker, add };
  }

  it('are stored once by content, and erased with their last reference', async () => {
    const { db, worker, add } = await atWork();
    await add('a.txt', 'same');
    await add('b.txt', 'same');
    expect(await storedFiles(db)).toBe(1);
    await add('a.txt', 'other');
    expect(await storedFiles(db)).toBe(2);
    for (const name of ['a.txt', 'b.txt']) await worker.removeUpload(1, { kind: 'deliverable', name });
    expect(await storedFiles(db)).toBe(1);
    await worker.skip(1, 'Too hard');
    expect(await storedFiles(db)).toBe(0);
  });

  it('replace nothing: a second file of one name gets a number, and a repeat adds none', async () => {
    const { add } = await atWork();
    const long = `${'é'.repeat(251)}.txt`;
    for (const [name, content] of [
      ['a.txt', '1'],
      ['a.txt', '2'],
      ['A.TXT', '3'],
      ['a.txt', '2'],
      ['a.txt', '1'],
      [long, '1'],
      [long, '2'],
    ])
      await add(name, content);
    const { uploads } = (await add('a.txt', '4', 'log')).step;
    expect(uploads.map(({ name }) => name)).toEqual([
      'a.txt',
      'a (2).txt',
      'A (3).TXT',
      long,
      `${'é'.repeat(230)} (2).txt`,
      'a.txt',
    ]);
  });

  it('refuse names and archives that leave their folder, empty files, and too much, and keep none of it', async () => {
    const { db, add, call, worker } = await atWork();
    for (const name of ['../a.txt', 'a/b.txt', 'C:\\a.txt', '..', 'a\nb'])
      expect(await statusOf(add(name, 'x'))).toBe(422);
    expect(await statusOf(add('a.txt', ''))).toBe(422);
    expect(await statusOf(add('a.zip', zipOf({ '../../a.txt': 'x' })))).toBe(422);
    // Its directory says that it unpacks to 257 MB.
    const bomb = zipOf({ 'a.bin': createHash('shake128', { outputLength: 300_000 }).digest() });
    bomb.writeUInt32LE(257 * 2 ** 20, bomb.lastIndexOf('PK\x01\x02') + 24);
    expect(await statusOf(add('a.zip', bomb))).toBe(413);
    const huge = { key: worker.token, body: 'x', headers: { 'content-length': String(100 * 2 ** 20 + 1) } };
    expect((await call('PUT', '/api/v1/worker/tasks/1/uploads?kind=log&name=a', huge)).status).toBe(413);
    expect(await storedFiles(db)).toBe(0);

    const results = await Promise.allSettled(Array.from({ length: 22 }, (_, at) => add(`${at}.txt`, `file ${at}`)));
    expect(results.filter(({ status }) => status === 'rejected')).toHaveLength(2);
    expect(await storedFiles(db)).toBe(20);
    const kept = results.findIndex(({ status }) => status === 'fulfilled');
    expect((await add(`${kept}.txt`, `file ${kept}`)).step.uploads).toHaveLength(20);
    expect(await statusOf(add(`${kept}.txt`, 'another'))).toBe(413);
  });

  it('must hold both work and a log, and are fixed once handed in', async () => {
    const { worker, add, study } = await atWork();
    const submit = () => worker.submit(1, { satisfaction: 3 });
    expect((await refusalOf(submit())).detail).toMatch(/finished work/);
    await add('a.txt', 'work');
    expect((await refusalOf(submit())).detail).toMatch(/log/);
    await add('log.txt', 'work', 'log');
    expect((await refusalOf(submit())).detail).toMatch(/both/);
    await worker.removeUpload(1, { kind: 'log', name: 'log.txt' });
    await add('log.txt', 'chat', 'log');
    await Promise.allSettled([submit(), submit()]);
    expect(await study.submissions()).toHaveLength(1);
    expect(await statusOf(add('late.txt', 'more'))).toBe(409);
  });
});
