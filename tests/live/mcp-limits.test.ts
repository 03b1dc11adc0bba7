import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import fc from 'fast-check';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { mcpServerFor } from '../../src/live/mcp-server.ts';
import { cli } from '../support/cli.ts';
import { notes, openSession, readJson } from '../support/gym.ts';
import { edit, say } from '../support/live.ts';
import { connectMcp, toolCaller } from '../support/mcp.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';

/** Claude Code's limit is the lowest: 25,000 tokens, and a token is at least a byte. */
const LONGEST_REPLY = 25_000;
/** Codex's. */
const LONGEST_CALL_MS = 30_000;

async function seated({ describeEnding = async () => 'Scored.', ...options } = {}) {
  const session = await openSession({
    members: { agent: { play: (seat) => new Promise(() => (options.seat = seat)) }, user: null },
    ...options,
  });
  const [client, [near, far]] = [new Client({ name: 'test', version: '1' }), InMemoryTransport.createLinkedPair()];
  await mcpServerFor(options.seat, describeEnding).connect(far);
  await client.connect(near);
  onTestFinished(() => client.close());
  const call = toolCaller(client);
  await call('read_workspace');
  return { ...session, client, call };
}

async function pagesFrom(page, call) {
  const turn = Number(/Call read_more with turn=(\d+)/.exec(page)?.[1]);
  return [page, ...(turn ? await pagesFrom(await call('read_more', { turn }), call) : [])];
}

async function inTime(calling) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    const reply = calling();
    await vi.advanceTimersByTimeAsync(LONGEST_CALL_MS - 1000);
    return await Promise.race([reply, 'No reply']);
  } finally {
    vi.useRealTimers();
  }
}

describe('a long MCP reply', () => {
  it('comes whole, in pages that no client cuts', async () => {
    const run = fc.tuple(fc.constantFrom('a', 'é', '😀', '"', '\u0001', 'row\n'), fc.integer({ min: 1, max: 7000 }));
    const property = fc.asyncProperty(fc.array(run, { minLength: 1, maxLength: 4 }), async (runs) => {
      const word = runs.map(([unit, times]) => unit.repeat(times)).join('');
      const { call } = await seated();
      const pages = await pagesFrom(await call('look', { word }), call);
      for (const page of pages) expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(LONGEST_REPLY);
      expect(pages.every((page) => page.isWellFormed())).toBe(true);
      const joined = pages.join('').replaceAll(/\nThere is more\. .*?\.\[window, continued\]\n/g, '');
      expect(joined).toBe(`<window>\n${word}\n</window>`);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('holds up neither the chat nor the next result', async () => {
    const { call, act } = await seated();
    await call('look', { word: 'old\n'.repeat(20_000) });
    await act('user', say('Stop'));
    expect(await call('read_more')).toMatch(/^user says: Stop\n\[window, continued\]\nold/);
    expect(await call('look', { word: 'new' })).toBe('<window>\nnew\n</window>');
  });

  it("lets no edit overwrite the user's text before it has all been sent", async () => {
    const { call, act, seats } = await seated();
    const long = `${'line\n'.repeat(20_000)}Keep this.`;
    await act('user', edit(long));
    await call('wait_for_notification');
    const refusal = await call('editor_update', { text: 'Mine' });
    expect([refusal, seats.user.view().shared.draft]).toEqual([expect.stringMatching(/^draft has changed/), long]);
    expect((await pagesFrom(refusal, call)).at(-1)).toMatch(/Keep this/);
    expect(await call('editor_update', { text: 'Mine' })).toBe('Done.');
  });
});

describe('a slow MCP call', () => {
  function slowAction() {
    const slow = { description: 'Take long.', parameters: {} };
    const ran = new Promise((resolve) => (slow.finish = () => resolve({ append: { list: ['late'] } })));
    return { finish: slow.finish, sharedActions: { SLOW: { ...slow, run: () => ran } } };
  }

  it('ends a wait in time, and never asks for the same call twice', async () => {
    const { call } = await seated();
    const replies = [];
    for (const input of [{}, { seconds: 3600 }, {}])
      replies.push(await inTime(() => call('wait_for_notification', input)));
    expect(replies).toEqual([1, 2, 3].map((turn) => `Nothing yet. Call wait_for_notification with turn=${turn}.`));
  });

  it('leaves an action running, and gives its result to a wait', async () => {
    const { finish, sharedActions } = slowAction();
    const { call } = await seated({ sharedActions });
    expect(await inTime(() => call('slow'))).toMatch(/^That is still running/);
    const waiting = call('wait_for_notification');
    finish();
    expect(await waiting).toMatch(/<list>\nlate/);
  });

  it('keeps what a cancelled call would have told', async () => {
    const { finish, sharedActions } = slowAction();
    const { client, call, act } = await seated({ sharedActions });
    const cancel = new AbortController();
    const cancelled = client.callTool({ name: 'slow', arguments: {} }, undefined, { signal: cancel.signal });
    await act('user', say('Hello'));
    cancel.abort();
    await expect(cancelled).rejects.toThrow();
    finish();
    await act('user', say('Again'));
    expect(await call('wait_for_notification')).toMatch(/Hello.*Again.*late/s);
  });

  it('says that the session is over only once it is scored', async () => {
    let give = (_verdict) => {};
    const score = new Promise((resolve) => (give = resolve));
    const { call } = await seated({ describeEnding: () => score });
    expect(await inTime(() => call('finish'))).toMatch(/^The work is being scored\. Call wait/);
    give('Scored.');
    expect(await call('wait_for_notification')).toBe('The session is over. Scored.');
  });
});

describe("a user's own environment over MCP", () => {
  it('keeps the shape of nested state, and renames an action whose name a tool has', async () => {
    const basket = { items: [{ tags: ['a', 'b'] }], totals: { cost: 3 }, paid: false };
    const environment = { ...notes, open: () => ({ ...notes.open(), shared: { draft: '', basket: {} } }) };
    const SEND_MESSAGE = { description: 'Order.', parameters: {}, run: () => ({ set: { basket } }) };
    const { call } = await seated({ environment, sharedActions: { SEND_MESSAGE } });
    expect(JSON.parse((await call('task_send_message')).replaceAll(/<\/?basket>/g, ''))).toEqual(basket);
  });

  it('is scored at the next start if its scorer failed', async () => {
    const [mark, out] = [scratchFile('mark', 'down'), scratchPath('run')];
    const module = scratchFile(
      'own.mjs',
      `import { readFileSync } from 'node:fs';
      export default {
        name: 'own', version: 1, cases: [{}], editor: 'text', baselines: { user: () => ({ async play() {} }) },
        open: () => ({ description: 'Write.', query: 'Write.', shared: { text: '' } }),
        score: () => ({ status: 'scored', performance: JSON.parse(readFileSync(${JSON.stringify(mark)}, 'utf8')) }),
      };`,
    );
    const { call } = await connectMcp([module, '--out', out]);
    await call('editor_update', { text: 'Mine' });
    expect(await call('finish')).toMatch(/Case 0 is unscored/);
    writeFileSync(mark, '0.5');
    expect((await cli(['mcp', module, '--out', out])).stderr).toMatch(/Case 0 scored 0\.500/);
    expect(readJson(join(out, 'results/env_own_0/session.json')).score.performance).toBe(0.5);
  });
});

describe('the MCP lines of the manual', () => {
  const manual = readFileSync('docs/reference/live-agents.md', 'utf8');
  const block = (language) => new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 's').exec(manual)[1];
  const codex = parseToml(block('toml')).mcp_servers.collabskill;
  const gemini = JSON.parse(block('json')).mcpServers.collabskill;
  const [command, ...args] = /^claude mcp add collabskill -- (.*)/m.exec(manual)[1].split(' ');

  it('allow the tools, as each client needs when nobody is there to ask', () => {
    expect(codex).toMatchObject({ required: true, default_tools_approval_mode: 'approve' });
    expect(gemini.trust).toBe(true);
    expect(manual).toMatch(/GEMINI_CLI_TRUST_WORKSPACE=true gemini -p/);
    expect(manual).toMatch(/^claude -p .* --allowedTools mcp__collabskill$/m);
  });

  it.each(Object.entries({ codex, gemini, claude: { command, args } }))('start a session for %s', async (_, line) => {
    expect([line.command, line.args[0]]).toEqual(['collabskill', 'mcp']);
    const { call } = await connectMcp(line.args.slice(1), { cwd: dirname(scratchPath('runs')) });
    expect(await call('read_workspace')).toMatch(/Write a travel plan/);
  });
});
