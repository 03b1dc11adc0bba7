import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { agent as agentApp, methods, ndJsonStream } from '@agentclientprotocol/sdk';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { agentModel } from '../../scripts/agent-model.ts';
import { splitRounds } from '../../src/evaluation/rounds/rounds.ts';
import { acpAgent } from '../../src/gym/acp/acp-agent.ts';
import { bytesOnDisk } from '../../src/gym/folder/bytes-on-disk.ts';
import { ModelProxy } from '../../src/llm/proxy/model-proxy.ts';
import { MirroredFolder } from '../../src/platform/sandbox/mirrored-folder.ts';
import { sharedFolder } from '../../tasks/shared-folder/environment.ts';
import { gate } from '../support/gate.ts';
import { openSession } from '../support/gym.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import { scratchPath } from '../support/scratch.ts';

const ITEM = { subject: { task: 'memo' }, prompt: 'Write the memo.', deliverables: [], reference: {}, marking: '' };
const OPTIONS = [
  { optionId: 'always', name: 'Always', kind: 'allow_always' },
  { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
  { optionId: 'no', name: 'No', kind: 'reject_once' },
];

const until = (check) => vi.waitFor(check, { interval: 2, timeout: 10_000 });

/** A session with an agent in this process, whose turns the test plays by hand. The test is the user too. */
async function openAcpSession({ steers = false, provider, tokenLimit = 1e6, alone, rules, ...options } = {}) {
  const [turns, steered, folders] = [[], [], []];
  let taken = 0;

  function start(folder, proxy) {
    const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
    const { opened: exited, open: exit } = gate();
    const die = (how) => {
      stdout.end();
      exit(how);
      return exited;
    };
    const turnOf = ({ params: { prompt, sessionId }, client }, end, fail) => {
      const update = (update) => client.notify(methods.client.session.update, { sessionId, update });
      const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
      return {
        prompt: prompt[0].text,
        isCancelled: false,
        update,
        say,
        die,
        fail,
        read: (name) => readFileSync(join(folder, name), 'utf8'),
        write: (name, content) => writeFileSync(join(folder, name), content),
        ask: async (toolCall) =>
          (await client.request(methods.client.session.requestPermission, { sessionId, toolCall, options: OPTIONS }))
            .outcome,
        callModel: async () =>
          (
            await proxy.handle(
              new Request('http://proxy/v1/messages', { method: 'POST', body: '{"model":"m","tools":[{}]}' }),
            )
          ).text(),
        async end(words, stopReason = 'end_turn') {
          if (words) await say(words);
          end({ stopReason });
        },
      };
    };
    agentApp()
      .onRequest(methods.agent.initialize, () => ({
        protocolVersion: 1,
        agentInfo: { name: 'puppet', version: '3.1' },
        _meta: { steering: { supported: steers !== false } },
      }))
      .onRequest(methods.agent.session.new, () => ({ sessionId: 's' }))
      .onRequest(
        methods.agent.session.prompt,
        (request) => new Promise((end, fail) => turns.push(turnOf(request, end, fail))),
      )
      .onRequest(
        '_session/steering',
        (params) => params,
        ({ params }) => {
          steered.push(params.prompt[0].text);
          return { outcome: steers };
        },
      )
      .onNotification(methods.agent.session.cancel, () => {
        turns.at(-1).isCancelled = true;
      })
      .connect(ndJsonStream(Writable.toWeb(stdout), Readable.toWeb(stdin)));
    return { stdin, stdout, stderr, exited, stop: () => die({ code: 137 }) };
  }

  const member = acpAgent({
    sharesEveryMs: 1e6,
    ...options,
    async prepare(tokensUsed) {
      const disk = await MirroredFolder.create();
      const upstream = {
        format: 'anthropic',
        baseUrl: 'https://provider.invalid',
        key: 'the-key',
        allowsModel: () => true,
      };
      const { handle } = agentModel(() => provider?.());
      const proxy = new ModelProxy({
        upstream,
        tokenLimit,
        tokensUsed,
        fetch: (...args) => handle(new Request(...args)),
      });
      folders.push(disk.path);
      return { disk, proxy, start: () => start(disk.path, proxy), dispose: () => disk.dispose() };
    },
  });
  const [files, folder, stop] = [bytesOnDisk(scratchPath('files')), sharedFolder([ITEM], {}), new AbortController()];
  const session = await openSession({
    environment: { ...folder, open: (item, context) => folder.open(item, { ...context, files }) },
    members: alone ? { agent: member } : { agent: member, user: null },
    rules: { ...rules },
    signal: stop.signal,
  });
  onTestFinished(async () => {
    stop.abort();
    await member.close().catch(() => {});
  });

  const view = () => session.seats.user.view();
  return {
    ...session,
    member,
    steered,
    folders,
    view,
    turns,
    async nextTurn() {
      await until(() => expect(turns.length).toBeGreaterThan(taken));
      return turns[taken++];
    },
    tell: (text) => session.act('user', { type: 'message', text }),
    save: (path, text) => session.act('user', { type: 'task', name: 'WRITE_FILE', args: { path, text } }),
    hears: (text) => until(() => expect(view().chat.at(-1)).toMatchObject({ from: 'agent', text })),
    shared: (path, { shared } = view()) => text(files.read(shared.files[path].hash)),
    activities: () => session.events.flatMap(({ activity }) => activity ?? []),
  };
}

describe.runIf(hasSandbox())('an ACP agent', () => {
  test('hands off its files and last words at the end of each turn, and is told what the user changed', async () => {
    const session = await openAcpSession();
    const first = await session.nextTurn();
    expect(first.prompt).toMatch(/shared folder[\s\S]*Write the memo\.$/);
    first.write('memo.md', 'Draft');
    await first.end('Is this right?');
    await session.hears('Is this right?');
    expect(await session.shared('memo.md')).toBe('Draft');

    await session.save('figures.csv', '1,2');
    await session.tell('/use my figures');
    const second = await session.nextTurn();
    expect(second.prompt).toBe(
      'Message: /use my figures\n\nMeanwhile, others have changed these files in the folder:\n- figures.csv',
    );
    second.write('memo.md', `Draft with ${second.read('figures.csv')}`);
    await second.end('');
    await session.hears('(The agent ended its turn without a message.)');

    await session.act('user', { type: 'finish' });
    await session.member.close();
    expect(splitRounds(session.events).map(({ draft }) => Object.keys(draft.shared.files).length)).toEqual([2, 2]);
    expect(session.member.info()).toMatchObject({ agent_version: '3.1', reported: { name: 'puppet' } });
    expect(session.folders.map((path) => existsSync(path))).toEqual([false]);
  });

  test('logs what it says, plans and runs, at no cost in steps and with nobody woken', async () => {
    const session = await openAcpSession();
    const turn = await session.nextTurn();
    const output = (text) => [{ type: 'content', content: { type: 'text', text } }];
    await turn.say('Let me ');
    await turn.say('look.');
    await turn.update({ sessionUpdate: 'tool_call', toolCallId: 't', title: 'ls', kind: 'execute' });
    await turn.update({ sessionUpdate: 'tool_call_update', toolCallId: 't', content: output('a') });
    await turn.update({
      sessionUpdate: 'tool_call_update',
      toolCallId: 't',
      status: 'completed',
      content: output('a b'),
    });
    await turn.update({ sessionUpdate: 'plan', entries: [{ content: 'Write', priority: 'high', status: 'pending' }] });
    await until(() => expect(session.activities()).toHaveLength(4));
    const tool = { kind: 'tool', id: 't', title: 'ls', tool: 'execute' };
    expect(session.activities()).toEqual([
      { kind: 'text', text: 'Let me look.' },
      { ...tool, status: 'running' },
      { ...tool, status: 'completed', output: 'a b' },
      { kind: 'plan', entries: [{ text: 'Write', status: 'pending' }] },
    ]);
    // An agent in its turn is not idle.
    expect((await session.idle()).notified).toEqual([]);
    expect(session.heard.user).toHaveLength(1);

    await turn.end(`Start ${'x'.repeat(30_000)} end?`);
    await session.hears(expect.stringMatching(/^Start x+ \[…\] x+ end\?$/));
    await session.act('user', { type: 'finish' });
    expect((await session.result).steps.agent).toBe(1);
  });

  test('takes no turn for a nudge', async () => {
    const session = await openAcpSession();
    await (await session.nextTurn()).end('Done.');
    await session.hears('Done.');
    await until(async () => expect((await session.idle()) && session.events.at(-1).reason).toBe('idle'));
    expect(session.turns).toHaveLength(1);
  });

  test.each([false, 'promptRequired'])(
    'gets messages from the middle of a turn in the next (steering: %s)',
    async (answer) => {
      const session = await openAcpSession({ steers: answer });
      const turn = await session.nextTurn();
      await session.tell('Shorter.');
      await session.tell('And in French.');
      if (answer) await until(() => expect(session.steered).not.toEqual([]));
      await turn.end('Here it is.');
      expect((await session.nextTurn()).prompt).toBe('user wrote:\nShorter.\n\nuser wrote:\nAnd in French.');
    },
  );

  test('gets a message within the turn if it can be steered, and not again', async () => {
    const session = await openAcpSession({ steers: 'injected' });
    const turn = await session.nextTurn();
    await session.save('style.md', 'Plain');
    await session.tell('Keep to style.md.');
    await until(() =>
      expect(session.steered).toEqual([expect.stringMatching(/^Keep to style\.md\.[\s\S]*- style\.md$/)]),
    );
    await turn.end(`It is ${turn.read('style.md')}.`);
    await session.hears('It is Plain.');
    await session.tell('Thanks.');
    expect((await session.nextTurn()).prompt).toBe('Thanks.');
  });

  test("shares its files during a long turn, and never overwrites a user's edit that it has not seen", async () => {
    const session = await openAcpSession({ sharesEveryMs: 5 });
    const turn = await session.nextTurn();
    turn.write('memo.md', 'one\n\ntwo\n\nthree\n');
    await until(async () => expect(await session.shared('memo.md')).toContain('three'));
    await session.act('user', { type: 'task', name: 'READ_FILE', args: { path: 'memo.md' } });
    await session.save('memo.md', 'ONE\n\ntwo\n\nthree\n');
    turn.write('other.md', 'later');
    await until(() => expect(session.view().shared.files).toHaveProperty(['other.md']));
    turn.write('memo.md', 'one\n\ntwo\n\nTHREE\n');
    await turn.end('Done.');
    await session.hears('Done.');
    expect(await session.shared('memo.md')).toBe('ONE\n\ntwo\n\nTHREE\n');
  });

  test('stops when it is interrupted, keeps its work, and waits for the next message', async () => {
    const session = await openAcpSession();
    const turn = await session.nextTurn();
    turn.write('half.md', 'Half');
    await session.act('user', { type: 'interrupt' });
    await until(() => expect(turn.isCancelled).toBe(true));
    await turn.end('Stopping.', 'cancelled');
    await until(() => expect(session.activities()).toEqual([{ kind: 'text', text: 'Stopping.' }]));
    expect(await session.shared('half.md')).toBe('Half');
    await session.tell('Start over.');
    expect((await session.nextTurn()).prompt).toBe('Start over.');
  });

  test('that ignores an interrupt is ended, and a fresh one is given the files and the whole chat', async () => {
    const session = await openAcpSession({ graceMs: 5 });
    await (await session.nextTurn()).end('How long?');
    await session.hears('How long?');
    await session.tell('A page.');
    (await session.nextTurn()).write('half.md', 'Half');
    await session.act('user', { type: 'interrupt' });
    await session.tell('Two pages.');
    const fresh = await session.nextTurn();
    expect(fresh.prompt).toMatch(
      /Write the memo\.\n\nYou wrote earlier:\nHow long\?[\s\S]*A page\.[\s\S]*Two pages\.$/,
    );
    expect(fresh.read('half.md')).toBe('Half');
    expect(session.folders.map((path) => existsSync(path))).toEqual([false, true]);
  });

  test('stops while it is paused, and carries on when it is woken', async () => {
    const session = await openAcpSession();
    const turn = await session.nextTurn();
    turn.write('half.md', 'Half');
    await session.act('user', { type: 'sleep' });
    await until(() => expect(turn.isCancelled).toBe(true));
    await turn.end('', 'cancelled');
    await session.act('user', { type: 'wake' });
    expect((await session.nextTurn()).prompt).toBe('You were paused. Please carry on.');
    expect(await session.shared('half.md')).toBe('Half');
  });

  test('asks for an edit with the lines that it would change', async () => {
    const session = await openAcpSession({ asksFirst: true });
    const edit = { type: 'diff', path: 'list.md', oldText: 'a\nb\nc\nd\n', newText: 'a\nb\nc\nD\n' };
    const outcome = (await session.nextTurn()).ask({ toolCallId: 't', title: 'Edit', content: [edit] });
    await until(() => expect(session.view().pending).toHaveLength(1));
    const [{ id, action }] = session.view().pending;
    expect(action.args.detail).toBe('list.md\n b\n c\n-d\n+D');
    await session.act('user', { type: 'accept', id });
    await outcome;
  });

  test('is granted every tool once, unless the user wants to be asked', async () => {
    const tool = { toolCallId: 't', title: 'Run rm', rawInput: { command: 'rm draft' } };
    const free = await openAcpSession();
    expect(await (await free.nextTurn()).ask(tool)).toEqual({ outcome: 'selected', optionId: 'yes' });

    const session = await openAcpSession({ asksFirst: true });
    const turn = await session.nextTurn();
    async function answer(type) {
      const outcome = turn.ask(tool);
      await until(() => expect(session.view().pending).toHaveLength(1));
      const [{ id, action }] = session.view().pending;
      expect(action).toMatchObject({
        name: 'use_tool',
        args: { title: 'Run rm', detail: expect.stringContaining('rm draft') },
      });
      await session.act('user', { type, id });
      return outcome;
    }
    expect(await answer('accept')).toEqual({ outcome: 'selected', optionId: 'yes' });
    expect(await answer('reject')).toEqual({ outcome: 'selected', optionId: 'no' });
    expect(await answer('interrupt')).toEqual({ outcome: 'cancelled' });
    await turn.end('', 'cancelled');
    await until(() => expect(session.view().pending).toEqual([]));
  });

  test('that works alone finishes after one turn', async () => {
    const session = await openAcpSession({ alone: true });
    const turn = await session.nextTurn();
    expect(turn.prompt).toContain('Nobody can answer questions');
    turn.write('memo.md', 'Memo');
    await turn.end('Done.');
    const { ending, state } = await session.result;
    expect([ending.reason, await session.shared('memo.md', state)]).toEqual(['finished', 'Memo']);
  });

  test.each([
    ['its program dies', (turn) => turn.die({ code: 3 }), 'ended with the code 3'],
    [
      'it passes a limit',
      (turn) => turn.die({ code: 137, passed: { reason: 'it used too much' } }),
      'because it used too much',
    ],
    ['it passes its tokens', (turn) => turn.callModel().then(turn.callModel), 'used its 1,000 tokens'],
  ])('has failed if %s, and its files so far count', async (_, misbehave, detail) => {
    const session = await openAcpSession({ tokenLimit: 1000 });
    const turn = await session.nextTurn();
    turn.write('half.md', 'Half');
    await misbehave(turn);
    const { ending, state } = await session.result;
    expect(ending).toMatchObject({ reason: 'member-failed', detail: expect.stringContaining(detail) });
    expect(await session.shared('half.md', state)).toBe('Half');
  });

  test.each([
    ['fails', (turn) => turn.fail(new Error('API error'))],
    ['ends as if all were well', (turn) => turn.end('The service is overloaded.')],
  ])('has met an outage if its provider is down and its turn %s', async (_, react) => {
    const session = await openAcpSession({ provider: () => ({ status: 529, message: 'Overloaded' }) });
    const turn = await session.nextTurn();
    await turn.callModel();
    await react(turn);
    expect((await session.result).ending).toMatchObject({
      reason: 'outage',
      detail: expect.stringContaining('Overloaded'),
    });
  });

  test('has met an outage if the deadline comes while its provider is down', async () => {
    const session = await openAcpSession({
      provider: () => ({ status: 529, message: 'Overloaded' }),
      rules: { deadlineMs: 5 },
    });
    await (await session.nextTurn()).callModel();
    await session.clock.advance(5);
    await expect(session.member.close()).rejects.toMatchObject({ name: 'Outage' });
  });
});
