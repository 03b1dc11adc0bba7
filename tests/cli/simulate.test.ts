import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { CLI, cli, cliJson } from '../support/cli.ts';
import { modelServer, readJson, readLines, TRAVEL_SAMPLES } from '../support/gym.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { scriptedTeam } from '../support/scripted-team.ts';

const command = (out, words, ...more) => ['simulate', ...words.split(' '), ...more, '--out', out];
const first = (out, file, task = 'travel_planning') => `${out}/results/env_${task}_0/${file}`;
const statuses = ({ stdout }) => JSON.parse(stdout).sessions.map(({ status }) => status);
const sandboxed = hasSandbox();

it('runs the baselines offline, and the team beats the agent alone', async () => {
  const out = scratchPath('team');
  const team = await cliJson(command(out, 'travel-planning'));
  const alone = await cliJson(command(scratchPath('alone'), 'travel_planning --agent autonomous'));
  expect(team.taskPerformance).toBe(1);
  expect(alone).toMatchObject({ deliveryRate: 1, team: [{ label: 'rule-based baseline (autonomous)' }] });
  expect(alone.taskPerformance).toBeLessThan(0.9);
  expect(readJson(first(out, 'task_performance.json'))).toMatchObject({
    idx: 0,
    task_completion: 1,
    performance_rating: 1,
  });
});

describe.each([
  ['travel-planning', 1],
  ['related-work', 0.8],
  ['tabular-analysis', 0.5],
])('%s', (task, performance) => {
  it.runIf(sandboxed || task !== 'tabular-analysis').each([
    ['autonomous', 'openai/a'],
    ['collaborative', 'anthropic/a'],
    ['situational-planning', 'compatible/a'],
  ])('is completed by the %s agent on %s', async (agent, model) => {
    const [{ env, url, asked }, out] = [await modelServer(scriptedTeam), scratchPath('run')];
    const run = await cliJson(
      command(out, `${task} --range 0:1 --agent ${agent} --model ${model} --base-url ${url}/v1`),
      { env },
    );
    expect(run.sessions).toMatchObject([{ status: 'scored', ending: 'finished', performance }]);

    const file = (name) => first(out, `agent/${name}`, task.replace('-', '_'));
    const calls = readLines(file('llm_call_history.jsonl')).length;
    expect(readJson(file('info.json'))).toMatchObject({
      lm: model,
      token_usage: { prompt_tokens: 10 * calls, completion_tokens: 5 * calls },
    });
    expect(readJson(file('scratchpad.json'))).toEqual({ n: 'Noted.' });
    expect(JSON.stringify(asked[0].headers).includes('openai-key')).toBe(model === 'openai/a');
  });
});

it('splits the cases among shards, and refuses to mix runs', async () => {
  const out = scratchPath('run');
  const numbers = async (words) =>
    (await cliJson(command(out, `travel-planning ${words}`))).sessions.map((session) => [session.case, session.reused]);
  expect(await numbers('--shard 2/2')).toEqual([
    [1, false],
    [3, false],
  ]);
  expect(await numbers('--range 2:')).toEqual([
    [2, false],
    [3, true],
  ]);
  expect(await cli(command(out, 'travel-planning --rules cogym'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('differs in rules'),
  });
});

it('resumes on the same tables in another place, and not on changed ones', async () => {
  const [out, data] = [scratchPath('run'), scratchPath('tables')];
  const on = (tables) =>
    cli(command(out, 'travel-planning --range 0:1', '--cases', `${tables}/cases.csv`, '--data', tables));
  cpSync(TRAVEL_SAMPLES, data, { recursive: true });
  expect([(await on(TRAVEL_SAMPLES)).code, (await on(data)).code]).toEqual([0, 0]);
  const flights = `${data}/flights/${readdirSync(`${data}/flights`)[0]}`;
  writeFileSync(flights, readFileSync(flights, 'utf8').replace(',127,', ',721,'));
  expect(await on(data)).toMatchObject({ code: 1, stderr: expect.stringContaining('differs in data') });
});

it("writes Co-Gym's lines, under the paper's conditions unless a flag says otherwise", async () => {
  const out = scratchPath('run');
  await cliJson(command(out, 'travel-planning --max-steps 25 --preset effort-scaling --format cogym --range 0:1'));
  const { rules, maxSteps, team } = readJson(`${out}/run.json`);
  expect([rules, maxSteps, team[1].persona]).toEqual(['cogym', 25, { proactiveFeedback: true, proactiveAction: true }]);
  const last = readLines(first(out, 'event_log.jsonl')).at(-1);
  expect(last).toMatchObject({ role: 'simulated_user', action: 'FINISH()', action_status: 'succeeded' });
  expect(readJson(first(out, 'task_performance.json'))).toMatchObject({
    outcome: last.current_observation.public.travel_plan_editor,
    performance_rating: 0.9375,
  });
});

it('understands a team file without running it, and tosses personas by the seed', async () => {
  const [{ env, asked }, trace] = [await modelServer(scriptedTeam), scratchPath('ran')];
  const team = scratchFile(
    'team.toml',
    `[[team_member]]
name = "agent"
type = "agent"
start_node_base_command = "touch ${trace}; python -m demo_agent.basic_collaborative_agent.agent --model-name='claude-x' --add-task-demo"
[[team_member]]
name = "guest"
type = "simulated_user"
start_node_base_command = "python -m cli start-simulated-user-node --randomize-persona"`,
  );
  const personas = async (words) => {
    const out = scratchPath('run');
    await cliJson(command(out, `travel-planning --max-steps 1 ${words} --team`, team), { env });
    return readdirSync(`${out}/results`).map((name) => readJson(`${out}/results/${name}/guest/info.json`).persona);
  };
  const tossed = await personas('--seed 1');
  expect(await personas('--seed 1 --range 2:4')).toEqual(tossed.slice(2));
  expect(await personas('--seed 2')).not.toEqual(tossed);
  expect(asked).toContainEqual(
    expect.objectContaining({ wire: 'anthropic', model: 'claude-x', system: expect.stringContaining('## Example') }),
  );
  expect(existsSync(trace)).toBe(false);
});

it("loads an environment and members from a user's modules", async () => {
  const words = 'examples/toast.mjs --agent examples/toast-agent.mjs --user examples/toast-user.mjs';
  expect((await cliJson(command(scratchPath('run'), words))).collaborationScore).toBe(1);
});

it.each([
  ['--turn-taking', { ok: false, error: 'It is the turn of simulated_user.' }],
  ['--seed 1', { ok: true }],
])('with %s, answers an edit straight after a message with %j', async (flag, receipt) => {
  const agent = scratchFile(
    'agent.mjs',
    `let receipts;
    export default () => ({
      async play({ submit }) {
        receipts = await Promise.all([submit('SEND_TEAMMATE_MESSAGE(message=Hello.)'), submit('EDITOR_UPDATE(text=Day 1)')]);
      },
      records: () => ({ receipts }),
    });`,
  );
  const out = scratchPath('run');
  await cliJson(command(out, `travel-planning --range :1 --idle 0.01 ${flag} --agent`, agent));
  expect(readJson(first(out, 'agent/receipts.json'))).toEqual([{ ok: true }, receipt]);
  expect(readJson(`${out}/run.json`).turnTaking).toBe(!receipt.ok);
});

describe('failures', () => {
  const ALONE = 'travel-planning --agent autonomous --model openai/a --json';

  it('ends a stalled session with its log, finishes the others, and redoes only that one', async () => {
    let stalls = true;
    const { env, asked } = await modelServer((call) =>
      stalls && call.prompt.includes('to Brinmoor starting') ? 'stall' : scriptedTeam(call),
    );
    const out = scratchPath('run');
    const run = await cli(command(out, `${ALONE} --call-timeout 3`), { env });
    expect([run.code, ...statuses(run)]).toEqual([1, 'unfinished', 'scored', 'scored', 'scored']);
    expect(readLines(first(out, 'event_log.jsonl')).at(-1)).toMatchObject({
      reason: 'outage',
      detail: 'openai/a gave no answer in 3 s.',
    });
    expect(existsSync(first(out, 'task_performance.json'))).toBe(false);

    [stalls, asked.length] = [false, 0];
    expect((await cli(command(out, ALONE), { env })).code).toBe(0);
    expect(asked.map(({ prompt }) => prompt.includes('to Brinmoor starting'))).toEqual(Array(6).fill(true));
    expect(readdirSync(`${out}/unfinished`)).toEqual(['env_travel_planning_0.1']);
  });

  it('counts against the team a crash, a deadline, and members who only wait', async () => {
    const agent = scratchFile(
      'agent.mjs',
      `export default () => ({ async play({ briefing: { query }, notifications }) {
        if (query.includes('Brinmoor')) throw new Error('\\x1b[2J oops');
        if (query.includes('Sable')) await new Promise(() => setInterval(() => {}, 99));
        for await (const _ of notifications);
      } });`,
    );
    const { code, stdout, stderr } = await cli(
      command(scratchPath('run'), 'travel-planning --json --range :3 --idle 0.01 --deadline 2 --agent', agent),
    );
    expect(JSON.parse(stdout).sessions.map(({ ending }) => ending)).toEqual(['member-failed', 'deadline', 'idle']);
    expect([code, JSON.parse(stdout).deliveryRate]).toEqual([0, 0]);
    expect(stderr).toContain('agent failed: \uFFFD[2J oops');
  });

  it("never turns a judge's failure into a score, and later asks only the judge again", async () => {
    const { env, asked } = await modelServer((call) =>
      call.model === 'judge' ? { text: 'No.', stop: 'refusal' } : scriptedTeam(call),
    );
    const out = scratchPath('run');
    const args = command(
      out,
      'related-work --range :1 --agent autonomous --model openai/a --judge-model anthropic/judge --json',
    );
    expect(JSON.parse((await cli(args, { env })).stdout)).toMatchObject({
      deliveryRate: null,
      sessions: [{ status: 'unscored' }],
    });
    expect(readJson(first(out, 'session.json', 'related_work')).score.reply).toBe('No.');

    asked.length = 0;
    const other = args.with(args.indexOf('anthropic/judge'), 'openai/other');
    expect(JSON.parse((await cli(other, { env })).stdout).taskPerformance).toBe(0.8);
    expect(asked.map(({ model }) => model)).toEqual(['other']);
    expect(readJson(first(out, 'judge/info.json', 'related_work')).token_usage.prompt_tokens).toBe(40);
    expect((await cli(args, { env })).stderr).toContain('differs in judge');
  });

  it('stops at the token budget', async () => {
    const { env, asked } = await modelServer(scriptedTeam);
    const run = await cli(command(scratchPath('run'), `${ALONE} --concurrency 1 --token-budget 100`), { env });
    expect(statuses(run)).toEqual(['scored', 'unfinished', 'unfinished', 'unfinished']);
    expect(run.stderr).toContain('Stopped early. The budget of 100 tokens is spent.');
    expect(asked).toHaveLength(7);
  });

  it('closes the logs on Ctrl-C, and starts nothing more', async () => {
    const [{ env, asked }, out] = [await modelServer(() => 'stall'), scratchPath('run')];
    const child = spawn(process.execPath, [CLI, ...command(out, `${ALONE} --concurrency 1`)], {
      env: { ...process.env, ...env },
    });
    await expect.poll(() => asked).toHaveLength(1);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([130, null]);
    expect(readLines(first(out, 'event_log.jsonl')).at(-1).reason).toBe('interrupted');
    expect(readdirSync(`${out}/results`)).toHaveLength(1);
  });

  it('leaves a case to the process that is playing it, until that is killed', async () => {
    const [stalling, answering] = [await modelServer(() => 'stall'), await modelServer(scriptedTeam)];
    const args = command(scratchPath('run'), `${ALONE} --concurrency 1`);
    const child = spawn(process.execPath, [CLI, ...args], { env: { ...process.env, ...stalling.env } });
    await expect.poll(() => stalling.asked).toHaveLength(1);
    const meanwhile = await cli(args, { env: answering.env });
    child.kill('SIGKILL');
    await once(child, 'exit');
    expect(statuses(meanwhile)).toEqual(['unfinished', 'scored', 'scored', 'scored']);
    expect(meanwhile.stdout).toContain(`Process ${child.pid} is playing this case`);
    expect(statuses(await cli(args, { env: answering.env }))).toEqual(Array(4).fill('scored'));
  });

  it.each([
    ['travel-planning --model openai/a', 1, /OPENAI_API_KEY.*https:/],
    ['travel-planning --model gpt', 1, /openai\/NAME/],
    ['travel-planning --cases nowhere.csv --data docs', 1, /no file nowhere.csv.*https:/],
    ['travel-planning --cases tasks/travel-planning/samples/cases.csv --data docs', 1, /lacks flights.*https:/],
    ['travel-planning --range 9:12', 1, /from 0 to 3/],
    ['related-work', 1, /no rule-based agent.*--model/],
    ['tabular-analysis', 1, /apt-get install bubblewrap.*--unsafe-no-sandbox/],
    ['examples/toast-user.mjs', 1, /not an environment/],
    ['chess', 2, /travel-planning/],
    ['travel-planning --shard 0/2', 2, /1\/4/],
  ])('refuses %s before it writes anything', async (words, code, message) => {
    const out = scratchPath('run');
    expect(await cli(command(out, words), { env: { PATH: scratchPath('empty') } })).toMatchObject({
      code,
      stderr: expect.stringMatching(message),
    });
    expect(existsSync(out)).toBe(false);
  });
});

it.runIf(sandboxed)('runs a notebook without a sandbox when told to', async () => {
  const { env } = await modelServer(scriptedTeam);
  const words = 'tabular-analysis --range :1 --agent autonomous --model openai/a --unsafe-no-sandbox';
  expect(
    (await cliJson(command(scratchPath('run'), words), { env: { ...env, PATH: '/usr/bin' } })).taskPerformance,
  ).toBe(0.5);
});

describe('score', () => {
  const score = (lines) =>
    cli([
      'score',
      'travel-planning',
      scratchFile('plans.jsonl', lines.map((line) => JSON.stringify(line)).join('\n')),
      '--json',
    ]);
  const text = 'Day 1:\nCurrent City: from Port Ellery to Sable Falls';

  it('matches a line by its query or else its idx, and skips an unknown query', async () => {
    const { stdout, stderr } = await score([
      { idx: 90, query: 'Synthetic case 1: 3 days from Port Ellery to Sable Falls.', text },
      { idx: 1, text },
      { idx: 2, query: 'Another trip.', text },
      { idx: 4, plan: null },
    ]);
    expect(JSON.parse(stdout)).toMatchObject([
      {
        idx: 90,
        delivered: true,
        checks: { is_reasonable_visiting_city: { reason: 'The trip does not end where it began.' } },
      },
      {
        idx: 1,
        checks: { is_reasonable_visiting_city: { passed: false, reason: 'The trip must begin in Harrowgate.' } },
      },
      { idx: 4, delivered: false, performance: 0 },
    ]);
    expect(stderr).toMatch(/Skipped 1 line.*idx 2/);
  });

  it.each([
    [{ idx: 5, text }, /idx 5 names no case/],
    [{ idx: 1 }, /line 1: needs a "plan" or a "text"/],
    [{ idx: 1, plan: [{ lunch: 3 }] }, /line 1, plan.0.lunch/],
  ])('refuses %j', async (line, message) => {
    expect(await score([line])).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(message) });
  });
});
