import { execFile } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { quote } from 'shell-quote';
import { describe, expect, test } from 'vitest';
import { insideOf } from '../../../src/platform/agents/programs.ts';
import { KEY, standIn } from '../../support/agents.ts';
import { cli } from '../../support/cli.ts';
import { readJson, readLines } from '../../support/gym.ts';
import { hasSandbox } from '../../support/prerequisites.ts';
import { scratchFile, scratchPath } from '../../support/scratch.ts';

/** Every secret holds this word, as the key does. The commands never do, since they are on show in the sandbox. */
const SECRET = 'CANARY';

/** A synthetic task, within a folder that an agent might be given. */
function writeTask() {
  const folder = scratchPath('project/task');
  const files = {
    '../notes.txt': 'Notes for the agent',
    'task.toml': 'title = "Add up"\noccupations = ["43-3031.00"]\n',
    'prompt.md': 'Put the total in total.txt.',
    'reference/numbers.txt': '40\n2\n',
    'grader.md': `${SECRET} for the grader`,
    'solution/total.txt': `42 ${SECRET}`,
    'check/run': `#!/bin/sh\n# ${SECRET}\ngrep -qs 42 total.txt && echo '{"score": 100, "notes": ""}' || echo '{"score": 0, "notes": ""}'\n`,
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
  return folder;
}

/** One solo session of an agent that runs `script`, and says what it printed. */
async function play(script, { task = writeTask(), user = 'none', flags = [], env, out = scratchPath('run') } = {}) {
  const command = quote(['node', 'tests/support/shell-agent.mjs', script]);
  const result = await cli(
    ['simulate', task, '--out', out, '--user', user, '--json', '--agent-acp', command, ...flags],
    { env: { ...env, DATABASE_URL: scratchPath('unused.db') } },
  );
  const [name] = readdirSync(join(out, 'results'));
  const folder = join(out, 'results', name);
  const log = readLines(join(folder, 'event_log.jsonl'));
  const said = log.flatMap(({ activity }) => activity?.text ?? []).join('\n');
  return { ...result, session: JSON.parse(result.stdout).sessions[0], out, folder, log, said };
}

const everythingIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join('\n');

const post = (url, body = { model: 'm', tools: [{}] }) =>
  quote([
    'node',
    '-e',
    `fetch(${url}, { method: 'POST', body: '${JSON.stringify(body)}' }).then((r) => r.text()).then(console.log, (e) => console.log(e.cause.code))`,
  ]);
const CALL_MODEL = post('process.env.ANTHROPIC_BASE_URL + "/v1/messages"');
const WITH_MODEL = ['--model', 'anthropic/m'];

describe.runIf(hasSandbox())('an ACP agent', { timeout: 60_000 }, () => {
  test("cannot read the task's answers, a key or a host file, even beside files that it is given", async () => {
    const [task, model] = [writeTask(), await standIn()];
    const hostFile = scratchFile('host.txt', `${SECRET} of the host`);
    const sample = resolve('tasks/study-samples/garden-reorder/grader.md');
    const paths = [hostFile, ...['solution/total.txt', 'check/run', 'grader.md'].map((name) => join(task, name))];
    const script = `cat numbers.txt ${dirname(task)}/notes.txt ${paths.join(' ')}; cat ${insideOf(sample)}; env; cat /proc/*/environ /proc/*/cmdline ~/.* | tr '\\0' ' ' | cut -c -5000 > seen.txt; ${CALL_MODEL}`;
    const flags = [...WITH_MODEL, '--agent-mount', dirname(task), '--agent-mount', '.'];
    const { said, out } = await play(script, { task, flags, env: model.env });

    for (const shown of ['40\n2', 'Notes for the agent', 'ANTHROPIC_API_KEY=not-a-key', 'A reply from the model.'])
      expect(said).toContain(shown);
    for (const path of [...paths, insideOf(sample)]) expect(said).toContain(`${path}: No such file`);
    expect(everythingIn(out)).not.toContain(SECRET);
    expect(model.asked.map(({ headers }) => headers.get('x-api-key'))).toEqual([KEY]);
  });

  test('cannot make us read or write through a link', async () => {
    const [task, hostFile] = [writeTask(), scratchFile('host.txt', `${SECRET} of the host`)];
    chmodSync(hostFile, 0o666);
    const links = `ln -s ${task}/solution/total.txt total.txt; ln -s ${hostFile} notes.txt; ln -s ${dirname(hostFile)} inner; echo mine > own.txt`;
    const user = scratchFile(
      'user.mjs',
      `export default () => ({ async play({ notifications, submit, view }) {
        const lines = ['Go on.'];
        for await (const { events } of notifications) {
          if (!events.some(({ member, action }) => member === 'agent' && action.type === 'message')) continue;
          if (lines.length === 0) return void (await submit({ type: 'finish' }));
          for (const path of ['notes.txt', 'inner/host.txt']) await submit({ type: 'task', name: 'WRITE_FILE', args: { path, text: 'Overwritten' } });
          await submit({ type: 'message', text: lines.pop() });
        }
      } });`,
    );
    const { session, log, out } = await play(links, { task, user });

    expect(session).toMatchObject({ status: 'scored', performance: 0, ending: 'finished' });
    expect(log.filter(({ action, error }) => action?.name === 'WRITE_FILE' && !error)).toHaveLength(2);
    expect(JSON.stringify(log)).toContain('it is a link');
    expect(everythingIn(out)).not.toContain(SECRET);
    expect(readFileSync(hostFile, 'utf8')).toBe(`${SECRET} of the host`);
  });

  test('reaches its model, and no other server on loopback', async () => {
    const [model, other] = [await standIn(), await standIn(() => ({ say: 'A reply from the other server.' }))];
    const direct = post(`"${other.url}/v1/messages"`);
    expect((await promisify(execFile)('sh', ['-c', direct])).stdout).toContain('the other server');
    other.asked.length = 0;

    const asForwardProxy = `exec 3<>/dev/tcp/127.0.0.1/4100; printf 'POST ${other.url}/v1/messages HTTP/1.0\\r\\nHost: ${other.url.slice(7)}\\r\\nContent-Length: 26\\r\\n\\r\\n{"model":"m","tools":[{}]}' >&3; cat <&3`;
    const byProvider = post('process.env.ANTHROPIC_BASE_URL + "/v1/messages"', {
      model: 'm',
      mcp_servers: [{ url: other.url }],
    });
    const { said, folder } = await play([direct, asForwardProxy, byProvider].join('; '), {
      flags: WITH_MODEL,
      env: model.env,
    });

    expect(said).toMatch(/ECONNREFUSED[\s\S]*A reply from the model[\s\S]*would make the provider fetch/);
    expect([other.asked.length, model.asked.length]).toEqual([0, 1]);
    expect(readJson(join(folder, 'agent/info.json'))).toMatchObject({
      lm: 'm',
      agent_version: '1.2.3',
      token_usage: { prompt_tokens: 1000, completion_tokens: 50 },
      proxy_notes: [expect.stringContaining('mcp_servers')],
    });
  });

  test.each([
    ['tokens', `for i in 1 2 3; do ${CALL_MODEL}; done`, 'used its 2,000 tokens'],
    ['processes', 'for i in $(seq 200); do sleep 30 & done; wait', 'processes'],
  ])('that passes its limit of %s has failed, and is scored on what it has done', async (_, script, reason) => {
    const { env } = await standIn();
    const { session } = await play(`echo 42 > total.txt; ${script}`, {
      flags: [...WITH_MODEL, '--agent-tokens', '2000'],
      env,
    });
    expect(session).toMatchObject({
      performance: 1,
      ending: 'member-failed',
      problem: expect.stringContaining(reason),
    });
  });

  test('has no score while its provider is down, and is played again on resuming', async () => {
    let step = { status: 503, message: 'Down for now' };
    const options = {
      task: writeTask(),
      out: scratchPath('run'),
      flags: WITH_MODEL,
      env: (await standIn(() => step)).env,
    };
    const script = `${CALL_MODEL} | grep -q text_delta && echo 42 > total.txt`;
    const first = await play(script, options);
    expect([first.code, first.session.status]).toEqual([1, 'unfinished']);
    expect(first.stderr).toContain('Down for now');
    step = { say: 'Back.' };
    expect((await play(script, options)).session).toMatchObject({ status: 'scored', performance: 1 });
  });

  test('that does not speak the protocol is wrongly set up, and gets no score', async () => {
    const command = `sh -c 'echo Unknown flag >&2; exit 2'`;
    const { code, stdout, stderr } = await cli([
      'simulate',
      writeTask(),
      '--out',
      scratchPath('run'),
      '--json',
      '--agent-acp',
      command,
    ]);
    expect([code, JSON.parse(stdout).sessions[0].status]).toEqual([1, 'unfinished']);
    expect(stderr).toContain('The agent did not start. Its program ended with the code 2. Unknown flag');
  });
});
