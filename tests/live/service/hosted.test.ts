import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CALL_COST } from '../../../scripts/agent-model.ts';
import { unzipRuns } from '../../../src/cli/live/unzip-runs.ts';
import { SeatClient } from '../../../src/client/index.ts';
import { KEY } from '../../support/agents.ts';
import { ANSWERS, BY_CHECK, importFolder } from '../../support/flowers.ts';
import {
  agentFolders,
  CALL_MODEL,
  command,
  finish,
  OBEDIENT,
  provider,
  repliesTo,
  WITH_MODEL,
} from '../../support/hosted.ts';
import { eventually, run, say, sit, TRIP } from '../../support/live.ts';
import { hasSandbox } from '../../support/prerequisites.ts';
import { scratchPath } from '../../support/scratch.ts';
import { refusalOf } from '../../support/service.ts';
import { tokenIn } from '../../support/study.ts';
import { startLive } from './start-live.ts';

const PLAIN = { task: 'flowers', agent: 'obedient' };
const MODELLED = { task: 'flowers', agent: 'obedient:anthropic/m' };
const CALL = CALL_COST.input + CALL_COST.output;

async function startHosting(agent = OBEDIENT, more = {}) {
  const settings = { hostedAcp: [agent], ...more };
  const service = await startLive({ settings });
  await importFolder(service.operator, BY_CHECK);
  async function restart(person, link) {
    person.leave();
    await service.stop();
    const next = await startLive({ db: service.db, settings });
    return { ...next, person: sit(link, next.fetch) };
  }
  return { ...service, restart };
}

const paths = async (person) => Object.keys((await person.view()).shared.files).sort();
const isRunningTool = (person) => person.events().findLast(({ activity }) => activity)?.activity.status === 'running';

describe.skipIf(!hasSandbox())('a hosted agent', () => {
  it('is started afresh with the chat and folder after a restart, and its episode has all its tokens', async () => {
    const model = await provider();
    const first = await startHosting(WITH_MODEL);
    const { id, links, person: before } = await first.begin(MODELLED);
    await command(before, `${CALL_MODEL}; echo roses > order.txt; echo > ~/memory`);
    const { person, operator, live } = await first.restart(before, links.person);
    expect(agentFolders(id)).toEqual([]);

    await eventually(() => person.status()?.agent).toBe('waiting');
    expect(repliesTo(person)).toEqual(['Ready.', 'Done.']);
    await person.act(run('WRITE_FILE', { path: 'wish.txt', text: 'lupins' }));
    const heard = await command(person, `${CALL_MODEL}; cat wish.txt >> order.txt; cat ~/heard; ls ~/memory`);
    expect(heard).toMatch(/List the flowers.*echo roses.*memory': No such file/s);
    expect(await finish(person)).toMatchObject({ score: 50, isHosted: true });
    expect(model.asked).toHaveLength(2);
    expect((await operator.board('live').episodes()).episodes).toMatchObject([
      {
        agent: 'obedient:anthropic/m',
        effort: { rounds: 3, tokens: 2 * CALL, utility: [0, 25, 50] },
        posted: { metadata: { agentVersion: '4.5.6', model: 'm' } },
      },
    ]);
    const [folder] = await unzipRuns(await live.export(), scratchPath('runs'));
    expect(
      JSON.parse(readFileSync(join(folder, `results/env_shared_folder_0_${id}/agent/info.json`), 'utf8')),
    ).toMatchObject({
      lm: 'm',
      agent_version: '4.5.6',
      token_usage: { prompt_tokens: 2 * CALL_COST.input },
    });
    await eventually(() => agentFolders(id)).toEqual([]);
  });

  it('takes up a turn that a restart cut short, and withdraws the request that it left', async () => {
    const first = await startHosting();
    const { links, person: before } = await first.begin({ ...PLAIN, askFirst: true });
    await before.act(say('$ echo roses > order.txt'));
    await eventually(async () => (await before.view()).pending).toHaveLength(1);
    const [stale] = (await before.view()).pending;
    const { person } = await first.restart(before, links.person);
    await eventually(async () => (await person.view()).pending.map(({ id }) => id === stale.id)).toEqual([false]);
    expect(await paths(person)).toEqual(['stock.txt']);
    await person.act({ type: 'accept', id: (await person.view()).pending[0].id });
    await eventually(() => paths(person)).toEqual(['order.txt', 'stock.txt']);
  });

  it('can be interrupted, and is given a restored round', async () => {
    const { person } = await (await startHosting()).begin(PLAIN);
    await command(person, 'echo roses > order.txt');
    await person.act(say('$ echo weeds > order.txt; exec sleep 600'));
    await eventually(() => isRunningTool(person)).toBe(true);
    await person.act({ type: 'interrupt' });
    await eventually(() => person.status().agent).toBe('waiting');
    await person.act(run('RESTORE_ROUND', { round: 2 }));
    expect(await command(person, 'cat order.txt')).toBe('Done. roses');
  });

  it('is started again by the next message after a crash, which is no outage', async () => {
    const { person } = await (await startHosting()).begin(PLAIN);
    await person.act(say('$ echo roses > order.txt; kill $PPID'));
    await eventually(() => person.status()?.problem).toMatch(/program ended.*Write to the agent to start it again/s);
    await person.act(say('$ cat order.txt'));
    await eventually(() => repliesTo(person)).toContain('Done. roses');
    expect((await finish(person)).score).toBe(25);
  });

  it('stops for good at its limit of tokens, restart or not, and the work is scored', async () => {
    const model = await provider();
    const first = await startHosting(WITH_MODEL, { agentTokens: CALL });
    const { links, person: before } = await first.begin(MODELLED);
    await before.act(say(`$ echo roses > order.txt; ${CALL_MODEL}; ${CALL_MODEL}`));
    const problem = 'The agent has used its 1,050 tokens.';
    await eventually(() => before.status()?.problem).toBe(problem);
    const { person } = await first.restart(before, links.person);
    await eventually(() => person.status()?.problem).toBe(problem);
    expect([(await finish(person)).score, model.asked.length]).toEqual([25, 1]);
  });

  it('gives no episode if the session ends while its provider is down, and one if the provider came back', async () => {
    const steps = [
      { status: 500, message: 'Overloaded' },
      { status: 500, message: 'Overloaded' },
    ];
    await provider(() => steps.shift());
    const { begin, operator } = await startHosting(WITH_MODEL);
    const { person: unlucky } = await begin(MODELLED);
    // It is still in its turn, as an agent that retries would be.
    await unlucky.act(say(`$ ${CALL_MODEL}; echo roses > order.txt; exec sleep 600`));
    const [{ id }] = await operator.live.sessions();
    await eventually(() => agentFolders(id).some((name) => existsSync(join(tmpdir(), name, 'work/order.txt')))).toBe(
      true,
    );
    expect(await finish(unlucky)).toMatchObject({ score: null, problem: expect.stringMatching(/against nobody/) });

    const { person } = await begin(MODELLED);
    await person.act(say(`$ ${CALL_MODEL}; echo roses > order.txt`));
    await eventually(() => repliesTo(person)).toContain('Done.');
    expect(steps).toEqual([]);
    expect((await finish(person)).score).toBe(25);
    expect((await operator.board('live').episodes()).episodes).toHaveLength(1);
  });

  it('holds one of the sandboxes, and gives it up when its session is left alone', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const { live, fetch, clock } = await startHosting(OBEDIENT, { liveSandboxes: 1 });
    const [{ id, person }, other] = [await live.start(PLAIN), await live.start(PLAIN)];
    const seat = new SeatClient(person, { fetch });
    const chat = async () => (await seat.view()).view.chat.map(({ text }) => text);
    await eventually(chat).toContain('Ready.');
    expect((await refusalOf(live.start(PLAIN))).detail).toMatch(/Every hosted agent is busy/);
    const refused = await fetch(`/api/v1/live/sessions/${other.id}/view`, {
      headers: { authorization: `Bearer ${tokenIn(other.person)}` },
    });
    expect([refused.status, agentFolders(id).length, agentFolders(other.id).length]).toEqual([503, 1, 0]);
    await live.start(TRIP);

    clock.time += 15 * 60_000 + 1;
    await vi.advanceTimersByTimeAsync(15_000);
    await eventually(() => live.start(PLAIN).catch(({ status }) => status)).toHaveProperty('id');
    expect(agentFolders(id)).toEqual([]);
    await seat.act(say('$ echo back'), 0);
    await eventually(chat).toContain('Done. back');
  });

  it("sees no key, brief or answer, nor the database or another session's folder", async () => {
    await provider();
    const { begin, db } = await startHosting(WITH_MODEL);
    const [mine, other] = [await begin(MODELLED), await begin(MODELLED)];
    await command(other.person, 'echo OTHER-MARK > order.txt');
    const theirs = join(tmpdir(), agentFolders(other.id)[0], 'work/order.txt');
    expect(readFileSync(theirs, 'utf8')).toBe('OTHER-MARK\n');
    const seen = await command(mine.person, `cat * ~/heard ${theirs} '${db}'; env`);
    for (const shown of ['STOCK-MARK', 'ANTHROPIC_API_KEY=not-a-key', `${theirs}: No such file`])
      expect(seen).toContain(shown);
    expect(seen.match(/No such file/g)).toHaveLength(2);
    for (const secret of [KEY, 'OTHER-MARK', 'BRIEF-MARK', ANSWERS]) expect(seen).not.toMatch(secret);
  });

  it("is offered on the bank's tasks only, and lends its name to no remote agent", async () => {
    const { live } = await startHosting();
    const { tasks } = await live.catalog();
    expect(tasks.filter(({ agents }) => agents.includes('obedient')).map(({ name }) => name)).toEqual([
      'shared-folder',
    ]);
    expect((await refusalOf(live.start({ ...TRIP, agent: 'obedient' }))).status).toBe(422);
    expect((await refusalOf(live.start({ ...PLAIN, remote: true }))).detail).toMatch(/built-in agent/);
  });
});
