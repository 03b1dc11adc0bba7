import { describe, expect, it } from 'vitest';
import { agentsPath, standIn } from '../../support/agents.ts';
import { serveForTest } from '../../support/cli.ts';
import { BY_CHECK, importFolder } from '../../support/flowers.ts';
import { agentFolders, command, finish, OBEDIENT, repliesTo } from '../../support/hosted.ts';
import { eventually, run, say, sit } from '../../support/live.ts';
import { agentsFolder, hasSandbox } from '../../support/prerequisites.ts';
import { scratchPath } from '../../support/scratch.ts';

describe.runIf(agentsFolder)('a real agent on a scripted model, hosted beside a person', () => {
  it.each([
    { agent: 'claude-code', version: '2.1.358', model: /^claude-/ },
    { agent: 'codex', version: '0.177.3', model: /^gpt-/ },
    { agent: 'gemini-cli', version: '0.72.0', model: /^gemini-/ },
  ])("$agent works from the person's file, and its episode is exact", async ({ agent, version, model }) => {
    const steps = [
      { run: 'echo roses > order.txt' },
      { say: 'Roses.' },
      { run: 'cat wish.txt >> order.txt' },
      { say: 'Added.' },
    ];
    const provider = await standIn(() => steps.shift());
    const { client } = await serveForTest(scratchPath('live.db'), {
      args: ['--hosted-agent', agent],
      env: { ...provider.env, PATH: agentsPath() },
    });
    await importFolder(client, BY_CHECK);
    const person = sit((await client.live.start({ task: 'flowers', agent })).person);
    await eventually(() => repliesTo(person)).toEqual(['Roses.']);
    await person.act(run('WRITE_FILE', { path: 'wish.txt', text: 'lupins' }));
    await person.act(say('Add my wish.'));
    await eventually(() => repliesTo(person)).toEqual(['Roses.', 'Added.']);
    await finish(person);

    expect((await client.board('live').episodes()).episodes).toMatchObject([
      {
        agent,
        effort: { utility: [25, 50], tokens: provider.billed.input + provider.billed.output },
        posted: { metadata: { agentVersion: version, model: expect.stringMatching(model) } },
      },
    ]);
  });
});

describe.runIf(hasSandbox())('a server that is killed beside a hosted agent', () => {
  it('loses no saved file, and leaves none on disk once the session is resumed or erased', async () => {
    const args = ['--hosted-acp', `obedient=${OBEDIENT.command}`];
    const first = await serveForTest(scratchPath('live.db'), { args });
    await importFolder(first.client, BY_CHECK);
    const start = () => first.client.live.start({ task: 'flowers', agent: 'obedient' });
    const [resumed, erased] = [await start(), await start()];
    for (const { person: link } of [resumed, erased]) {
      const person = sit(link);
      await command(person, 'echo roses > order.txt');
      person.leave();
    }
    await first.stop('SIGKILL');
    const left = agentFolders(resumed.id);
    expect([left.length, agentFolders(erased.id).length]).toEqual([1, 1]);

    const { url, client } = await serveForTest(first.db, { args });
    await client.live.erase(erased.id);
    expect(agentFolders(erased.id)).toEqual([]);
    expect(await command(sit(resumed.person.replace(first.url, url)), 'cat order.txt')).toBe('Done. roses');
    expect(agentFolders(resumed.id)).not.toContain(left[0]);
  });
});
