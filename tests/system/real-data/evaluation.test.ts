import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli, cliJson } from '../../support/cli.ts';
import { readJson } from '../../support/gym.ts';
import { dataFolder } from '../../support/prerequisites.ts';
import { dataPath, referenceJson } from '../../support/real-data.ts';
import { scratchPath } from '../../support/scratch.ts';

describe.runIf(dataFolder)('evaluation', () => {
  it("recomputes the effort-scaling code's rounds and ratings under its rules", async () => {
    const out = scratchPath('out');
    const run = dataPath('cogym-scripted-logs');
    const sources = [
      '--cases',
      dataPath('travelplanner/cases/validation_with_hidden_profile.csv'),
      '--data',
      dataPath('travelplanner/database'),
    ];
    const [recomputed] = await cliJson(['evaluate', run, '--rescore', '--rules', 'cogym', ...sources, '--out', out]);

    // All but the wording of each check's reason.
    const gist = (file) =>
      Object.entries(file).map(([name, rounds]) => [
        name,
        rounds.map(({ evaluation: one, ...round }) => [
          round,
          one?.outcome,
          one?.commonsense_pass_rate,
          one?.preference_pass_rate,
        ]),
      ]);
    expect(gist(readJson(join(out, 'cogym/cogym-scripted-logs/agent_progress_eval.json')))).toEqual(
      gist(referenceJson('cogym-scripted-logs/results/agent_progress_eval.json')),
    );
    expect(await cliJson(['evaluate', run])).toEqual([recomputed]);
    expect(recomputed).toMatchObject({
      deliveryRate: { value: 3 / 4 },
      effortScaling: {
        overallUtility: { value: (0.9375 + 0.8125 + 0.625) / 4 },
        refinementGain: { value: 0.0625 / 4 },
      },
    });
  });

  it('scores no Co-Gym session against a case that is not its own', async () => {
    const run = scratchPath('run');
    cpSync(dataPath('cogym-scripted-logs/results/env_travel_planning_0'), join(run, 'results/env_travel_planning_43'), {
      recursive: true,
    });
    const cases = dataPath('travelplanner/cases/validation_with_hidden_profile.csv');
    const { stdout, stderr } = await cli([
      'evaluate',
      run,
      '--cases',
      cases,
      '--data',
      dataPath('travelplanner/database'),
    ]);
    expect(stdout + stderr).toContain('Case 43 of those named has another request');
  });

  it.each([
    ['claude-code/hello.jsonl', 'claude-sonnet-4-5-20250929', 2, 4, 74 + 5_158 + 93_553, 93_553, 844],
    ['codex/hello.jsonl', 'gpt-5.1-codex-max', 2, 5, 26_740, 22_912, 408],
    ['gemini-cli/hello.json', 'gemini-2.5-flash', 2, 5, 67_273, 43_377, 300 + 377],
    ['gemini-cli/append-format.jsonl', 'gemini-3-flash-preview', 1, 1, 23_924, 11_502, 228],
  ])('counts the effort in %s', async (file, model, humanTurns, toolCalls, input, cached, output) => {
    expect(await cliJson(['effort', dataPath(`transcripts/${file}`)])).toMatchObject({
      format: file.split('/')[0],
      model,
      humanTurns,
      toolCalls,
      tokens: { input, cached, output },
    });
  });
});
