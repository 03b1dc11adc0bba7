import { readFileSync } from 'node:fs';
import pLimit from 'p-limit';
import { describe, expect, it } from 'vitest';
import { openLocalClient } from '../../../src/platform/local-client.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { modelServer } from '../../support/gym.ts';
import { criteriaIn } from '../../support/judges.ts';
import { dataFolder, hasSandbox } from '../../support/prerequisites.ts';
import { dataPath } from '../../support/real-data.ts';
import { scratchFile, scratchPath } from '../../support/scratch.ts';

const AGENT = `export default () => ({
  async play({ briefing, submit }) {
    await submit({ type: 'task', name: 'WRITE_FILE', args: { path: 'request.md', text: briefing.query } });
    await submit('SEND_TEAMMATE_MESSAGE(message=Done.)');
  },
});`;

/** Gives the first criterion's points, and no others. */
const judge = (asked) => ({
  answer: {
    marks: criteriaIn(asked).map(({ criterion, points }) => ({
      criterion,
      evidence: 'Seen.',
      points: criterion === 1 ? points : 0,
    })),
    cannotJudge: null,
  },
});

describe.skipIf(!dataFolder || !hasSandbox())('the shared folder on real data', () => {
  it("plays each of GDPval's tasks that needs no reference file, as it is imported", async () => {
    const file = dataPath('gdpval/tasks.jsonl');
    const records = readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const playable = records.filter(({ reference_files: files }) => files.length === 0);
    expect(playable).toHaveLength(20);

    const [db, agent, { env, asked }] = [
      scratchPath('bank.db'),
      scratchFile('agent.mjs', AGENT),
      await modelServer(judge),
    ];
    await cliJson(['tasks', 'import', file, '--db', db]);
    const flags = ['--agent', agent, '--judge-model', 'openai/judge', '--db', db];
    const simulate = ({ task_id: id }) => cli(['simulate', id, ...flags, '--out', scratchPath('run')], { env });
    const failures = (await pLimit(2).map(playable, simulate)).filter(({ code }) => code !== 0);
    expect([failures, asked.length]).toEqual([[], 20]);

    const { client, close } = await openLocalClient(db);
    const { episodes } = await client.board('simulated').episodes().finally(close);
    for (const { task_id: id, rubric_json: rubric } of playable) {
      const points = JSON.parse(rubric).map(({ score }) => score);
      const offered = points.filter((score) => score > 0).reduce((sum, score) => sum + score);
      expect(episodes.find(({ task }) => task === id)).toMatchObject({
        score: expect.closeTo((100 * Math.max(0, points[0])) / offered, 4),
        occupation: expect.stringMatching(/^\d\d-\d{4}/),
        sector: expect.stringMatching(/^\d\d/),
      });
    }

    const incomplete = records.find((record) => !playable.includes(record));
    expect((await simulate(incomplete)).stderr).toMatch(/its reference file .* is missing/);
  });
});
