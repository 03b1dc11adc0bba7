import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { takeSeat } from '../../../src/client/index.ts';
import { cliJson, serve, serveForTest } from '../../support/cli.ts';
import { JUDGE_ARGS } from '../../support/judges.ts';
import { eventually, FINISH, say, sit } from '../../support/live.ts';
import { scratchPath } from '../../support/scratch.ts';
import { handIn, startStudy } from '../../support/study.ts';

describe('a server that is killed during a live session', () => {
  it('gives both seats their session back', async () => {
    const first = await serveForTest(scratchPath('live.db'));
    const links = await cliJson(
      ['live', 'start', 'travel-planning', '--remote', '--agent', 'scribe', '--url', first.url],
      {
        env: { COLLABSKILL_KEY: first.key },
      },
    );
    const person = sit(links.person);
    const agent = spawn(process.execPath, ['examples/remote-agent.mjs', links.agent]);
    const exit = once(agent, 'exit');
    onTestFinished(() => agent.kill());
    await eventually(person.chat).toHaveLength(2);
    await first.stop('SIGKILL');

    await expect(takeSeat(links.agent)).rejects.toThrow('cannot be reached');
    const sending = person.client.act(say('Sent while it was down'), 0);
    await serveForTest(first.db, { key: first.key, args: ['--port', new URL(first.url).port] });
    expect(await sending).toEqual({ ok: true });
    await eventually(async () => (await person.view()).shared.travel_plan_editor).toMatch(
      /^- Help me.*\n- Sent while it was down\n$/,
    );
    await person.act(FINISH);
    expect(await exit).toEqual([0, null]);
    await person.following;
    expect(person.events().map(({ index }) => index)).toEqual([...person.events().keys()]);
  });
});

describe('a server that is killed while it grades', () => {
  it('loses no verdict, and its submission becomes one episode when the lease has run out', async () => {
    let slow = 'stall';
    const {
      db,
      join: enrol,
      study,
      judges,
      runQueue,
      episodes,
      clock,
    } = await startStudy({ mark: ({ wire }) => (wire === 'openai' ? 0.9 : slow) });
    clock.time = Date.now();
    await handIn(await enrol('Ada'));
    const server = await serve(db, { args: [...JUDGE_ARGS, '--no-demo'], env: judges.env });
    onTestFinished(() => server.stop('SIGKILL'));
    await expect.poll(async () => (await study.submissions())[0].judgeScores).toEqual([90]);
    await server.stop('SIGKILL');

    slow = 0.8;
    await runQueue();
    expect(await episodes()).toEqual([]);
    clock.time = Date.now();
    await runQueue(2);
    expect(await episodes()).toMatchObject([{ score: 85 }]);
    expect(judges.asked.filter(({ wire }) => wire === 'openai')).toHaveLength(1);
  });
});
