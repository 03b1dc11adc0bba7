import { copyFileSync, readFileSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { JUDGES, marksFor } from '../support/judges.ts';
import { FINISH, sit, withModel } from '../support/live.ts';
import { scratchPath } from '../support/scratch.ts';
import { scriptedTeam } from '../support/scripted-team.ts';
import { startService } from '../support/service.ts';

/*
 * The release of format 005-live wrote this database, and was killed with work at every stage. All of it is synthetic.
 * - Study "files": submissions in review, backing off and leased. One judge had given each of them 90.
 * - Study "trips": a live session in play, and one that had ended and been rated but was not yet handed in.
 * - Study "papers": a live session that was handed in while its judge was down.
 * - Other live sessions: one unscored, one being judged, one unrated, and one that its board had refused.
 */
const FIXTURE = 'tests/releases/unfinished/005-live';
const { killedAt, submissions, seats, sessions } = JSON.parse(readFileSync(`${FIXTURE}.json`, 'utf8'));

it('finishes the work that an earlier release left, and records each piece once', async () => {
  const { settings, env, asked } = await withModel(
    (one) => (one.fields.includes('marks') ? marksFor(one, 0.8) : scriptedTeam(one)),
    { judge: JUDGES },
  );
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const db = scratchPath('released.db');
  copyFileSync(`${FIXTURE}.db`, db);
  const { operator, clock, features, app, logged } = await startService({ db, settings });
  async function runQueue() {
    for (let hour = 0; hour < 3; hour++) {
      clock.time += 3_600_000;
      await features.scheduler.runDue();
    }
  }
  const scoresOn = async (board) => (await operator.board(board).episodes()).episodes.map(({ score }) => score);

  clock.time = killedAt;
  await runQueue();
  const files = operator.studies.study('files');
  expect(await files.submissions()).toMatchObject([
    { id: submissions.review, state: 'review', judgeScores: expect.arrayContaining([30, 90]) },
    { id: submissions.queued, state: 'recorded' },
    { id: submissions.leased, state: 'recorded' },
  ]);
  expect(asked.filter(({ model }) => model === 'gpt-judge')).toEqual([]);
  expect(await Promise.all(['files', 'trips', 'papers', 'live'].map(scoresOn))).toEqual([
    [85, 85],
    [0],
    [20],
    [20, 20],
  ]);
  expect((await operator.studies.study('trips').progress()).agents[0].meanSatisfaction).toBe(2);
  expect(await operator.live.session(sessions.unrated)).toMatchObject({ state: 'unrated', problem: null });
  expect(await operator.live.session(sessions.unrecorded)).toMatchObject({
    score: 75,
    problem: 'It has no episode yet. The board "live-own" is of the kind demo, not real.',
  });

  const person = sit(`http://localhost${seats.playing}`, (url, init) => app.request(url, init));
  await person.act(FINISH);
  await person.following;
  await runQueue();
  expect(await Promise.all(['trips', 'live'].map(scoresOn))).toEqual([
    [0, 0],
    [20, 20],
  ]);
  expect(logged.filter(({ err }) => err)).toEqual([]);
});
