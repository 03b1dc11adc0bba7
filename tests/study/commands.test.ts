import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { cli, cliJson, serve } from '../support/cli.ts';
import { JUDGE_ARGS } from '../support/judges.ts';
import { scratchPath } from '../support/scratch.ts';
import { ACCOUNTANT, handIn, startNode, startStudy, taskOf, tokenIn } from '../support/study.ts';

const EXAMPLE = fileURLToPath(new URL('../../examples/study.toml', import.meta.url));

describe('collabskill studies', () => {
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

describe('a server that is killed while it grades', () => {
  it('loses no verdict, and its submission becomes one episode when the lease has run out', async () => {
    let slow = 'stall';
    const {
      db,
      join: enrol,
      study,
      judges,
      runQueue,
      episodes,
      clock,
    } = await startStudy({ mark: ({ wire }) => (wire === 'openai' ? 0.9 : slow) });
    clock.time = Date.now();
    await handIn(await enrol('Ada'));
    const server = await serve(db, { args: [...JUDGE_ARGS, '--no-demo'], env: judges.env });
    onTestFinished(() => server.stop('SIGKILL'));
    await expect.poll(async () => (await study.submissions())[0].judgeScores).toEqual([90]);
    await server.stop('SIGKILL');

    slow = 0.8;
    await runQueue();
    expect(await episodes()).toEqual([]);
    clock.time = Date.now();
    await runQueue(2);
    expect(await episodes()).toMatchObject([{ score: 85 }]);
    expect(judges.asked.filter(({ wire }) => wire === 'openai')).toHaveLength(1);
  });
});
