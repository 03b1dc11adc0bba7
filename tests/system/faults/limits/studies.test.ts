import { describe } from 'vitest';
import { WorkerClient } from '../../../../src/client/worker-client.ts';
import { ACCOUNTANT, definitionOf, taskOf, tokenIn } from '../../../support/study.ts';
import { cappedService, endless, refusesEach } from './capped.ts';
import { bomb, letters, MB, manyEntries, names, nested, times } from './inputs.ts';

const service = cappedService();

describe('the task bank', () => {
  const taskWith = (fields) => service.operator.taskBank.putTask('t', taskOf(fields));
  const criteria = (length, fields) => ({
    rubric: { criteria: Array(length).fill({ description: 'Right.', points: 1, ...fields }) },
  });
  const files = (names) => ({ referenceFiles: names.map((name) => ({ name, hash: '0'.repeat(64), size: 1 })) });
  const occupations = Array(5_001).fill({
    code: ACCOUNTANT,
    title: 'A',
    reportedTitles: [],
    alternateTitles: [],
    related: [],
  });

  refusesEach([
    ['a prompt of 9 MB', 422, 'longer than 100000 ', () => taskWith({ prompt: letters(9 * MB) })],
    ['long notes for graders', 422, 'longer than 100000 ', () => taskWith({ graderInformation: letters(100_001) })],
    ['too many reference files', 422, 'more than 200 ', () => taskWith(files(names(201)))],
    ['a long file name', 422, 'at most 255 ', () => taskWith(files([letters(256)]))],
    ['too many deliverables', 422, 'more than 50 ', () => taskWith({ deliverables: names(51) })],
    ['too many criteria', 422, 'more than 300 ', () => taskWith(criteria(200_000))],
    ['a long criterion', 422, 'longer than 10000 ', () => taskWith(criteria(1, { description: letters(10_001) }))],
    ['too many points', 422, 'from -1000 to 1000', () => taskWith(criteria(1, { points: 1_001 }))],
    [
      'too many occupations',
      422,
      '5000 items',
      () => service.operator.taskBank.importOccupations({ version: null, occupations }),
    ],
    [
      'a full body of job titles that are no text',
      422,
      '^occupations.0.alternateTitles.1: ',
      () =>
        service.operator.taskBank.importOccupations({
          version: null,
          occupations: [{ ...occupations[0], alternateTitles: ['Clerk', ...Array(5e6).fill(0)] }],
        }),
    ],
    [
      'a reference file of 8 GB',
      413,
      'larger than 1024 MB',
      () => service.send(service.key, 'POST /api/v1/task-files', endless, { 'content-length': 2 ** 33 }),
    ],
  ]);
});

describe('a study', () => {
  const studyWith = (fields) => service.operator.studies.create(definitionOf(fields));
  const questions = (length, fields) => ({ survey: names(length).map((id) => ({ id, text: 'Why?', ...fields })) });
  let studies = 0;

  async function newStudy() {
    const id = `s${++studies}`;
    for (const task of names(11)) await service.operator.taskBank.putTask(task, taskOf());
    await studyWith({ id });
    return service.operator.studies.study(id);
  }

  /** A worker who is at their first task. */
  async function newWorker() {
    const key = tokenIn((await (await newStudy()).invite(['w']))[0].link);
    const worker = new WorkerClient({ url: service.url, key });
    await worker.consent('1');
    await worker.chooseOccupation(ACCOUNTANT);
    await worker.startTask();
    return Object.assign(worker, { key });
  }

  const skipWith = async (body) => service.send((await newWorker()).key, 'POST /api/v1/worker/tasks/1/skip', body);

  async function upload(...files) {
    const { key } = await newWorker();
    for (const [at, file] of files.entries())
      await service.send(key, `PUT /api/v1/worker/tasks/1/uploads?kind=deliverable&name=${at}.zip`, file);
  }

  refusesEach([
    [
      'a study file with no end',
      413,
      'larger than 2 MB',
      () => service.send(service.key, 'POST /api/v1/study-files', endless),
    ],
    ['too many agents', 422, '20 items', () => studyWith({ agents: names(21).map((id) => ({ id, setup: 'Go.' })) })],
    ['too many tasks', 422, '5000 items', () => studyWith({ tasks: names(500_000) })],
    ['too many questions', 422, '100 items', () => studyWith(questions(101))],
    ['too many options', 422, '20 items', () => studyWith(questions(1, { choices: names(21) }))],
    ['too large a quota', 422, 'from 1 to 20$', () => studyWith({ quota: 21 })],
    ['a long text', 422, '50000 characters', () => studyWith({ consent: { version: '1', text: letters(50_001) } })],
    ['too many invitations at once', 422, '1000 items', async () => (await newStudy()).invite(names(1_001))],
    [
      'too many workers',
      409,
      'at most 2000 workers',
      async () => {
        const [study, all] = [await newStudy(), names(2_001)];
        while (all.length > 0) await study.invite(all.splice(0, 1_000));
      },
    ],
    [
      'too many skips',
      409,
      'at most 10 tasks',
      async () => {
        const worker = await newWorker();
        for (const _ of names(11)) await worker.skip((await worker.startTask()).step.position, 'Not my field.');
      },
    ],
    ["a worker's body with no end", 413, 'larger than 2 MB', () => skipWith(endless)],
    ["a worker's body that is all nesting", 422, 'nested more than 32 ', () => skipWith(nested(1e6))],
    [
      'a full body of answers',
      422,
      'at most 100 ',
      async () =>
        (await newWorker()).answer('after', Object.fromEntries(times(200_000, (at) => [at.toString(36), []]))),
    ],
    ['an upload with no end', 413, 'larger than 100 MB', () => upload(endless)],
    ['an upload that unpacks to 300 MB', 413, 'unpacks to more than 256 MB', () => upload(bomb())],
    ['an upload of too many entries', 413, 'more than 5000 files', () => upload(manyEntries())],
    ['too many uploads', 413, 'at most 20 files', () => upload(...times(21, String))],
    ['too much in all', 413, 'at most 500 MB', () => upload(...Array(5).fill(Buffer.alloc(100 * MB)), 'x')],
  ]);
});
