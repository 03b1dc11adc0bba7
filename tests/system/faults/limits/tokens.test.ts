import { afterAll, expect, it } from 'vitest';
import { startModelServer } from '../../../../scripts/model-server.ts';
import { cli } from '../../../support/cli.ts';
import { eventually, FINISH, say, sit, TRIP } from '../../../support/live.ts';
import { scratchPath } from '../../../support/scratch.ts';
import { scriptedTeam } from '../../../support/scripted-team.ts';
import { cappedService, env } from './capped.ts';

const models = await startModelServer((asked) => ({ ...scriptedTeam(asked), tokens: 1_000_000 }));
afterAll(models.close);
const service = cappedService(['--live-model', 'compatible/m', '--live-base-url', `${models.url}/v1`]);

it("stops a live agent after a session's tokens, and lets the person carry on", async () => {
  const before = models.asked.length;
  const person = sit((await service.operator.live.start({ ...TRIP, agent: 'collaborative:compatible/m' })).person);
  await eventually(person.chat).toContain('Any wishes?');
  await person.act(say('Be brief.'));
  await eventually(person.status).toMatchObject({
    agent: 'stopped',
    problem: expect.stringContaining('2,000,000 tokens'),
  });
  expect(await person.act(say('I will do it.'))).toEqual({ ok: true });
  expect(await person.act(FINISH)).toEqual({ ok: true });
  expect(models.asked.length - before).toBe(2);
});

it('stops a simulation at its budget', async () => {
  const before = models.asked.length;
  const team = ['--agent', 'autonomous', '--model', 'openai/m', '--concurrency', '1', '--token-budget', '3000000'];
  const args = ['simulate', 'travel-planning', '--out', scratchPath('run'), ...team];
  const { code, stdout, stderr } = await cli(args, { env: { ...env, ...models.env } });
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('budget of 3000000 tokens is spent')]);
  expect(models.asked.length - before).toBe(3);
});
