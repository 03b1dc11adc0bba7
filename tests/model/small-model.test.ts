import { afterAll, beforeAll, expect, it } from 'vitest';
import { startSmallModel } from '../../scripts/small-model/server.ts';
import { cli } from '../support/cli.ts';
import { readJson, readLines } from '../support/gym.ts';
import { scratchPath } from '../support/scratch.ts';
import { folderOf } from '../support/task-folders.ts';

// A model this small answers poorly. These tests are about what a real server accepts, counts and refuses.
const NAME = process.env.COLLABSKILL_TEST_MODEL ?? 'SmolLM2-135M-Instruct';
const MODEL = `compatible/${NAME}`;
const [CONTEXT, OUTPUT_TOKENS] = [1024, '200'];

let server = null;
beforeAll(async () => {
  server = await startSmallModel(NAME, CONTEXT);
});
afterAll(() => server?.stop());

const modelFlags = (outputTokens = OUTPUT_TOKENS) => [
  '--base-url',
  `${server.url}/v1`,
  '--max-output-tokens',
  outputTokens,
  '--json',
];

it('checks every kind of request', async () => {
  const { requests, tokens } = JSON.parse((await cli(['models', 'check', MODEL, ...modelFlags()])).stdout);
  console.table(requests.map(({ name, result, tokens, problem }) => ({ name, result, ...tokens, problem })));
  console.log(tokens);
  const answered = requests.filter(({ result }) => result === 'works' || result === 'bad reply');
  expect(requests.filter((request) => !answered.includes(request))).toMatchObject([
    { name: 'mark_criteria, with a picture', result: 'not accepted', advice: expect.stringContaining('pictures') },
    { name: 'mark_criteria, of long work', result: 'too long', advice: expect.stringContaining('context') },
  ]);
  // The server enforces each schema, so a reply that ends by itself is JSON.
  expect(answered.filter(({ problem }) => /not JSON/.test(problem))).toEqual([]);
  expect(answered.filter(({ result }) => result === 'works').length).toBeGreaterThan(answered.length / 2);
});

it('simulates a session, whose workspace outgrows the context', async () => {
  const out = scratchPath('run');
  const task = folderOf({
    'minutes.mjs': `export default {
      name: 'minutes', version: 1, cases: [{}], editor: 'summary',
      open: () => ({
        description: 'Sum up the minutes in one line, in the shared editor.', query: 'Please sum up the minutes.',
        hidden: ['It must name the ferry.'],
        shared: { summary: '', minutes: 'The board agreed that the ferry leaves at nine. '.repeat(400) },
      }),
      score: (_, { summary }) => ({ status: 'scored', performance: Number(summary.includes('ferry')) }),
    };`,
  });
  const args = ['simulate', `${task}/minutes.mjs`, '--model', MODEL, '--max-steps', '1', '--agent', 'autonomous'];
  const { code, stdout, stderr } = await cli([...args, '--out', out, ...modelFlags('50')]);
  console.log(stdout, stderr);
  expect([code, JSON.parse(stdout).sessions[0].status]).toEqual([0, expect.stringMatching(/^(scored|undelivered)$/)]);
  const calls = readLines(`${out}/results/env_minutes_0/agent/llm_call_history.jsonl`);
  console.table(
    calls.map(({ purpose, usage, fault, response }) => ({ purpose, ...usage, fault, response: response.slice(0, 80) })),
  );
  for (const { prompt } of calls) expect(prompt).toMatch(/left out.*Reply in JSON/s);
});

it('grades work, and hands over work that does not fit', async () => {
  const task = folderOf({
    'task.toml': 'title = "Notice"',
    'prompt.md': 'Write a notice that the ferry leaves at nine.',
    'rubric.toml': '[[criteria]]\ndescription = "It gives the time."\npoints = 100',
  });
  // One server answers to any name, and the judges must be of two families.
  const judges = ['--judge', MODEL, '--judge', 'compatible/other', '--judge-base-url', `${server.url}/v1`];
  async function grade(text) {
    const cwd = folderOf({ 'notice.txt': text });
    const args = [
      'grade',
      task,
      'notice.txt',
      ...judges,
      '--judge-output-tokens',
      OUTPUT_TOKENS,
      '--verdicts',
      'v.json',
    ];
    const { stdout, stderr } = await cli([...args, '--json'], { cwd });
    console.log(stdout, stderr);
    return { ...JSON.parse(stdout), stored: readJson(`${cwd}/v.json`).verdicts };
  }

  const { verdicts, stored } = await grade('The ferry leaves at nine.');
  expect([verdicts.length, stored.length]).toEqual([2, 2]);
  expect(await grade('The ferry leaves at nine. '.repeat(1000))).toMatchObject({
    kind: 'needs-operator',
    message: expect.stringContaining('context size'),
    // A failure with no reply is never reused, so a second run with a larger context asks again.
    stored: Array(2).fill({ kind: 'failed', reply: '' }),
  });
});
