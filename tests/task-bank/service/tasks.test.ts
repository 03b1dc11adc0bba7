import { describe, expect, it } from 'vitest';
import { forWorker } from '../../../src/task-bank/task.ts';
import { episode, MAIN, refusalOf, startService } from '../../support/service.ts';

const AUDIT = {
  title: 'Audit',
  prompt: 'PROMPT',
  graderInformation: 'SECRET notes',
  userBrief: 'SECRET brief',
  rubric: { criteria: [{ description: 'SECRET criterion', points: 1 }] },
  occupations: ['13-2011', '43-3031.00'],
  sector: 'Finance and Insurance',
};

describe('the task bank', () => {
  it('makes a version for each edit, and keeps the old ones with their files', async () => {
    const { taskBank } = (await startService()).operator;
    const id = 'audits/ü 1';
    const file = { name: 'a.csv', ...(await taskBank.uploadFile(new Blob(['1,2']))) };
    const statuses = [];
    for (const content of [{ ...AUDIT, referenceFiles: [file] }, { referenceFiles: [file], ...AUDIT }, AUDIT])
      statuses.push(await taskBank.putTask(id, content));
    expect(statuses.map(({ version, status }) => `${version} ${status}`)).toEqual([
      '1 new',
      '1 unchanged',
      '2 changed',
    ]);
    expect(await (await taskBank.file({ id, version: 1 }, file.hash)).text()).toBe('1,2');
    expect((await refusalOf(taskBank.file({ id }, file.hash))).status).toBe(404);
    expect((await taskBank.tasks()).tasks).toMatchObject([
      { id, version: 2, title: 'Audit', occupations: ['13-2011.00', '43-3031.00'], sector: '52' },
    ]);
  });

  it('numbers edits that arrive together on two nodes without a gap', async () => {
    const first = await startService();
    const nodes = [first, await startService({ db: first.db })];
    const saved = [0, 1, 2, 3].map((at) => nodes[at % 2].operator.taskBank.putTask('t', { ...AUDIT, prompt: `${at}` }));
    expect((await Promise.all(saved)).map(({ version }) => version).sort()).toEqual([1, 2, 3, 4]);
  });

  it.each([
    [{ prompt: ' ' }, 'prompt: is empty'],
    [{ occupations: ['accountant'] }, 'occupations.0: must be an O*NET code'],
    [{ rubric: { criteria: [{ description: 'x', points: -1 }] } }, 'needs a criterion with positive points'],
    [{ referenceFiles: [{ name: '../a', hash: 'a'.repeat(64), size: 1 }] }, 'must be a relative path'],
    [{ referenceFiles: [{ name: 'a', hash: 'a'.repeat(64), size: 1 }] }, 'has not been uploaded'],
    [{ solutionFiles: [{ name: 'a', hash: 'a'.repeat(64), size: 1 }] }, 'solutionFiles: names a file that has not'],
    [{ checkFiles: [] }, 'checkFiles: needs a file named "run"'],
  ])('refuses %j', async (change, message) => {
    const { taskBank } = (await startService()).operator;
    expect((await refusalOf(taskBank.putTask('t', { ...AUDIT, ...change }))).detail).toContain(message);
    expect((await taskBank.tasks()).tasks).toEqual([]);
  });

  it('shows notes and rubrics to the operator alone, and prompts to no visitor', async () => {
    const { operator, features, call, addVendor, board } = await startService();
    await operator.taskBank.putTask('t', AUDIT);
    await board.post(episode('A', 'h', 50, { task: 't' }));
    const { key } = await addVendor('Acme');
    expect((await call('GET', '/api/v1/tasks/t')).status).toBe(401);
    expect((await call('GET', '/api/v1/tasks/t', { key })).status).toBe(403);
    expect((await call('GET', '/api/v1/sample-tasks.zip', { key })).status).toBe(403);
    expect(JSON.stringify(forWorker(await features.bank.tasks.get('t')))).toMatch(/^(?!.*SECRET).*PROMPT/);
    expect((await call('GET', `${MAIN}/leaderboard?include=tasks`)).text).toMatch(/^(?!.*(SECRET|PROMPT)).*"Audit"/);
  });
});

describe("an episode's occupation and sector", () => {
  it("default to its task's, each on its own, even if another process added the task", async () => {
    const { board, db } = await startService();
    await board.post(episode('A', 'h', 1, { task: 't' }));
    await (await startService({ db })).operator.taskBank.putTask('t', AUDIT);
    await board.post([
      episode('A', 'h', 2, { task: 't' }),
      episode('A', 'h', 3, { task: 't', occupation: '23-1011.00' }),
      episode('A', 'h', 4, { task: 'other' }),
    ]);
    expect(
      (await board.episodes()).episodes.map(({ occupation, sector }) => `${occupation ?? ''} ${sector ?? ''}`),
    ).toEqual([' ', '13-2011.00 52', '23-1011.00 52', ' ']);
  });

  it('leave a retry a duplicate, whatever has become of the task', async () => {
    const { board, operator } = await startService();
    const [before, after] = [episode('A', 'h', 1, { task: 't' }), episode('A', 'h', 2, { task: 't' })];
    await board.post(before);
    await operator.taskBank.putTask('t', AUDIT);
    await board.post(after);
    await operator.taskBank.putTask('t', { ...AUDIT, sector: '54' });
    expect((await board.post([before, after])).episodes.map(({ status }) => status)).toEqual([
      'duplicate',
      'duplicate',
    ]);
  });
});

describe("a board's list of tasks", () => {
  const listOf = async (visitor, filters) =>
    (await visitor.leaderboard({ ...filters, include: ['tasks'] })).tasks.entries;

  it('shows others only the tasks that have counted episodes on that board', async () => {
    const { board, visitor, operator, addVendor } = await startService();
    for (const id of ['unused', 'elsewhere', 'pending', 'here']) await operator.taskBank.putTask(id, AUDIT);
    await operator.createBoard({ id: 'study', visibility: 'private' });
    await operator.board('study').post(episode('A', 'h', 1, { task: 'elsewhere' }));
    await board.post(episode('A', 'h', 1, { task: 'here' }));
    const vendor = (await addVendor('Acme', ['V'])).board;
    await vendor.post(episode('V', 'h', 1, { task: 'pending' }));
    expect(await listOf(board)).toHaveLength(4);
    for (const reader of [visitor, vendor])
      expect(await listOf(reader)).toMatchObject([{ id: 'here', title: 'Audit' }]);
  });

  it('shows everyone the title of a published task, through a new version, until it is unpublished', async () => {
    const { visitor, operator, call, addVendor } = await startService();
    for (const id of ['open', 'closed']) await operator.taskBank.putTask(id, AUDIT);
    const { key } = await addVendor('Acme', []);
    expect((await call('POST', '/api/v1/tasks/open/publish', { key })).status).toBe(403);
    expect((await refusalOf(operator.taskBank.publishTask('absent'))).status).toBe(404);

    expect((await operator.taskBank.publishTask('open')).task).toMatchObject({ published: true, version: 1 });
    await operator.taskBank.putTask('open', { ...AUDIT, title: 'Second audit' });
    expect(await listOf(visitor)).toMatchObject([{ id: 'open', title: 'Second audit', n: 0 }]);
    expect(JSON.stringify(await listOf(visitor))).not.toMatch(/SECRET|PROMPT/);
    await operator.taskBank.unpublishTask('open');
    expect(await listOf(visitor)).toEqual([]);
  });

  it('shows an operator the whole bank, even while the ledger stands still', async () => {
    const { board, operator } = await startService();
    expect(await listOf(board)).toEqual([]);
    await operator.taskBank.putTask('t', AUDIT);
    expect(await listOf(board)).toMatchObject([
      { id: 't', n: 0, difficulty: null, occupations: [{ title: 'Accountants and Auditors' }, { code: '43-3031.00' }] },
    ]);
    expect(await listOf(board, { occupation: '43' })).toHaveLength(1);
    expect(await listOf(board, { occupation: '15' })).toEqual([]);
    await operator.taskBank.retireTask('t');
    expect(await listOf(board)).toEqual([]);
  });

  it('finds how hard a task is, though the best workers took the hardest', async () => {
    const { board, visitor } = await startService();
    const effects = { hard: -10, middling: 0, easy: 10 };
    const episodes = Array.from({ length: 30 }, (_, worker) => {
      const [skill, tasks] = worker % 2 ? [20, ['hard', 'middling']] : [-20, ['middling', 'easy']];
      const scoreOn = (task, at) => 50 + skill + effects[task] + (((worker + at) % 3) - 1) / 2;
      return tasks.map((task, at) => episode(`A${(worker + at) % 4}`, `w${worker}`, scoreOn(task, at), { task }));
    });
    await board.post(episodes.flat());
    const tasks = Object.fromEntries((await listOf(visitor)).map((task) => [task.id, task]));
    expect(tasks.hard).toMatchObject({ n: 15, meanScore: expect.closeTo(60) });
    for (const [id, effect] of Object.entries(effects)) {
      expect(tasks[id].difficulty).toBeCloseTo(-effect, 0);
      expect(tasks[id].interval[0]).toBeLessThan(50 + effect);
      expect(tasks[id].interval[1]).toBeGreaterThan(50 + effect);
    }
  });
});
