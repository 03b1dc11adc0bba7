import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { launchProgram } from '../../src/platform/agent-program.ts';
import { cli, cliJson, serveForTest } from '../support/cli.ts';
import { edit, eventually, FINISH, REMOTE_TRIP, say, sit, TRIP, WISHES } from '../support/live.ts';
import { connectMcp } from '../support/mcp.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';

const ADAPTED = 'python3 -B examples/cogym_adapter.py examples/cogym_agent.py:OneDayAgent';
const jsonIn = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

async function simulateWith(command) {
  const out = scratchPath('run');
  const args = ['simulate', 'travel-planning', '--range', '0:1', '--idle', '0.05', '--out', out];
  const summary = await cliJson([...args, '--agent-cmd', command]);
  return { ...summary, folder: join(out, 'results/env_travel_planning_0') };
}

describe('--agent-cmd', () => {
  it('runs a Co-Gym agent class against the simulated user', async () => {
    const { team, sessions, folder } = await simulateWith(ADAPTED);
    expect(team[0].label).toBe('cogym_agent.py:OneDayAgent');
    expect(sessions).toMatchObject([{ status: 'scored', ending: 'finished' }]);
    expect(jsonIn(folder, 'task_performance.json').outcome).toMatch(/Accommodation: Bunk above the bakery, Brinmoor$/);
    expect(jsonIn(folder, 'agent/actions.json')[1]).toBe('ACCOMMODATION_SEARCH(city=Brinmoor)');
  });

  it('lets a program take several actions on one notification', async () => {
    const script = `read start; read notification; echo '{"action": "EDITOR_UPDATE(text=Mine)", "more": true}'
      read receipt; case "$receipt" in *'"ok":true'*Mine*) echo '{"action": {"type": "finish"}}';; esac; read end`;
    expect((await simulateWith(`sh ${scratchFile('agent.sh', script)}`)).sessions).toMatchObject([
      { ending: 'finished' },
    ]);
  });

  it.each([
    ['exit 3', /ended early, with status 3/],
    ['echo Hello; sleep 60', /must print \{"action": …\}.*but printed: Hello/],
    ['echo {}', /must print/],
    ['head -c 2000000 /dev/zero', /over 1 MB/],
  ])('counts `%s` against the agent, and says why', async (command, problem) => {
    expect(
      (await simulateWith(`echo '{"action": "ATTRACTION_SEARCH(city=Brinmoor)"}'; ${command}`)).sessions,
    ).toMatchObject([{ status: 'undelivered', ending: 'member-failed', problem: expect.stringMatching(problem) }]);
  });

  it('records nothing for a program that fails before it speaks, and plays it once it is mended', async () => {
    const agent = scratchFile('agent.py', 'import no_such_module');
    const args = ['simulate', 'travel-planning', '--range', '0:2', '--out', scratchPath('run'), '--json'];
    const run = () => cli([...args, '--agent-cmd', `python3 ${agent}`]);
    const broken = await run();
    expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining('failed before its first action') });
    expect(JSON.parse(broken.stdout)).toMatchObject({ collaborationScore: null });
    writeFileSync(agent, `input(); input(); print('{"action": "FINISH()"}', flush=True); input()`);
    expect(JSON.parse((await run()).stdout).sessions).toMatchObject(
      Array(2).fill({ ending: 'finished', reused: false }),
    );
  });

  it('counts a mistyped command against nobody', async () => {
    const args = ['simulate', 'travel-planning', '--range', '0:1', '--out', scratchPath('run'), '--json'];
    const { code, stdout } = await cli([...args, '--agent-cmd', './no-such-agent --token secret']);
    expect([code, JSON.parse(stdout)]).toMatchObject([
      1,
      { team: [{ label: 'no-such-agent' }, {}], sessions: [{ status: 'unfinished' }] },
    ]);
  });

  it('reads lines however they are cut and ended', async () => {
    const line = fc.string({
      unit: fc.constantFrom('a', 'é', '😀', '{'),
      minLength: 1,
      maxLength: 40_000,
      size: 'max',
    });
    const property = fc.asyncProperty(
      fc.array(line, { maxLength: 4 }),
      fc.constantFrom('\n', '\r\n', '\n\n'),
      async (lines, end) => {
        const program = launchProgram(`cat ${scratchFile('lines', lines.map((text) => text + end).join(''))}`);
        for (const text of lines) expect(await program.read()).toBe(text);
        await expect(program.read()).rejects.toThrow('ended early');
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  it('seats the program beside a person', async () => {
    const { client } = await serveForTest(scratchPath('live.db'), {
      args: ['--agent-cmd', ADAPTED, '--agent-name', 'one-day'],
    });
    const person = sit((await client.live.start({ ...TRIP, agent: 'one-day' })).person);
    await eventually(person.chat).toContain('What is your budget?');
    await person.act(say('Small'));
    await eventually(async () => (await person.view()).shared.travel_plan_editor).toMatch(/Bunk above the bakery/);
  });
});

describe('the official MCP client', () => {
  it('plays a travel session to the end against the simulated user', async () => {
    const out = scratchPath('run');
    const { client, call } = await connectMcp(['travel-planning', '--out', out]);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['flight_search', 'editor_update', 'send_message', 'wait_for_notification', 'finish']),
    );
    const briefing = await call('read_workspace');
    expect(briefing).toMatch(/Write a travel plan.*from Harrowgate to Brinmoor/s);
    expect(briefing).not.toMatch(/dog/);
    await call('send_message', { text: 'What is your budget?' });
    expect(await call('wait_for_notification')).toBe('simulated_user says: We can spend $1,000.');
    expect(await call('accommodation_search', { city: 'Brinmoor' })).toMatch(/Old ferry house \| 240/);
    const refused = await client.callTool({
      name: 'flight_search',
      arguments: { origin: 'a', destination: 'b', date: 'May' },
    });
    expect(refused).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/YYYY-MM-DD/) }] });
    expect(await call('editor_update', { text: 'Day 1:\nAccommodation: Old ferry house, Brinmoor' })).toBe('Done.');

    let news = '';
    while (!news.includes('The session is over')) {
      await call('send_message', { text: 'Anything else?' });
      news = await call('wait_for_notification');
    }
    expect(news).toMatch(/Case 0 scored 0\.\d+ of 1/);
    expect(jsonIn(out, 'results/env_travel_planning_0/session.json')).toMatchObject({
      ending: { reason: 'finished', member: 'simulated_user' },
      team: [{ label: 'mcp-client' }, {}],
    });

    const next = await connectMcp(['travel-planning', '--out', out]);
    expect(await next.call('read_workspace')).toMatch(/from Port Ellery to Sable Falls/);
    await next.client.close();
    expect(existsSync(join(out, 'results/env_travel_planning_1/session.json'))).toBe(false);
    expect(await cli(['mcp', 'travel-planning', '--out', out, '--case', '0'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/has a result for case 0/),
    });
  });

  it("takes the agent's seat beside a person", async () => {
    const { client } = await serveForTest(scratchPath('live.db'));
    const links = await client.live.start(REMOTE_TRIP);
    const person = sit(links.person);
    await person.act(edit('one\ntwo'));
    await eventually(person.status).toMatchObject({ agent: 'away' });
    expect((await cli(['mcp', '--seat', links.person])).stderr).toMatch(/That is the person's link/);
    const { call } = await connectMcp(['--seat', links.agent]);
    await call('read_workspace');
    expect(await call('wait_for_notification', { seconds: 0.2 })).toMatch(/Nothing yet/);

    await person.act(edit('ONE\ntwo'));
    expect(await call('editor_update', { text: 'one\nTWO' })).toMatch(/ONE\nTWO/);
    expect(await call('propose_edit', { text: 'Other' })).toMatch(/awaits the user's answer/);
    const waiting = call('wait_for_notification');
    await person.act({ type: 'reject', id: (await person.view()).pending[0].id });
    expect(await waiting).toMatch(/user rejected the change/);
    await person.act(FINISH);
    expect(await call('wait_for_notification')).toMatch(/The session is over/);
  });
});

describe('a real server', () => {
  it('exports sessions that `evaluate` reads', async () => {
    const { client, db } = await serveForTest(scratchPath('live.db'));
    for (const [plan, outcome] of [
      [TRIP, 5],
      [TRIP, 2],
      [{ ...TRIP, case: undefined, request: 'Anywhere' }, 2],
    ]) {
      const person = sit((await client.live.start(plan)).person);
      await eventually(person.chat).toHaveLength(2);
      await person.act(outcome === 5 ? say(WISHES) : { type: 'sleep' });
      await eventually(person.chat).toHaveLength(outcome === 5 ? 4 : 2);
      await person.act(FINISH);
      await person.following;
      await person.client.rate({ outcome, collaboration: 3 });
    }
    await client.live.start(TRIP);
    const runs = await cliJson(['live', 'export', '--db', db, '--out', scratchPath('runs')]);
    expect(await cliJson(['evaluate', ...runs.sort(), '--out', scratchPath('report')])).toMatchObject([
      { sessions: 1, taskPerformance: { value: 0.25 } },
      { sessions: 2, deliveryRate: { value: 0.5 }, taskPerformance: { value: 1 } },
    ]);
  });
});
