import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CALL_COST } from '../../../scripts/agent-model.ts';
import { openLocalClient } from '../../../src/platform/local-client.ts';
import { agentsPath, KEY, standIn } from '../../support/agents.ts';
import { cliJson } from '../../support/cli.ts';
import { modelServer, readJson, readLines } from '../../support/gym.ts';
import { agentsFolder } from '../../support/prerequisites.ts';
import { scratchPath } from '../../support/scratch.ts';

const TASK = 'tasks/study-samples/proration-bug';

/** The stand-in model knows the solution. The agent has to type it. */
const write = (name) => ({
  run: `echo ${readFileSync(join(TASK, 'solution', name), 'base64')} | base64 -d > ${name}`,
});

const script = () => [
  { run: 'sed -i "s|/ 30|/ (period_end - period_start).days|" proration.py' },
  { say: 'Months now have their real length. Is more wrong?' },
  write('proration.py'),
  { say: 'All five defects are fixed. Which release is it for?' },
  write('test_proration.py'),
  write('incident-note.md'),
  { say: 'The tests and the note are there.' },
];

/** By the check's points: 9 for one defect, 55 for all the code, and the rest for the tests and the note. */
const CURVE = [9, 55, 100];
const REPLIES = ['Ticket 517 is still wrong.', 'It goes out in 8.14.'];

describe.runIf(agentsFolder)('a real agent on a scripted model', { timeout: 120_000 }, () => {
  test.each([
    { agent: 'claude-code', version: '2.1.358', model: /^claude-/ },
    { agent: 'codex', version: '0.177.3', model: /^gpt-/ },
    { agent: 'gemini-cli', version: '0.72.0', model: /^gemini-/ },
  ])('$agent does a sample task over three rounds with the simulated user', async ({ agent, version, model }) => {
    const [steps, replies] = [script(), [...REPLIES]];
    const provider = await standIn(() => steps.shift());
    const user = await modelServer(({ fields }) => ({
      answer: fields.includes('choice')
        ? { justification: '', choice: replies.length > 0 ? 'answer' : 'finish' }
        : { message: replies.shift() },
    }));
    const [out, db] = [scratchPath('run'), scratchPath('board.db')];
    const team = ['--agent', agent, '--user-model', 'compatible/user', '--base-url', `${user.url}/v1`];
    await cliJson(['simulate', TASK, ...team, '--out', out, '--db', db], {
      env: { ...provider.env, PATH: agentsPath() },
    });

    const { input, output } = provider.billed;
    expect(input).toBeGreaterThanOrEqual(script().length * CALL_COST.input);
    const { client, close } = await openLocalClient(db);
    const { episodes } = await client.board('simulated').episodes().finally(close);
    expect(episodes).toMatchObject([
      {
        agent,
        task: 'proration-bug',
        score: 100,
        effort: { rounds: 3, utility: CURVE, tokens: input + output },
        posted: { metadata: { agentVersion: version, model: expect.stringMatching(model) } },
      },
    ]);

    const session = join(out, 'results/env_shared_folder_0');
    expect(readJson(join(session, 'agent/info.json'))).toMatchObject({
      token_usage: { prompt_tokens: input, completion_tokens: output },
      proxy_notes: [],
    });
    const tools = readLines(join(session, 'event_log.jsonl')).filter(
      ({ activity }) => activity?.status === 'completed',
    );
    expect(tools).toHaveLength(4);

    const { text, headers } = provider.asked.at(-1);
    expect([...headers.values()].join(' ')).toContain(KEY);
    for (const heard of ['Wrenfield', ...REPLIES]) expect(text).toContain(heard);
    expect(text).not.toContain('You do not program');
  });
});
