import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, it, onTestFinished } from 'vitest';
import { takeSeat } from '../../src/client/index.ts';
import { CLI, cli, cliJson, serveForTest } from '../support/cli.ts';
import { modelServer } from '../support/gym.ts';
import { connectMcp } from '../support/mcp.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import agent from '../support/riddle-agent.mjs';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { scriptedTeam } from '../support/scripted-team.ts';
import { AGENT_COMMAND, AGENT_MODULE, riddleSuite } from '../support/trials.ts';

async function serveSuite(suite, { db = scratchPath('board.db'), args = [], ...options } = {}) {
  const server = await serveForTest(db, { ...options, args: ['--suite', `arena=${suite}`, ...args] });
  const keyOf = async (vendor) => ({
    COLLABSKILL_KEY: (await server.client.createKey({ role: 'vendor', vendor, boards: ['arena'] })).key,
  });
  const arena = server.client.board('arena');
  return {
    ...server,
    arena,
    keyOf,
    trial: (id, ...flags) => ['trial', '--url', server.url, '--board', 'arena', '--agent', id, ...flags],
    begun: async () =>
      (await server.client.call('GET /api/v1/boards/{board}/trials', { params: { board: 'arena' } })).trials,
    /** What must be the same for two agents to have met the same conditions and done as well. */
    resultsOf: async (id) =>
      (await arena.episodes({ agent: id })).episodes
        .filter(({ solo }) => !solo)
        .map(({ task, worker, score, suite: hash, occupation, effort }) =>
          JSON.stringify([task, worker, score, hash, occupation, effort.utility]),
        )
        .sort(),
  };
}

function start(args, env) {
  const child = spawn(process.execPath, [CLI, ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void child.kill());
  return { child, code: once(child, 'close').then(([code]) => code) };
}

describe('collabskill trial', () => {
  it("ties a program, a module, a remote seat and an MCP client with the operator's sweep", async () => {
    const suite = riddleSuite({
      top: `solo = false\nmaxSteps = 20\nagents = [{ id = "swept", agent = "${AGENT_MODULE}" }]`,
      held: '0:2',
    });
    const { trial, keyOf, arena, resultsOf, url, key } = await serveSuite(suite);
    await cliJson(['sweep', suite, '--out', scratchPath('sweep'), '--url', url, '--board', 'arena'], {
      env: { COLLABSKILL_KEY: key },
    });

    const env = await keyOf('Acme');
    const practice = await cli(trial('program', '--agent-cmd', AGENT_COMMAND, '--practice'), { env });
    expect(practice.stdout).toContain('2 of 2 sessions scored, with a mean of 95.0');
    const { stdout, stderr } = await cli(trial('program', '--agent-cmd', AGENT_COMMAND), { env });
    expect(stderr).toContain(`${url}/agents/program?board=arena`);
    expect(stdout).toContain('program ranks 1 of 2 on arena, marked as vendor-run');
    expect(await cliJson(trial('module', '--agent-kind', AGENT_MODULE), { env: await keyOf('Bolt') })).toMatchObject({
      state: 'complete',
    });

    const remote = start(trial('remote', '--remote'), await keyOf('Crux'));
    for await (const link of createInterface({ input: remote.child.stdout })) await agent().play(await takeSeat(link));
    expect(await remote.code).toBe(0);

    const mcpKey = await keyOf('Dune');
    for (const left of ['1 session', '0 sessions']) {
      const { call } = await connectMcp(trial('client', '--mcp').slice(1), { command: 'trial', env: mcpKey });
      const [text] = /It is \w+/.exec(
        (await call('send_message', { text: 'Which word?' })) + (await call('wait_for_notification', { seconds: 0 })),
      );
      await call('editor_update', { text });
      const ending = await call('finish');
      expect(ending.includes('is over') ? ending : await call('wait_for_notification')).toMatch(
        new RegExp(`scored \\d+.*${left} to go`),
      );
    }

    for (const id of ['program', 'module', 'remote', 'client'])
      expect(await resultsOf(id)).toEqual(await resultsOf('swept'));
    expect((await arena.leaderboard()).entries.map(({ rank }) => rank)).toEqual([1, 1, 1, 1, 1]);
  });

  it('resumes after Ctrl-C, and through a killed server', async () => {
    const suite = riddleSuite({ held: '0:2' });
    const first = await serveSuite(suite);
    const [env, args] = [
      await first.keyOf('Acme'),
      first.trial('orca', '--agent-cmd', AGENT_COMMAND, '--concurrency', '1'),
    ];
    const stalled = async () => {
      const STALL = scratchPath('stalled');
      const command = start(args, { ...env, STALL });
      await expect.poll(() => existsSync(STALL)).toBe(true);
      return { ...command, goOn: () => writeFileSync(STALL, 'go') };
    };
    const interrupted = await stalled();
    interrupted.child.kill('SIGINT');
    expect(await interrupted.code).toBe(130);
    expect(await first.begun()).toMatchObject([{ state: 'playing', finished: 0 }]);

    const resumed = await stalled();
    await first.stop('SIGKILL');
    resumed.goOn();
    const second = await serveSuite(suite, { db: first.db, args: ['--port', new URL(first.url).port] });
    expect(await resumed.code).toBe(0);
    expect(await second.begun()).toMatchObject([{ state: 'complete', meanScore: 55 }]);
  });

  it('begins nothing for an agent that cannot start, and keeps the rest of a trial from one that keeps failing', async () => {
    const { trial, keyOf, begun } = await serveSuite(riddleSuite());
    const env = await keyOf('Acme');
    for (const [flags, message] of [
      [[], 'Say what plays'],
      [['--model', 'openai/m'], 'needs OPENAI_API_KEY'],
      [['--agent-kind', 'scripted'], 'works in a shared folder'],
    ])
      expect(await cli(trial('orca', ...flags), { env })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(message),
      });
    expect((await cli(trial('orca', '--agent-cmd', AGENT_COMMAND, '--dry-run'), { env })).stdout).toContain(
      '4, on 4 cases',
    );
    expect(await begun()).toEqual([]);

    expect((await cli(trial('orca', '--agent-cmd', 'exit 1'), { env })).code).toBe(1);
    expect(await begun()).toMatchObject([{ finished: 0 }]);
    const crashed = await cli(trial('orca', '--agent-cmd', AGENT_COMMAND, '--concurrency', '1'), {
      env: { ...env, CRASH: '1' },
    });
    expect(crashed).toMatchObject({ code: 1, stderr: expect.stringContaining('1 session to go') });
    expect(await cliJson(trial('orca', '--agent-cmd', AGENT_COMMAND), { env })).toMatchObject({ meanScore: 65 });
  });

  it("plays our model agent against a model's user, who is the worker that a sweep records", async () => {
    const { env: models } = await modelServer(scriptedTeam);
    const suite = scratchFile(
      'suite.toml',
      `solo = false
users = [{ model = "openai/u", persona = "random" }]
agents = [{ id = "swept", model = "openai/a" }]
tasks = [{ task = "travel-planning", range = "0:2" }]`,
    );
    const { trial, keyOf, resultsOf, url, key } = await serveSuite(suite, { env: models });
    await cliJson(['sweep', suite, '--out', scratchPath('sweep'), '--url', url, '--board', 'arena'], {
      env: { ...models, COLLABSKILL_KEY: key },
    });
    const played = await cliJson(trial('orca', '--model', 'openai/a'), {
      env: { ...models, ...(await keyOf('Acme')) },
    });
    const conditionsOf = async (id) => (await resultsOf(id)).map((result) => JSON.parse(result).slice(0, 5));
    expect(played.meanScore).toBeGreaterThan(0);
    expect(await conditionsOf('orca')).toEqual(await conditionsOf('swept'));
  });

  it.runIf(hasSandbox())("mirrors a task's folder for ACP agents, and scores the server's copy", async () => {
    const task = resolve('tasks/study-samples/proration-bug');
    const { trial, keyOf, arena } = await serveSuite(scratchFile('suite.toml', `tasks = ["${task}"]`));
    await cliJson(trial('preset', '--agent-kind', 'scripted'), { env: await keyOf('Acme') });
    const command = `node ${resolve('examples/scripted-agent.mjs')}`;
    await cliJson(trial('command', '--agent-acp', command, '--user-control'), { env: await keyOf('Bolt') });
    // What `simulate` gives this agent.
    expect((await arena.episodes()).episodes).toMatchObject([
      { agent: 'preset', task: 'proration-bug', score: 80, effort: { utility: [9, 27, 55, 80, 80] } },
      { agent: 'command', task: 'proration-bug', score: 80 },
    ]);
  });

  it("plays the manual's example", async () => {
    const manual = readFileSync('docs/reference/trials.md', 'utf8');
    const [, suite] = /--suite trials=(\S+)/.exec(manual);
    const [, module] = /--agent-kind (examples\S+)/.exec(manual);
    const { trial, keyOf } = await serveSuite(suite);
    expect(await cliJson(trial('toaster', '--agent-kind', module), { env: await keyOf('Acme') })).toMatchObject({
      meanScore: 100,
    });
  });
});
