import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { simulatedPower } from '../../scripts/planning/simulate.ts';
import { randomNormal, seededRandom } from '../../src/rating/random.ts';
import { planStudy } from '../../src/study/planning/plan.ts';
import { planRequestSchema } from '../../src/study/planning/request.ts';
import { cli, cliJson } from '../support/cli.ts';
import { scratchPath } from '../support/scratch.ts';
import { episode, refusalOf, startService } from '../support/service.ts';

const EXAMPLE = fileURLToPath(new URL('../../examples/study.toml', import.meta.url));
const SPREAD = { noiseSd: 8, workerSd: 5, taskSd: 6, agentSd: 2.5 };

const plan = (request) => planStudy(planRequestSchema.parse(request));
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

describe('a planned study, when simulated and ranked', () => {
  it.each([
    ['two agents, and one episode from each worker', { agents: 2, tasksPerWorker: 1, tasks: 10, gap: 6 }],
    ['two agents, and five episodes from each worker', { agents: 2, tasksPerWorker: 5, tasks: 20, gap: 5 }],
    ['five agents that the prior draws together', { agents: 5, tasksPerWorker: 4, tasks: 12, gap: 7, agentSd: 0 }],
  ])('has the promised power with %s, and far less at half the size', (_, design) => {
    const planned = plan({ ...SPREAD, ...design });
    // Three standard errors.
    expect(Math.abs(simulatedPower(planned, 250, 1) - 0.8)).toBeLessThan(3 * Math.sqrt((0.8 * 0.2) / 250));
    expect(simulatedPower({ ...planned, workers: Math.round(planned.workers / 2) }, 50, 2)).toBeLessThan(0.65);
  });
});

describe('a plan', () => {
  // The sizes of each group for a two-sided t test at 5%, for gaps of 0.2, 0.5 and 0.8 SDs.
  it.each([
    [2, 394],
    [5, 64],
    [8, 26],
  ])('for a gap of %d is that of the two-sample t test, and a little more for the prior', (gap, perGroup) => {
    const { workers, episodes } = plan({ gap, tasksPerWorker: 1, noiseSd: 10, workerSd: 0, taskSd: 0 });
    expect(episodes).toBe(workers);
    expect(workers).toBeGreaterThanOrEqual(2 * perGroup);
    expect(workers).toBeLessThan(1.2 * 2 * perGroup);
  });

  it('is the smallest that has the power, and agrees with the gap found for its workers', () => {
    const sd = fc.integer({ min: 0, max: 100 });
    const request = fc.record({
      gap: fc.integer({ min: 1, max: 300 }).map((tenths) => tenths / 10),
      power: fc.constantFrom(0.5, 0.8, 0.99),
      agents: fc.integer({ min: 2, max: 20 }),
      tasksPerWorker: fc.integer({ min: 1, max: 20 }),
      tasks: fc.option(fc.integer({ min: 1, max: 5_000 }), { nil: undefined }),
      noiseSd: fc.integer({ min: 1, max: 100 }),
      workerSd: sd,
      taskSd: sd,
      agentSd: sd,
    });
    const property = fc.property(request, (asked) => {
      const { workers, power, episodes } = plan(asked);
      expect(Number.isSafeInteger(workers)).toBe(true);
      expect(power).toBeGreaterThanOrEqual(asked.power);
      if (workers > 1e6 || episodes < 150) return;
      expect(plan({ ...asked, workers: workers - 1 }).power).toBeLessThan(asked.power);
      expect(plan({ ...asked, gap: undefined, workers }).gap).toBeLessThanOrEqual(asked.gap);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('recruits more for drop-out, to get the same episodes', () => {
    const { workers, episodes } = plan({ gap: 5 });
    expect(plan({ gap: 5, dropOut: 0.5 })).toMatchObject({ workers: 2 * workers, episodes });
  });

  it('says when the study could not be run as asked', () => {
    expect(plan({ gap: 5, tasks: 2 })).toMatchObject({ tasksPerWorker: 2, warnings: [{ code: 'few-tasks' }] });
    expect(codesOf(plan({ gap: 0.5 }))).toEqual(['too-many-workers']);
    expect(() => plan({ workers: 5 })).toThrow('must be at least 6');
  });
});

/** Synthetic episodes with SDs of 4 for workers, 9 for tasks and 6 for noise. */
function episodesOf(workers, each) {
  const random = seededRandom(1);
  const ease = Array.from({ length: 60 }, () => 9 * randomNormal(random));
  return Array.from({ length: workers }, () => 4 * randomNormal(random)).flatMap((ability, worker) =>
    Array.from({ length: each }, (_, at) => {
      const task = (7 * worker + at) % ease.length;
      const score = 50 + ability + ease[task] + 6 * randomNormal(random);
      return episode(random() < 0.5 ? 'orca' : 'heron', `w${worker}`, score, { task: `t${task}` });
    }),
  );
}

describe('a plan from a board', () => {
  async function planFrom(episodes, request = {}) {
    const { operator, board } = await startService();
    if (episodes.length > 0) await board.post(episodes);
    return operator.studies.plan({ gap: 5, board: 'main', ...request });
  }

  it('takes the SDs that made its scores, unless they are stated', async () => {
    const { spread, sources, warnings } = await planFrom(episodesOf(150, 5), { taskSd: 20 });
    expect(sources).toEqual({ noiseSd: 'board', workerSd: 'board', taskSd: 'stated', agentSd: 'typical' });
    expect(spread).toMatchObject({ noiseSd: expect.closeTo(6, 0), workerSd: expect.closeTo(4, 0), taskSd: 20 });
    expect(warnings).toEqual([]);
  });

  it('counts workers as noise if none of them came back', async () => {
    const episodes = episodesOf(600, 1);
    const deviations = episodes.map(({ task, score }) => {
      const alike = episodes.filter((other) => other.task === task);
      return score - alike.reduce((sum, other) => sum + other.score, 0) / alike.length;
    });
    const sdWithinTasks = Math.hypot(...deviations) / Math.sqrt(600 - 60);
    const { spread } = await planFrom(episodes);
    expect(spread).toMatchObject({ noiseSd: expect.closeTo(sdWithinTasks, 1), workerSd: 0 });
  });

  it('says that a small board is rough, and does not use a tiny one', async () => {
    expect(codesOf(await planFrom(episodesOf(12, 5)))).toEqual(['small-board']);
    for (const episodes of [[], episodesOf(4, 5)]) {
      const tiny = await planFrom(episodes);
      expect(codesOf(tiny)).toEqual(['unusable-board']);
      expect(tiny.sources.noiseSd).toBe('typical');
    }
  });

  it('is refused for no board, no question, or no operator', async () => {
    const { operator, clientWith } = await startService();
    expect((await refusalOf(operator.studies.plan({ gap: 5, board: 'other' }))).status).toBe(404);
    expect((await refusalOf(operator.studies.plan({}))).errors).toMatchObject([{ field: 'gap' }]);
    expect((await refusalOf(clientWith().studies.plan({ gap: 5 }))).status).toBe(401);
  });
});

describe('collabskill studies plan', () => {
  it('needs no database, and says that its SDs are assumed', async () => {
    const cwd = dirname(scratchPath('nothing'));
    const before = readdirSync(cwd);
    const { stdout, stderr } = await cli(['studies', 'plan', '--gap', '5'], { cwd });
    expect(stdout).toMatch(/^It takes \d+ workers and \d+ episodes to detect a gap of 5 points .* 80% power/);
    expect(stdout).toContain('assumed and not measured: noise 16, workers 10, tasks 12.');
    expect([stderr, readdirSync(cwd)]).toEqual(['', before]);
  });

  it('reads a study file and a board, and takes percentages as people write them', async () => {
    const { db, board } = await startService({ db: scratchPath('plan.db') });
    await board.post(episodesOf(50, 5));
    const flags = ['--workers', '100', '--agents', '3', '--power', '90%', '--drop-out', '10', '--board', 'main'];
    expect(await cliJson(['studies', 'plan', EXAMPLE, ...flags, '--db', db])).toMatchObject({
      agents: 3,
      tasksPerWorker: 2,
      episodes: 180,
      power: expect.closeTo(0.9, 1),
      sources: { noiseSd: 'board' },
    });
  });

  it('names the flag at fault', async () => {
    expect(await cli(['studies', 'plan', '--gap', '5', '--tasks-per-worker', '21'])).toMatchObject({
      code: 2,
      stderr: 'error: --tasks-per-worker must be a whole number from 1 to 20\n',
    });
  });
});
