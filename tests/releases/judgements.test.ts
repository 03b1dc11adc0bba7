import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { cli, cliJson } from '../support/cli.ts';
import { modelServer, readJson } from '../support/gym.ts';
import { JUDGE_ARGS } from '../support/judges.ts';
import { scratchPath } from '../support/scratch.ts';

/** Synthetic work, and what the first release stored and printed when scripted judges had judged it. */
const STORED = fileURLToPath(new URL('../fixtures/released-judgements', import.meta.url));

async function withJudges(reply = { status: 401 }) {
  const cwd = scratchPath('judgements');
  cpSync(STORED, cwd, { recursive: true });
  const { env, asked } = await modelServer(() => reply);
  return { options: { cwd, env }, asked };
}

it("grade reads a released verdict file, with one judge's marks and one's failure, and asks nobody", async () => {
  const { options, asked } = await withJudges();
  const { stdout } = await cli(
    ['grade', 'task', 'memo.txt', '--verdicts', 'verdicts.json', '--json', ...JUDGE_ARGS],
    options,
  );
  expect(JSON.parse(stdout)).toEqual(readJson(join(STORED, 'grade.json')));
  expect(asked).toEqual([]);
});

it("evaluate reads a released judge's folder, with answers and a bad reply, and asks only what is worded anew", async () => {
  const { options, asked } = await withJudges({ answer: { justification: 'Fine.', rating: 4 } });
  const [summary] = await cliJson(
    ['evaluate', 'run', '--rescore', '--judge-model', 'openai/gpt-judge', '--out', '.'],
    options,
  );
  expect(summary).toMatchObject(readJson(join(STORED, 'evaluate.json')));
  expect(asked.map(({ body }) => body.response_format.json_schema.name)).toEqual(['rubric_rating']);
});
