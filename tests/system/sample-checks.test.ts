import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { disk } from '../../src/files/disk.ts';
import { isLibreOfficeInstalled } from '../../src/platform/libreoffice.ts';
import { runCheck } from '../../src/platform/sandbox/check.ts';
import { readTaskFolder } from '../../src/task-bank/import/folder.ts';
import { CLI, cliJson } from '../support/cli.ts';
import { pdfOf, zipOf } from '../support/documents.ts';
import { hasSandbox } from '../support/prerequisites.ts';

const SAMPLES = 'tasks/study-samples';
const original = (task, path) => readFileSync(`${SAMPLES}/${task}/${path}`);

async function scoreOf(task, work) {
  const { checkFiles, files } = readTaskFolder(disk, `${SAMPLES}/${task}`);
  const [check, reference] = [checkFiles, files].map((list) =>
    list.map(({ name, path }) => ({ name, read: () => [readFileSync(path)] })),
  );
  const made = Object.entries(work).map(([name, bytes]) => ({ name, read: () => [Buffer.from(bytes)] }));
  const result = await runCheck(check, [...reference, ...made]);
  return result.score ?? result.reason;
}

/** A solution's workbook, with a replacement in the XML of its sheets. */
function edited(task, name, from, to) {
  const parts = Object.entries(unzipSync(original(task, `solution/${name}`)));
  return zipOf(
    Object.fromEntries(
      parts.map(([path, bytes]) => [path, /sheet\d.xml$/.test(path) ? strFromU8(bytes).replace(from, to) : bytes]),
    ),
  );
}

describe.runIf(hasSandbox())("the samples' checks", () => {
  it('give full marks to each solution, and none to no work', async () => {
    const proofs = await cliJson(['tasks', 'check', SAMPLES]);
    expect(proofs.map(({ id, solution, noWork }) => [id, solution?.score, noWork?.score])).toEqual([
      ['bank-reconciliation', 100, 0],
      ['garden-reorder', 100, 0],
      ['lease-expense-dispute', undefined, undefined],
      ['proration-bug', 100, 0],
      ['supplier-quotes', 100, 0],
      ['ward-schedule', 100, 0],
    ]);
  });

  // Root's sandbox is made in another way, and every other test runs as whoever started it.
  const ordinary = { uid: 54321, gid: 54321, cwd: '/', env: { PATH: '/usr/bin' }, encoding: 'utf8' };
  const canChangeUser = () => spawnSync(process.execPath, [CLI, '--version'], ordinary).status === 0;
  it.runIf(canChangeUser())('run for an ordinary user too', () => {
    const args = [CLI, 'tasks', 'check', `${process.cwd()}/${SAMPLES}/proration-bug`];
    expect(spawnSync(process.execPath, args, ordinary)).toMatchObject({ status: 0, stderr: '' });
  });

  it('give code the marks of each defect that it mends, and tests those of each that they catch', async () => {
    const old = String(original('proration-bug', 'reference/proration.py'));
    const tests = String(original('proration-bug', 'solution/test_proration.py'));
    const scoreWith = (work) => scoreOf('proration-bug', work);
    expect(await scoreWith({ 'proration.py': old.replace('max(0, int(amount))', 'int(amount)') })).toBe(9);
    expect(await scoreWith({ 'proration.py': original('proration-bug', 'solution/proration.py') })).toBe(55);
    expect(await scoreWith({ 'test_proration.py': tests.replace('test_refuses', 'refuses') })).toBe(16);
    expect(await scoreWith({ 'test_proration.py': 'raise SystemExit(1)', 'proration.py': 'print("{}")' })).toBe(0);
  });

  it('keep ten marks for what only the user knows, and take nothing from a damaged file', async () => {
    const message = String(original('garden-reorder', 'solution/message.txt')).replace('Thursday', 'time');
    const work = { 'a/b.xlsx': original('garden-reorder', 'solution/order.xlsx'), 'b.md': message, 'c.xlsx': 'no' };
    expect(await scoreOf('garden-reorder', work)).toBe(90);
  });

  it('take eight marks for a breach that is left in a schedule, and seven for not mending all', async () => {
    const scoreWith = (from, to) =>
      scoreOf('ward-schedule', { 'a.xlsx': edited('ward-schedule', 'schedule.xlsx', from, to) });
    expect(await scoreWith('', '')).toBe(72);
    // Sunday night loses its second nurse.
    expect(await scoreWith(/<c r="E15".*?<\/c>/, '')).toBe(57);
  });

  it.runIf(isLibreOfficeInstalled()).each([
    ['no results, as openpyxl saves it', '</f><v></v>'],
    ['zeros, as XlsxWriter saves it', '</f><v>0</v>'],
  ])('work out a workbook with %s, and read a PDF', async (_, saved) => {
    const work = {
      'a.xlsx': edited('supplier-quotes', 'cost-model.xlsx', /<\/f><v>.*?<\/v>/g, saved),
      'b.pdf': await pdfOf('Oravik saves about $40,600.'),
    };
    expect(await scoreOf('supplier-quotes', work)).toBe(70);
  });
});
