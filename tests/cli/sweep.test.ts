import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { hashOfSuite, parseSuite } from '../../src/evaluation/suite.ts';
import { openLocalClient } from '../../src/platform/local-client.ts';
import { CLI, cli, cliJson } from '../support/cli.ts';
import { modelServer, readJson } from '../support/gym.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import { scratchPath } from '../support/scratch.ts';
import { scriptedTeam } from '../support/scripted-team.ts';
import { folderOf } from '../support/task-folders.ts';

const TWO_TRIPS = '[[tasks]]\ntask = "travel-planning"\nrange = "0:2"\n';
const ONE_TRIP = '[[tasks]]\ntask = "travel-planning"\nrange = "0:1"\n';

const suiteOf = (text, others = {}) => join(folderOf({ 'suite.toml': text, ...others }), 'suite.toml');
const sweep = (suite, out, ...flags) => ['sweep', suite, '--out', out, ...flags];

/** Each finished session, as RUN/SESSION. */
const finishedIn = (out) =>
  readdirSync(join(out, 'runs'), { recursive: true })
    .flatMap((path) => /^(.*)\/results\/(.*)\/session\.json$/.exec(path)?.slice(1).join('/') ?? [])
    .sort();

async function episodesIn(db) {
  const { client, close } = await openLocalClient(db);
  return (await client.board('simulated').episodes({ limit: 100 }).finally(close)).episodes;
}

describe('a suite file', () => {
  const faultsIn = (text) => () => parseSuite(text, 'suite.toml');

  it.each([
    ['', 'suite.toml, tasks: needs at least one'],
    ['tasks = [', 'suite.toml is not valid TOML'],
    ['[tasks]\ntask = "x"', 'Begin each with [[tasks]], in double brackets'],
    ['max_steps = 3\ntasks = ["x"]', 'max_steps: is not a known field. Write maxSteps'],
    [
      '[[tasks]]\ntask = "x"\nrepeats = 3',
      'task 1, repeats: is not a known field. Put repeats above the first heading',
    ],
    ['repeat = 3\ntasks = ["x"]', /repeat: is not a known field. Choose from .*repeats/],
    ['tasks = ["x"]\n[[agents]]\nname = "a"', 'agent 1, name: is not a known field. Choose from id, agent,'],
    ['tasks = ["x", { task = "y", range = "5:2" }]', 'task 2, range: must be "START:END"'],
    ['repeats = 0\ntasks = ["x"]', 'repeats: must be a whole number from 1 to 1000'],
  ])('refuses %j', (text, message) => expect(faultsIn(text)).toThrow(message));

  it('has a hash that follows what an agent meets, and nothing else', () => {
    const USERS = 'users = ["./own.mjs", { model = "openai/u", persona = "feedback" }]';
    const hashOf = (text, { tasks = [{ cases: 'a' }, { cases: 'b' }], module = 'm' } = {}) =>
      hashOfSuite(parseSuite(`tasks = ["x"]\n${text}`, ''), { tasks, hashOfModule: () => module });
    const same = [
      hashOf(USERS),
      hashOf(`${USERS}\nagents = [{ model = "openai/a" }]\nsolo = false\n[models."openai/a"]\ntemperature = 1`),
      hashOf(`${USERS}\nrepeats = 1\nmaxSteps = 100\njudgeModel = "openai/u"`),
      hashOf(`${USERS}\n[models."openai/u"]\nbaseUrl = "http://127.0.0.1:1"`),
      hashOf('users = [{ name = "Ada", model = "openai/u", persona = "feedback" }, "../moved.mjs"]'),
      hashOf(USERS, { tasks: [{ cases: 'b' }, { cases: 'a' }] }),
    ];
    expect(new Set(same).size).toBe(1);
    const limits = ['repeats', 'seed', 'maxSteps', 'deadline', 'idle', 'temperature', 'maxOutputTokens'];
    const others = [
      same[0],
      ...limits.map((key) => hashOf(`${USERS}\n${key} = 2`)),
      ...['turnTaking = true', 'judgeModel = "openai/j"', 'secondJudge = "openai/j"'].map((line) =>
        hashOf(`${USERS}\n${line}`),
      ),
      hashOf(USERS.replace('feedback', 'action')),
      hashOf(USERS, { module: 'edited' }),
      hashOf(USERS, { tasks: [{ cases: 'a' }] }),
    ];
    expect(new Set(others).size).toBe(others.length);
  });
});

it('plays the example as its manual says, gives the scores of simulate, and records each session once', async () => {
  const [out, db] = [scratchPath('sweep'), scratchPath('board.db')];
  const dry = await cli(sweep('examples/suite.toml', out, '--dry-run'));
  expect(dry.stdout).toContain(/```\n(Sessions .*\n.*)\n/.exec(readFileSync('docs/reference/sweeps.md', 'utf8'))[1]);
  expect(existsSync(out)).toBe(false);

  const { suite, runs, report } = await cliJson(sweep('examples/suite.toml', out, '--db', db));
  const alone = await cliJson(['simulate', 'travel-planning', '--agent', 'autonomous', '--out', scratchPath('run')]);
  const [team, solo] = runs.filter(({ task }) => task === 'travel-planning').map(({ summary }) => summary);
  expect(team).toMatchObject({ sessions: 8, collaborationScore: { value: 1 }, winRate: { against: solo.run } });
  expect(solo.collaborationScore.value).toBeCloseTo(alone.collaborationScore, 12);
  expect(existsSync(report)).toBe(true);

  const episodes = await episodesIn(db);
  expect(episodes.map((episode) => [episode.agent, episode.suite])).toEqual(
    Array(24).fill(['rule-based baseline', suite]),
  );
  expect(episodes.filter((episode) => episode.solo)).toHaveLength(12);
  const again = await cli(['evaluate', runs[0].folder, runs[1].folder, '--db', db]);
  expect(again.stderr).toContain('Recorded 0 episodes on the board simulated. 16 were already there.');
});

it('plays only what a suite has gained, under its new hash, and refuses a change to a run that has results', async () => {
  const AGENT = 'agents = ["collaborative"]\n';
  const [suite, out, db] = [suiteOf(AGENT + ONE_TRIP), scratchPath('sweep'), scratchPath('board.db')];
  const first = await cliJson(sweep(suite, out, '--db', db));
  writeFileSync(suite, `repeats = 2\n${AGENT}${TWO_TRIPS}`);
  const { stdout, stderr } = await cli(sweep(suite, out, '--db', db, '--json'));
  expect(stderr).toMatch(/To play +6 \(2 are done\)/);
  expect((await episodesIn(db)).map((episode) => episode.suite).sort()).toEqual(
    [...Array(2).fill(first.suite), ...Array(6).fill(JSON.parse(stdout).suite)].sort(),
  );

  writeFileSync(suite, `solo = false\n${AGENT}${ONE_TRIP}`);
  expect((await cliJson(sweep(suite, out))).runs).toMatchObject([{ summary: { sessions: 1 } }]);
  writeFileSync(suite, `deadline = 60\n${AGENT}${ONE_TRIP}`);
  expect(await cli(sweep(suite, out))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('differs in deadline'),
  });
});

it('splits the sessions among shards on other machines, whose folders can be joined', async () => {
  const text = `repeats = 2\nagents = ["collaborative"]\n${TWO_TRIPS}`;
  const outs = [1, 2, 3].map(() => scratchPath('sweep'));
  const shards = await Promise.all(outs.map((out, at) => cliJson(sweep(suiteOf(text), out, '--shard', `${at + 1}/3`))));
  expect(shards).toMatchObject([3, 3, 2].map((sessions) => ({ sessions, suite: shards[0].suite, report: null })));
  expect(new Set(outs.flatMap(finishedIn)).size).toBe(8);

  for (const out of outs.slice(1)) cpSync(out, outs[0], { recursive: true });
  const { code, stderr } = await cli(sweep(suiteOf(text), outs[0]));
  expect([code, /To play +(.*)/.exec(stderr)[1]]).toEqual([0, '0 (8 are done)']);
});

describe('with models', () => {
  const MODELS = `judgeModel = "anthropic/judge"
users = [{ model = "anthropic/user" }]
agents = [{ model = "openai/a" }, { agent = "situational-planning", model = "openai/a" }]\n`;

  it('gives every agent the same user and judge, and a solo baseline of its own', async () => {
    const [{ env, asked }, db] = [await modelServer(scriptedTeam), scratchPath('board.db')];
    const suite = suiteOf(`${MODELS}tasks = [{ task = "related-work", range = ":1" }]`);
    const { runs, tokens } = await cliJson(sweep(suite, scratchPath('sweep'), '--db', db), { env });
    const modelsOf = (fits) => [...new Set(asked.filter(fits).map(({ model }) => model))];
    expect(modelsOf(({ system }) => system.includes('You play a person'))).toEqual(['user']);
    expect(modelsOf(({ fields }) => fields.includes('rating'))).toEqual(['judge']);
    expect(tokens).toEqual({ input: 10 * asked.length, output: 5 * asked.length });
    expect([runs[0], runs[2]].map(({ summary }) => summary.winRate.against)).toEqual([
      runs[1].summary.run,
      runs[3].summary.run,
    ]);
    expect(
      (await episodesIn(db)).map(({ agent, solo, score }) => `${agent}${solo ? ' alone' : ''}: ${score}`).sort(),
    ).toEqual([
      'openai/a (situational-planning) alone: 80',
      'openai/a (situational-planning): 80',
      'openai/a alone: 80',
      'openai/a: 80',
    ]);
  });

  it('stops at one budget for all its runs, having kept the agents level, and resumes', async () => {
    const [{ env, asked }, out] = [await modelServer(scriptedTeam), scratchPath('sweep')];
    const suite = suiteOf(
      `repeats = 2\nusers = []\nagents = [{ model = "openai/a" }, { model = "openai/b" }]\n${ONE_TRIP}`,
    );
    // A session is six calls of 15 tokens.
    const { code, stderr } = await cli(sweep(suite, out, '--concurrency', '1', '--token-budget', '200'), { env });
    expect([code, asked.length]).toEqual([1, 14]);
    expect(stderr).toMatch(/The budget of 200 tokens is spent.\n2 sessions to go/);
    expect(finishedIn(out)).toEqual(
      ['a', 'b'].map((name) => `openai-${name}_travel-planning_solo/env_travel_planning_0`),
    );
    expect(await cliJson(sweep(suite, out), { env })).toMatchObject({ left: 0, tokens: { input: 120, output: 60 } });
  });

  it("plays on past one agent's failure, and takes a mended setting for it", async () => {
    const [one, other] = [await modelServer(scriptedTeam), await modelServer(() => ({ status: 401, body: {} }))];
    const text = (server, temperature) => `users = []
agents = [{ model = "compatible/b" }, { model = "openai/a" }]
${ONE_TRIP}[models."compatible/b"]\nbaseUrl = "${server.url}/v1"\ntemperature = ${temperature}`;
    const [suite, out] = [suiteOf(text(other, 0)), scratchPath('sweep')];
    const { code, stderr } = await cli(sweep(suite, out, '--concurrency', '1'), { env: one.env });
    expect([code, finishedIn(out)]).toEqual([1, ['openai-a_travel-planning_solo/env_travel_planning_0']]);
    expect(stderr).toContain('Stopped early: compatible-b_travel-planning_solo.');
    writeFileSync(suite, text(one, 0.5));
    expect(await cliJson(sweep(suite, out), { env: one.env })).toMatchObject({ left: 0 });
    expect(one.asked.map(({ model, body }) => [model, body.temperature])).toEqual([
      ...Array(6).fill(['a', 0]),
      ...Array(6).fill(['b', 0.5]),
    ]);
  });

  it('gives each repeat its own draws', async () => {
    const agent = `export default ({ random }) => ({ play: ({ submit }) => submit('FINISH()'), records: () => ({ draw: random() }) });`;
    const [suite, out] = [
      suiteOf(`repeats = 3\nusers = []\nagents = ["./own.mjs"]\n${ONE_TRIP}`, { 'own.mjs': agent }),
      scratchPath('sweep'),
    ];
    const [{ folder }] = (await cliJson(sweep(suite, out))).runs;
    const draws = readdirSync(join(folder, 'results')).map((name) =>
      readJson(join(folder, 'results', name, 'agent/draw.json')),
    );
    expect(new Set(draws).size).toBe(3);
  });
});

it.each([
  ['agents = [{ model = "openai/a" }]', /agent 1: .*OPENAI_API_KEY/],
  ['agents = ["collaborative", "colaborative"]', /agent 2: Choose /],
  [
    'agents = [{ agentCmd = "node a.mjs --fast" }, { agentCmd = "node a.mjs --slow" }]',
    /both be called a.mjs. Give each an id/,
  ],
  [
    'agents = ["collaborative"]\nusers = [{ persona = "feedback" }]',
    /user 1: A persona is for a user that has a model/,
  ],
  ['agents = ["collaborative"]\n[[tasks]]\ntask = "./nowhere"', /task 1: There is no folder/],
])('plays and writes nothing, given %s', async (text, message) => {
  const out = scratchPath('sweep');
  const { code, stderr } = await cli(sweep(suiteOf(`${text}\n${ONE_TRIP}`), out));
  expect([code, stderr, existsSync(out)]).toEqual([1, expect.stringMatching(message), false]);
});

it('refuses a second command for the same sessions, and resumes after the first is killed', async () => {
  const agent = `import { existsSync } from 'node:fs';
export default () => ({ async play({ submit }) {
  if (existsSync('go')) return submit('FINISH()');
  console.log('playing');
  await new Promise(() => setInterval(() => {}, 1000));
} });`;
  const [suite, out] = [
    suiteOf(`users = []\nagents = ["./own.mjs"]\n${ONE_TRIP}`, { 'own.mjs': agent }),
    scratchPath('sweep'),
  ];
  const first = spawn(process.execPath, [CLI, ...sweep(suite, out)]);
  onTestFinished(() => first.kill('SIGKILL'));
  await once(first.stdout, 'data');
  expect(await cli(sweep(suite, out, '--shard', '1/2'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Process ${first.pid} is playing`),
  });
  first.kill('SIGKILL');
  await once(first, 'close');
  writeFileSync(join(dirname(suite), 'go'), '');
  expect(await cliJson(sweep(suite, out))).toMatchObject({ sessions: 1, left: 0 });
});

it.runIf(hasSandbox())(
  "plays real agents on a folder of tasks, and hides the other tasks' answers and all results from them",
  async () => {
    const task = (name) => ({
      [`${name}/task.toml`]: `title = "${name}"\noccupations = ["13-1022.00"]\nsynthetic = true`,
      [`${name}/prompt.md`]: 'List the flowers in order.txt.',
      [`${name}/user.md`]: '- You want lupins.',
      [`${name}/check/run`]: '#!/bin/sh\necho "{\\"score\\": $((25 * $(cat order.txt | grep -c .)))}"',
    });
    const folder = folderOf({ ...task('all/spring'), ...task('all/summer'), ...task('autumn') });
    const look = `find ${folder} -name user.md -o -name run.json -o -name suite.toml | xargs -n1 basename > order.txt`;
    const agentAcp = `node ${resolve('tests/support/shell-agent.mjs')} '${look}; echo Which?' 'echo lupins >> order.txt; echo Done.'`;
    const agents = `agents = ["scripted", { id = "shell", agentMount = ".", agentAcp = ${JSON.stringify(agentAcp)} }]`;
    writeFileSync(join(folder, 'suite.toml'), `tasks = ["./all", "./autumn"]\n${agents}`);
    const db = scratchPath('board.db');
    expect(await cliJson(sweep(join(folder, 'suite.toml'), join(folder, 'out'), '--db', db))).toMatchObject({
      sessions: 12,
      left: 0,
    });
    // The one line that it finds is suite.toml.
    const own = (await episodesIn(db)).filter(({ agent }) => agent === 'shell');
    expect(own.map(({ task, solo, score }) => `${task}${solo ? ' alone' : ''}: ${score}`).sort()).toEqual(
      ['autumn', 'spring', 'summer'].flatMap((name) => [`${name} alone: 25`, `${name}: 50`]),
    );
  },
);
