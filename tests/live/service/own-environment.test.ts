import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import toastAgent from '../../../examples/toast-agent.mjs';
import { unzipRuns } from '../../../src/cli/live/unzip-runs.ts';
import { takeSeat } from '../../../src/client/index.ts';
import { mcpServerFor } from '../../../src/live/mcp-server.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { edit, eventually, FINISH, say, sit } from '../../support/live.ts';
import { scratchFile, scratchPath } from '../../support/scratch.ts';
import { refusalOf } from '../../support/service.ts';
import { definitionOf, startNode, taskOf } from '../../support/study.ts';
import { startLive } from './start-live.ts';

const [TOAST, PICNIC] = ['examples/toast.mjs', 'tests/support/picnic.mjs'];
const REMOTE = { case: 0, agent: 'heron', remote: true };

const serving = (environment, more = {}, db = undefined) => startLive({ db, settings: { environment, ...more } });

/** A module that is like the picnic but for `fields`, which is source code. */
const picnicWith = (fields) =>
  scratchFile(
    'own.mjs',
    `import picnic from '${join(process.cwd(), PICNIC)}'; export default { ...picnic({}), ${fields} };`,
  );

const episodesOn = async ({ operator }, board) => {
  await eventually(async () => (await operator.live.sessions())[0].episode).toMatchObject({ board });
  return (await operator.board(board).episodes()).episodes;
};

describe("a user's own environment", () => {
  it('is played by a remote agent against its own simulated user, and evaluated from the export', async () => {
    const service = await serving([TOAST]);
    const links = await service.live.start({ ...REMOTE, task: 'toast', case: 1, simulatedUser: true });
    await toastAgent().play(await takeSeat(links.agent, { fetch: service.fetch }));
    expect(await episodesOn(service, 'live-simulated')).toMatchObject([
      { agent: 'heron', task: expect.stringMatching(/^toast-1-/), score: 100 },
    ]);

    const runs = await unzipRuns(await service.live.export(), scratchPath('runs'));
    for (const flags of [[], ['--task', TOAST, '--rescore']]) {
      const [summary] = await cliJson(['evaluate', ...runs, ...flags]);
      expect(summary).toMatchObject({ problems: [], taskPerformance: { value: 1 } });
    }
  });

  it('is played by an MCP client beside a person, and gives its episode an occupation', async () => {
    const service = await serving([PICNIC]);
    const links = await service.live.start({ ...REMOTE, task: 'park-picnic' });
    const person = sit(links.person, service.fetch);
    const [near, far] = InMemoryTransport.createLinkedPair();
    await mcpServerFor(await takeSeat(links.agent, { fetch: service.fetch }), async () => '').connect(far);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(near);
    onTestFinished(() => client.close());

    await client.callTool({ name: 'pack', arguments: { elements: ['figs'], kilos: 2 } });
    await client.callTool({ name: 'editor_update', arguments: { text: 'Bread and figs' } });
    expect((await person.view()).shared.basket).toEqual([{ item: 'figs', kilos: 2 }]);
    await person.act(FINISH);
    expect(await episodesOn(service, 'live')).toMatchObject([{ score: 100, occupation: '13-1121.00', sector: '56' }]);
  });

  it("is a study's live task", async () => {
    const service = await startNode({ settings: { environment: [TOAST] } });
    const task = { occupations: [], rubric: undefined, live: { environment: 'toast', case: 0 } };
    await service.operator.taskBank.putTask('speech', taskOf(task));
    const agents = [{ id: 'writer', live: 'baseline' }];
    await service.operator.studies.create(definitionOf({ tasks: ['speech'], agents, quota: 1 }));
    const worker = await service.join('Ada');
    await worker.startTask();
    const { path } = await worker.openWorkspace(1);
    const person = sit(`http://localhost${path}`, (url, init) => service.app.request(url, init));
    await person.act(edit('To Ines, who keeps bees'));
    await person.act(FINISH);
    await eventually(() => service.runQueue(1).then(service.episodes)).toMatchObject([
      { agent: 'writer', task: 'speech', score: 50 },
    ]);
  });

  it('is listed first, with only the agents and requests that it has', async () => {
    const { live } = await serving([TOAST, PICNIC, `./${TOAST}`]);
    expect((await live.catalog()).tasks.slice(0, 3)).toMatchObject([
      { name: 'toast', title: 'Write a toast', agents: ['baseline'], takesRequests: false },
      { name: 'park-picnic', title: 'Park picnic', agents: [], takesRequests: true },
      { name: 'travel-planning', takesRequests: true },
    ]);
    const refusal = async (plan) => (await refusalOf(live.start({ agent: 'baseline', ...plan }))).detail;
    expect(await refusal({ task: 'toast', request: 'Toast me' })).toMatch(/takes no own requests/);
    expect(await refusal({ task: 'park-picnic', case: 0 })).toMatch(/--live-agent/);
  });

  it.each(['picnic', 'park-picnic'])('takes its cases from --live-cases %s=FILE', async (key) => {
    const { live } = await serving([PICNIC], { liveCases: { [key]: scratchFile('parks.txt', 'Ash Green\nOak Hill') } });
    const [{ cases }] = (await live.catalog()).tasks;
    expect(cases.map(({ query }) => query.replace(/ for \d+/, ''))).toEqual([
      'A picnic in Ash Green',
      'A picnic in Oak Hill',
    ]);
  });

  it('seats an agent module, which can neither finish for the person nor answer its own edits for ever', async () => {
    const eager = `export default () => ({ async play({ notifications, submit }) {
      let edits = 0;
      for await (const _ of notifications) {
        await submit('EDITOR_UPDATE(text=Draft ' + ++edits + ')');
        await submit('FINISH()');
      }
    } });`;
    const { begin } = await serving([PICNIC], { liveAgent: [scratchFile('eager.mjs', eager)] });
    const { person } = await begin({ task: 'park-picnic', request: 'Lunch by the lake', agent: 'eager.mjs' });
    await eventually(person.status).toMatchObject({ agent: 'waiting', isAgentDone: true });
    expect((await person.view()).shared.menu).toBe('Draft 1');
    await person.act(say('Again, please.'));
    await eventually(async () => (await person.view()).shared.menu).toBe('Draft 2');
  });

  it('keeps its sessions through a restart without it, and resumes them when it is back', async () => {
    const first = await serving([PICNIC]);
    const ended = await first.begin({ ...REMOTE, task: 'park-picnic' });
    await ended.person.act(FINISH);
    await episodesOn(first, 'live');
    const { links, person, agent } = await first.begin({ ...REMOTE, task: 'park-picnic' });
    await person.act(edit('figs'));
    for (const seat of [person, agent]) seat.leave();
    await first.stop();

    const without = await serving([], {}, first.db);
    expect(await sit(ended.links.person, without.fetch).client.summary()).toMatchObject({ state: 'scored' });
    expect((await sit(links.person, without.fetch).following).message).toMatch(/is kept.*--environment/);
    await without.stop();

    const again = await serving([PICNIC], {}, first.db);
    expect((await sit(links.person, again.fetch).view()).shared.menu).toBe('figs');
  });

  it.each([
    [() => ['toast.mjs'], /toast.mjs/],
    [() => ['examples/toast-user.mjs'], /is not an environment/],
    [() => [scratchFile('named.mjs', 'export const picnic = {};')], /named.mjs has no default export/],
    [() => [picnicWith("name: 'related-work'")], /named related-work, as is a built-in one/],
    [() => [PICNIC, picnicWith('')], /named park-picnic, as is .*picnic.mjs/],
    [() => [picnicWith("occupation: 'cook'")], /occupation: must be an O\*NET code/],
    [() => [picnicWith('open: () => ({})')], /^park-picnic cannot run here.*is not a workspace. description/],
  ])('stops the server from starting, with fault %#', async (modules, message) => {
    await expect(serving(modules())).rejects.toThrow(message);
  });

  it.each([
    ['export default {', /To find the line, run: node .*own.mjs/],
    ["import 'collabskill/gym';", /Install it beside the module, or drop the import/],
  ])('says what to do about a module that reads `%s`', async (code, advice) => {
    const start = ['live', 'start', scratchFile('own.mjs', code), '--db', scratchPath('own.db')];
    expect((await cli(start)).stderr).toMatch(advice);
  });

  it("does not give a remote agent the baseline's name", async () => {
    const db = ['--db', scratchPath('own.db')];
    await cliJson(['live', 'start', TOAST, '--remote', ...db]);
    expect(await cliJson(['live', 'list', ...db])).toMatchObject([{ agent: 'remote-agent' }]);
  });

  it('is named by its path or by COLLABSKILL_ENVIRONMENT, in commands on a database', async () => {
    const db = ['--db', scratchPath('own.db')];
    expect((await cli(['live', 'start', 'toast', ...db])).stderr).toMatch(/name its module with --environment/);
    await cliJson(['live', 'start', TOAST, ...db]);
    const env = { COLLABSKILL_ENVIRONMENT: `${PICNIC},${TOAST}` };
    const invitation = await cliJson(['live', 'invite', '--task', 'toast', ...db], { env });
    expect(invitation.task).toBe('toast');
    expect(await cliJson(['live', 'list', ...db])).toMatchObject([{ task: 'toast', agent: 'baseline' }]);
  });
});
