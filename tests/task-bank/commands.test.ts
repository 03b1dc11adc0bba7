import { readdirSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { cli, cliJson, serve } from '../support/cli.ts';
import { docxOf } from '../support/documents.ts';
import { JUDGE_ARGS, startJudges } from '../support/judges.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { folderOf, ONET_FILES } from '../support/task-folders.ts';

const TASK = {
  'task.toml': 'title = "Audit"\noccupations = ["13-2011.00"]\nsector = 54',
  'prompt.md': 'Check it.',
  'reference/a.csv': 'rent,42',
};

async function judges(mark) {
  const server = await startJudges(mark);
  onTestFinished(server.close);
  return server;
}

describe('the commands', () => {
  it('import the samples from any folder, and tag imported episodes by their task', async () => {
    const db = ['--db', scratchPath('a.db')];
    const { stdout } = await cli(['tasks', 'import', '--samples', ...db], { cwd: folderOf({ a: '' }) });
    expect(stdout).toBe('Imported 6 tasks: 6 new, 0 changed, 0 unchanged.\n');
    expect(await cliJson(['tasks', 'list', ...db])).toContainEqual(
      expect.objectContaining({
        id: 'proration-bug',
        title: expect.any(String),
        occupations: ['15-1252.00'],
        sector: '51',
      }),
    );
    await cliJson(['import', scratchFile('e.csv', 'agent,worker,task,score\nA,h,proration-bug,50'), ...db]);
    expect(JSON.stringify(await cliJson(['episodes', 'list', ...db]))).toContain(
      '"occupation":"15-1252.00","sector":"51"',
    );
  });

  it('work on a remote service, from import to a reviewed rubric and a grade', async () => {
    const { env: keys, asked } = await judges(() => 0.5);
    const db = scratchPath('b.db');
    const env = { ...keys, COLLABSKILL_KEY: (await cliJson(['keys', 'create', '--role', 'operator', '--db', db])).key };
    const server = await serve(db, { args: [...JUDGE_ARGS, '--no-demo'], env });
    onTestFinished(() => server.stop());
    const run = (...args) => cliJson([...args, '--url', server.url], { env });

    await run('occupations', 'import', folderOf(ONET_FILES));
    expect(await run('occupations', 'search', 'wireman')).toEqual([{ code: '47-2111.00', title: 'Electricians' }]);
    await run('tasks', 'import', folderOf(TASK, 'audit'));
    const draft = await run('tasks', 'rubric', 'audit', '--generate');
    draft.criteria[0].description = 'The rent is 42.';
    const edited = await run(
      'tasks',
      'rubric',
      'audit',
      '--set',
      scratchFile('r.json', JSON.stringify(draft)),
      '--approve',
    );
    expect(edited).toMatchObject({ origin: 'operator', frozen: true });
    expect(await run('grade', 'audit', scratchFile('memo.txt', 'It is 42.'), ...JUDGE_ARGS)).toMatchObject({
      score: 50,
    });
    expect(asked.at(-1).prompt).toMatch(/rent,42.*The rent is 42\./s);
  });

  it('grade against a folder with no database, and ask an unstable judge once', async () => {
    let calls = 0;
    const { env, asked } = await judges(({ wire }) => (wire === 'openai' ? [0.2, 0.9][calls++ % 2] : 0.3));
    const cwd = folderOf({ 'memo.docx': await docxOf('It is 42.'), 'other.txt': 'Other' });
    const task = folderOf(TASK);
    const grade = (file) => cli(['grade', task, file, '--verdicts', 'v.json', ...JUDGE_ARGS], { env, cwd });
    const first = await grade('memo.docx');
    expect(first.stdout).toMatch(/6 of 30 {2}openai\/gpt-judge: Seen by gpt-judge\..*Score: 25\n$/s);
    expect(await grade('memo.docx')).toEqual(first);
    expect(asked).toHaveLength(1 + 2);
    expect((await grade('other.txt')).stderr).toMatch('verdicts on other files');
    expect(readdirSync(cwd).sort()).toEqual(['memo.docx', 'other.txt', 'v.json']);
  });

  it('fail, with no score, when the work cannot be graded', async () => {
    const { env } = await judges();
    const args = ['grade', folderOf(TASK), scratchFile('memo.docx', 'PK\x03\x04')];
    expect(await cli([...args, ...JUDGE_ARGS], { env })).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^Not graded/),
    });
    expect(await cli([...args, ...JUDGE_ARGS])).toMatchObject({ code: 1, stderr: expect.stringContaining('_API_KEY') });
    expect((await cli(args)).code).toBe(2);
  });
});
