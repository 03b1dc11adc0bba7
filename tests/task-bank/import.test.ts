import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { stringify } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { disk } from '../../src/files/disk.ts';
import { importTasks } from '../../src/importing/import-tasks.ts';
import { readTasks } from '../../src/task-bank/import/read-tasks.ts';
import { startService } from '../support/service.ts';
import { startStudy } from '../support/study.ts';
import { folderOf } from '../support/task-folders.ts';

async function imported(path) {
  const { taskBank } = (await startService()).operator;
  const saved = await importTasks(taskBank, disk, readTasks(disk, path));
  return Promise.all(saved.map(async ({ id }) => (await taskBank.task({ id })).task));
}

const namesOf = ({ referenceFiles }) => referenceFiles.map(({ name }) => name);
const FOLDER = { 'task.toml': 'title = "Audit"', 'prompt.md': 'Check the books.' };

describe('a task folder', () => {
  it('is read as people type it', async () => {
    const folder = folderOf(
      {
        'Task.toml':
          '\uFEFFTitle = "Audit"\r\noccupations = "accountants and auditors"\r\nsector = 52\r\nsoftware = "Excel"\r\n',
        'PROMPT.txt': '\uFEFFCheck\r\nthe books.\r\n',
        'grader.md': 'It is 42.',
        'rubric.toml': 'partial_credit = false\n[[criteria]]\ndescription = "Right"\npoints = 2',
        'references/2025/a.csv': '1',
        'references/.DS_Store': '',
        'ledger.csv': '',
      },
      'audit',
    );
    const [task] = await imported(folder);
    expect(task).toMatchObject({
      id: 'audit',
      prompt: 'Check\nthe books.',
      graderInformation: 'It is 42.',
      occupations: ['13-2011.00'],
      sector: '52',
      software: ['Excel'],
      rubric: { partialCredit: false, criteria: [{ description: 'Right', points: 2 }] },
    });
    expect(namesOf(task)).toEqual(['2025/a.csv']);
    expect(readTasks(disk, folder)[0].notes).toEqual([expect.stringContaining('ledger.csv is left out')]);
  });

  it("takes a rubric in the paper's shape, and a live task", async () => {
    const criteria = [{ description: 'Total', points: 40, expected_value: 42, evaluation_method: 'Look' }];
    const rubric = JSON.stringify({ total_points: 40, categories: [{ name: 'Accuracy', max_points: 40, criteria }] });
    const [paper, live] = await imported(
      folderOf({
        'a/task.toml': 'title = "A"',
        'a/prompt.md': 'A',
        'a/rubric.json': rubric,
        'b/task.toml': 'title = "B"\nlive = { environment = "travel-planning", case = 0 }',
        'b/prompt.md': 'B',
      }),
    );
    expect(paper.rubric.criteria).toEqual([
      { category: 'Accuracy', description: 'Total', points: 40, expected: '42', method: 'Look' },
    ]);
    expect(live.live).toEqual({ environment: 'travel-planning', case: 0 });
  });

  it.each([
    ['titel = "Audit"', 'titel: is not a known field'],
    ['sector = 52', 'title: is required'],
    ['title = Audit', /task.toml: Invalid TOML/],
    ['title = "A"\noccupations = ["attorney"]', 'The closest is 23-1011.00, Lawyers'],
    ['title = "A"\nid = "a"', 'have the same id'],
  ])('with %j is refused, and so is the good one beside it', async (toml, message) => {
    const { taskBank } = (await startService()).operator;
    const folder = folderOf({
      'a/task.toml': 'title = "A"',
      'a/prompt.md': 'A',
      'b/task.toml': toml,
      'b/prompt.md': 'B',
    });
    await expect(async () => importTasks(taskBank, disk, readTasks(disk, folder))).rejects.toThrow(message);
    expect((await taskBank.tasks()).tasks).toEqual([]);
  });

  it('keeps its brief, check and solution in the bank, and shows a worker none of them', async () => {
    const { operator, join, call } = await startStudy({ tasks: { t1: {} } });
    const parts = {
      ...FOLDER,
      'task.toml': 'title = "Audit"\noccupations = ["13-2011.00"]',
      'user.md': 'SECRET brief',
      'check/run': 'SECRET check',
      'check/__pycache__/a.pyc': '',
      'solution/out/SECRET.txt': 'SECRET answer',
    };
    const importOf = async (files) =>
      (await importTasks(operator.taskBank, disk, readTasks(disk, folderOf(files, 't1'))))[0].status;
    const statuses = [await importOf({ ...parts, 'check/run': 'Old' }), await importOf(parts), await importOf(parts)];
    expect(statuses).toEqual(['changed', 'changed', 'unchanged']);
    const { task } = await operator.taskBank.task({ id: 't1' });
    const files = [...task.checkFiles, ...task.solutionFiles];
    const texts = await Promise.all(files.map(async ({ hash }) => (await operator.taskBank.file(task, hash)).text()));
    expect([task.userBrief, ...texts]).toEqual(['SECRET brief', 'SECRET check', 'SECRET answer']);

    const worker = await join('Ada');
    expect(JSON.stringify(await worker.startTask())).toMatch(/^(?!.*(SECRET|checkFiles)).*Check the books/);
    for (const { name, hash } of files)
      for (const path of [`worker/tasks/1/references?name=${name}`, `tasks/t1/files/${hash}`])
        expect((await call('GET', `/api/v1/${path}`, { key: worker.token })).status).toBeOneOf([401, 403, 404]);
  });

  it('is refused if its check has no program to run', () => {
    expect(() => readTasks(disk, folderOf({ ...FOLDER, 'check/run.py': '' }))).toThrow('a program named "run"');
  });

  it("does not hand workers a link's target", () => {
    const folder = folderOf({ ...FOLDER, 'grader.md': 'Secret', 'reference/a.txt': '' });
    symlinkSync(join(folder, 'grader.md'), join(folder, 'reference/b.txt'));
    expect(() => readTasks(disk, folder)).toThrow('b.txt is a link');
  });

  it('ships six samples, in six sectors, with rubrics of 100 points', async () => {
    const samples = await imported('tasks/study-samples');
    expect(new Set(samples.map(({ sector }) => sector)).size).toBe(6);
    for (const { synthetic, referenceFiles, rubric, userBrief, solutionFiles } of samples) {
      expect([synthetic, referenceFiles.length > 1, solutionFiles.length > 1]).toEqual([true, true, true]);
      expect(userBrief).toMatch(/^# You/);
      expect(rubric.criteria.reduce((sum, { points }) => sum + points, 0)).toBe(100);
    }
  });
});

describe('data sets', () => {
  const items = [
    { score: 2, criterion: 'Has a total' },
    { score: -10, criterion: 'Invents a vendor' },
  ];
  const gdpval = (more) => ({
    task_id: 'g1',
    sector: 'Government',
    occupation: 'Buyers and Purchasing Agents',
    prompt: 'Compare the bids.',
    reference_files: ['reference_files/x/Bids.csv', 'reference_files/y/Gone.pdf'],
    deliverable_files: ['deliverable_files/z/Bid_review final (2).xlsx'],
    rubric_json: JSON.stringify(items),
    ...more,
  });
  const apexCsv = (prompt, options) =>
    Papa.unparse(
      [
        {
          'Task ID': 7,
          Domain: 'Legal',
          Prompt: prompt,
          'Rubric JSON': JSON.stringify({ 'criterion 1': { description: prompt, weight: 'Primary' } }, null, 2),
          'File Attachments': 'documents/7/a.txt\ndocuments/7/b.txt',
        },
      ],
      options,
    );

  it('GDPval, with its rubric as text or as a list', async () => {
    const lines = [gdpval(), gdpval({ task_id: 'g2', rubric_json: items })].map((record) => JSON.stringify(record));
    const folder = folderOf({ 'data/tasks.jsonl': lines.join('\r\n'), 'reference_files/x/Bids.csv': '1' });
    const tasks = await imported(join(folder, 'data/tasks.jsonl'));
    expect(tasks.map(namesOf)).toEqual([['Bids.csv'], ['Bids.csv']]);
    for (const task of tasks) {
      expect(task).toMatchObject({
        title: 'Bid review',
        sector: '92',
        occupations: ['13-1023.00', '13-1022.00', '13-1021.00'],
        missingFiles: ['reference_files/y/Gone.pdf'],
        rubric: { partialCredit: false, criteria: [{ points: 2 }, { description: 'Invents a vendor', points: -10 }] },
      });
    }
  });

  it('a record cannot name a file outside its folder', () => {
    const folder = folderOf({
      'set/a.json': JSON.stringify([gdpval({ reference_files: ['../own.txt'] })]),
      'own.txt': '',
    });
    expect(() => readTasks(disk, join(folder, 'set/a.json'))).toThrow("within the data set's folder");
  });

  it('APEX', async () => {
    const folder = folderOf({
      'train.csv': `\uFEFF${apexCsv('Advise,\n"briefly".', { delimiter: ';' })}`,
      'documents/7/a.txt': 'A',
    });
    expect(await imported(join(folder, 'train.csv'))).toMatchObject([
      {
        id: '7',
        title: 'Legal task 7',
        prompt: 'Advise,\n"briefly".',
        occupations: ['23-1011.00'],
        referenceFiles: [{ name: 'a.txt', size: 1 }],
        missingFiles: ['documents/7/b.txt'],
        rubric: { partialCredit: false, criteria: [{ points: 1 }] },
      },
    ]);
  });

  it('APEX-Agents, with the gold response for graders alone', async () => {
    const record = {
      task_id: 'task_1',
      task_name: 'Merger model',
      domain: 'Investment Banking',
      world_id: 'world_9',
      prompt: 'Value it.',
      rubric: [{ verifier_id: 'v1', criteria: 'States $4m' }],
      expected_output: 'message_in_console',
      gold_response: 'It is worth $4m.',
    };
    const folder = folderOf({ 'tasks.json': JSON.stringify([record], null, 1), 'task_files/task_1/deal.txt': 'A' });
    expect(await imported(join(folder, 'tasks.json'))).toMatchObject([
      {
        title: 'Merger model',
        occupations: ['13-2051.00'],
        graderInformation: expect.stringContaining('It is worth $4m.'),
        referenceFiles: [{ name: 'deal.txt' }],
        missingFiles: ['world_files_zipped/world_9.zip'],
        rubric: { criteria: [{ description: 'States $4m', points: 1 }] },
      },
    ]);
  });

  it('keep any text of a prompt or a criterion, in every format', () => {
    const texts = fc
      .string({ unit: fc.constantFrom(...'a é,;"\'\\\n\t{}[]#='), maxLength: 30 })
      .map((text) => `x${text}x`);
    fc.assert(
      fc.property(texts, (text) => {
        const folder = folderOf({
          'apex.csv': apexCsv(text),
          'gdpval.jsonl': JSON.stringify(
            gdpval({ prompt: text, rubric_json: JSON.stringify([{ score: 1, criterion: text }]) }),
          ),
          'own/task.toml': 'title = "A"',
          'own/prompt.md': text,
          'own/rubric.toml': stringify({ criteria: [{ description: text, points: 1 }] }),
        });
        for (const name of ['apex.csv', 'gdpval.jsonl', 'own'])
          expect(readTasks(disk, join(folder, name))[0].fields).toMatchObject({
            prompt: text,
            rubric: { criteria: [{ description: text }] },
          });
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});
