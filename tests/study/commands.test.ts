import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { cli, cliJson } from '../support/cli.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { ACCOUNTANT, handIn, startNode, taskOf, tokenIn } from '../support/study.ts';

const EXAMPLE = fileURLToPath(new URL('../../examples/study.toml', import.meta.url));

describe('collabskill studies', () => {
  it('says which board a study feeds, before and after it is published', async () => {
    const db = scratchPath('study.db');
    await (await startNode({ db })).operator.taskBank.putTask('t1', taskOf());
    const said = async (...args) => (await cli(['studies', ...args, '--db', db])).stdout;
    const file = scratchFile('study.toml', `feeds = "main"\n${readFileSync(EXAMPLE, 'utf8')}`);
    expect(await said('create', file)).toContain('Publishing copies its episodes to "main", for good.');
    expect(await said('publish', 'pilot')).toContain('Its episodes are copied to "main"');
  });

  it('runs the example study from its file to its exports', async () => {
    const db = scratchPath('study.db');
    const cwd = dirname(db);
    const studies = (...args) => cli(['studies', ...args, '--db', db], { cwd });
    expect(await studies('create', EXAMPLE)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('tasks import --samples'),
    });
    const { operator, workerWith, board } = await startNode({ db });
    await operator.taskBank.putTask('t1', taskOf());
    expect((await studies('create', EXAMPLE)).stdout).toBe('The study "pilot" is open, with a private board.\n');

    const [{ id, link }] = await cliJson([
      'studies',
      'invite',
      'pilot',
      'Ada',
      '--db',
      db,
      '--public-url',
      'https://example.org/',
    ]);
    expect(link).toMatch(/^https:\/\/example\.org\/study#csw_/);
    const worker = workerWith(tokenIn(link));
    await worker.consent('1');
    const { questions } = (await worker.chooseOccupation(ACCOUNTANT)).step;
    await worker.answer('before', Object.fromEntries(questions.map((question) => [question.id, 2])));
    await handIn(worker, 'My work');

    await studies('download', 'pilot', `${id}-1`, '--out', 'work');
    expect(readFileSync(join(cwd, 'work/deliverable/answer.txt'), 'utf8')).toBe('My work');
    expect((await studies('grade', 'pilot', `${id}-1`, '--points', '50, 22.5')).stdout).toMatch(/has the score 72\.5/);
    expect((await studies('progress', 'pilot')).stdout).toMatch(/1 recorded.*72\.5/s);
    await studies('export', 'pilot');
    expect(existsSync(join(cwd, 'pilot-research.zip'))).toBe(true);
    await studies('withdraw', 'pilot', 'ada');
    expect((await board.leaderboard()).episodes).toBe(0);
  });
});
