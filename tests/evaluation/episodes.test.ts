import { expect, it } from 'vitest';
import { episodeOf } from '../../src/evaluation/episodes.ts';
import { evaluateRun } from '../../src/evaluation/evaluate-run.ts';
import { findRuns } from '../../src/evaluation/folders/run.ts';
import { cogymRun, numberScorer, roundsOf, writeFiles } from '../support/runs.ts';

async function taskUnder(conditions) {
  const [run] = findRuns([writeFiles(cogymRun([roundsOf(0.5)]), { 'run.json': { rules: 'standard', ...conditions } })]);
  const evaluation = await evaluateRun(run, { findScorer: async () => numberScorer, sessionsAtOnce: 1 });
  return episodeOf(evaluation, evaluation.sessions[0], { simulatedUser: 'marmot' }).task;
}

it.each([
  [{ maxSteps: 100, turnTaking: false }, ''],
  [{ maxSteps: 3 }, '-3-steps'],
  [{ turnTaking: true }, '-turn-taking'],
  [{ rules: 'cogym', maxSteps: 30 }, '-cogym-30-steps'],
])('a run under %o is recorded with "%s" after its task', async (conditions, ending) => {
  expect(await taskUnder(conditions)).toBe((await taskUnder({})) + ending);
});
