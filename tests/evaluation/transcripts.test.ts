import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readEffort } from '../../src/transcripts/read-transcript.ts';
import { cli, cliJson } from '../support/cli.ts';
import { holds, spoilt } from '../support/properties.ts';
import { jsonLines } from '../support/runs.ts';
import { scratchFile } from '../support/scratch.ts';
import { folderOf } from '../support/task-folders.ts';

const at = (minute) => `2026-03-01T10:0${minute}:00.000Z`;
const read = (text) => readEffort(Buffer.from(text));

let serial = 0;
const line = (type, message, more) => ({
  type,
  sessionId: 's',
  uuid: `u${++serial}`,
  timestamp: at(0),
  message,
  ...more,
});
const typed = (content, more) => line('user', { content }, more);
const reply = (id, output_tokens, content, model = 'heron-3') =>
  line('assistant', {
    id,
    model,
    content,
    usage: { input_tokens: 1, cache_creation_input_tokens: 10, cache_read_input_tokens: 100, output_tokens },
  });
const queued = (attachment) =>
  line('attachment', undefined, { attachment: { type: 'queued_command', prompt: 'Also this', ...attachment } });

const first = typed('Do it');
const CLAUDE = [
  { type: 'summary', summary: 'Earlier work' },
  first,
  first,
  reply('m1', 2, [{ type: 'tool_use', id: 't1' }]),
  reply('m1', 40, [{ type: 'tool_use', id: 't2' }]),
  typed([{ type: 'tool_result', content: 'ok' }]),
  typed('Caveat', { isMeta: true }),
  typed('Summary', { isCompactSummary: true }),
  typed('Sub-agent, go', { isSidechain: true }),
  ...[
    '<command-name>/exit',
    '<bash-input>ls',
    '<local-command-stdout>',
    '<task-notification>',
    '[Request interrupted by user]',
  ].map((text) => typed(text)),
  typed('<system-reminder>Mind</system-reminder>'),
  typed([
    { type: 'text', text: '<ide_selection>x</ide_selection>' },
    { type: 'text', text: 'Fix this' },
  ]),
  queued({ commandMode: 'prompt' }),
  queued({ commandMode: 'task-notification' }),
  reply('m2', 500, 'No reply', '<synthetic>'),
  { ...reply('m3', 5, 'Done'), timestamp: at(3) },
];

const event = (type, payload, minute = 0) => ({ timestamp: at(minute), type, payload });
const sent = (text) =>
  event('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
const total = (input_tokens) =>
  event('event_msg', {
    type: 'token_count',
    info: {
      total_token_usage: { input_tokens, cached_input_tokens: 30, output_tokens: 7, reasoning_output_tokens: 2 },
    },
  });
const CODEX = [
  event('session_meta', { id: 's' }),
  sent('<environment_context>'),
  sent('Do it'),
  event('event_msg', { type: 'user_message', message: 'Do it' }),
  event('event_msg', { type: 'item_completed', item: { type: 'UserMessage' } }),
  event('turn_context', { model: 'orca-2' }),
  event('response_item', { type: 'function_call' }),
  event('response_item', { type: 'function_call_output' }),
  event('response_item', { type: 'custom_tool_call' }),
  total(50),
  total(90),
  total(90),
  event('event_msg', { type: 'token_count', info: null }, 2),
];

const answer = (toolCalls) => ({
  id: 'g',
  type: 'gemini',
  timestamp: at(1),
  model: 'marmot',
  toolCalls,
  tokens: { input: 20, cached: 5, output: 3, thoughts: 4 },
});
const GEMINI_HEADER = { sessionId: 's', projectHash: 'p' };
const GEMINI = [
  { id: 'c', type: 'user', timestamp: at(0), content: [{ text: '<session_context>' }] },
  { id: 'u', type: 'user', timestamp: at(0), content: 'Do it' },
  answer([{}]),
  answer([{}, {}]),
  { id: 'r', type: 'user', timestamp: at(1), content: [{ functionResponse: {} }] },
];
const GEMINI_EFFORT = {
  format: 'gemini-cli',
  model: 'marmot',
  humanTurns: 1,
  toolCalls: 2,
  minutes: 1,
  tokens: { input: 20, cached: 5, output: 7 },
};

const LOGS = [
  [
    CLAUDE,
    {
      format: 'claude-code',
      model: 'heron-3',
      humanTurns: 3,
      toolCalls: 2,
      minutes: 3,
      tokens: { input: 222, cached: 200, output: 45 },
    },
  ],
  [
    CODEX,
    {
      format: 'codex',
      model: 'orca-2',
      humanTurns: 1,
      toolCalls: 2,
      minutes: 2,
      tokens: { input: 90, cached: 30, output: 7 },
    },
  ],
  [[GEMINI_HEADER, ...GEMINI, { $set: { lastUpdated: at(5) } }], GEMINI_EFFORT],
];

it.each(LOGS)('counts a log whole, cut off, with unknown records, and as Windows saves it (%#)', (records, effort) => {
  const text = jsonLines(records);
  const variants = [
    text,
    `${text}{"type":"user","mess`,
    `${text}{"type":"new"}\nnull\n[1,2,3]\n`,
    `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  ];
  expect(variants.map(read)).toEqual(variants.map(() => effort));
});

it('warns of a damaged line, unless it is the last', async () => {
  const [head, ...rest] = jsonLines(CODEX).split('\n');
  const damaged = [head, '{"type":"event_msg","payl', ...rest].join('\n');
  expect(read(`${damaged}{"type":"cut o\n\n`)).toEqual({ ...LOGS[1][1], damagedLines: 1 });
  expect(readEffort(Buffer.from(jsonLines(CODEX)), [Buffer.from(damaged)]).damagedLines).toBe(1);
  expect(await cli(['effort', scratchFile('log.jsonl', damaged)])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Damaged lines that were left out: 1.'),
  });
});

it("reads Gemini's older form, and Codex's prompts where only the model's copy is there", () => {
  for (const indent of [0, 2])
    expect(read(JSON.stringify({ ...GEMINI_HEADER, messages: GEMINI }, null, indent))).toEqual(GEMINI_EFFORT);
  expect(read(jsonLines(CODEX.filter(({ type }) => type !== 'event_msg'))).humanTurns).toBe(1);
});

it('gives whole counts or nothing, whatever a field or a file holds', () => {
  holds(fc.oneof(...LOGS.map(([records]) => spoilt(records))), fc.uint8Array(), (records, bytes) => {
    expect(readEffort(bytes)).toBeUndefined();
    const { humanTurns = 0, toolCalls = 0, tokens = {}, minutes = 0 } = read(jsonLines(records)) ?? {};
    expect(
      [humanTurns, toolCalls, ...Object.values(tokens), Math.floor(minutes)].every(
        (count) => Number.isInteger(count) && count >= 0,
      ),
    ).toBe(true);
  });
});

it('prints the effort, and names a file that is no log', async () => {
  expect(await cliJson(['effort', scratchFile('log.jsonl', jsonLines(CODEX))])).toEqual(LOGS[1][1]);
  expect(await cli(['effort', scratchFile('notes.txt', 'Hello')])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('notes.txt is not a log of'),
  });
});

it.each([
  ['codex-counter-restarts', { tokens: { input: 10_000, output: 1000 } }],
  ['claude-advisor', { tokens: { input: 5300, output: 730 } }],
  ['gemini-tool-tokens', { tokens: { input: 1400, output: 70 } }],
  ['claude-teammates', { humanTurns: 1 }],
  ['claude-absorbed-prompt', { humanTurns: 2 }],
  ['codex-subagent', { humanTurns: 0, isSubagent: true }],
])('counts %s, in UTF-8 and UTF-16', (name, effort) => {
  const text = readFileSync(`tests/fixtures/logs/${name}.jsonl`, 'utf8');
  expect(read(text)).toMatchObject(effort);
  expect(readEffort(Buffer.from(`\uFEFF${text}`, 'utf16le'))).toMatchObject(effort);
});

const command = (name, args) => typed(`<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`);
const removed = (content, reason) => ({ type: 'queue-operation', operation: 'remove', content, reason });

it.each([
  ['a slash command with arguments', [command('fix', 'the totals'), typed('Expanded', { isMeta: true })], 1],
  [
    'one that expands to a prompt',
    [typed('<command-message>init</command-message><command-name>/init</command-name>')],
    1,
  ],
  ['one that the model never sees', [command('model', 'heron'), typed('<local-command-stdout>Set')], 0],
  ['one with no arguments', [command('clear', '')], 0],
  ['a prompt in the queue and an attachment', [first, removed('Also this', 'absorbed_mid_turn'), queued()], 2],
  ['a prompt that was taken back', [first, removed('Oops', 'cancelled')], 1],
  ["another agent's, in the queue", [first, removed('<agent-message from="a">Done', 'absorbed_mid_turn')], 1],
])("counts Claude Code's human turns, given %s", (_, records, humanTurns) => {
  expect(read(jsonLines([...records, reply('m', 1, 'Done')])).humanTurns).toBe(humanTurns);
});

it("leaves out what Gemini CLI says in the user's name, and keeps the figures of a rewritten reply", () => {
  const injected = ['System: Potential loop detected. Details: x', 'Please continue.', '<state_snapshot>'];
  const more = injected.map((content) => ({ id: content, type: 'user', content }));
  const rewritten = { $set: { messages: [{ id: 'g', type: 'gemini', content: 'Done' }] } };
  expect(read(jsonLines([GEMINI_HEADER, ...GEMINI, ...more, rewritten]))).toEqual(GEMINI_EFFORT);
});

it('reads a time offset with no colon', () => {
  const records = [first, { ...reply('m', 1, 'Done'), timestamp: '2026-03-01T11:07:00+0100' }];
  expect(read(jsonLines(records)).minutes).toBe(7);
});

const meta = (payload) => event('session_meta', payload);
const said = (minute) => event('event_msg', { type: 'user_message', message: 'Go' }, minute);
const spent = (sum, last, minute) => {
  const info = { total_token_usage: { input_tokens: sum }, last_token_usage: { input_tokens: last } };
  return event('event_msg', { type: 'token_count', info }, minute);
};

it("counts the tools that a Codex script calls, and not its strings'", () => {
  const input = `const [a] = await Promise.all([tools.exec_command({ cmd: "grep 'tools.x(' ." }), tools.view_image({})]);
    // Don't call tools.y()
    await tools.apply_patch(a);`;
  const script = event('response_item', { type: 'custom_tool_call', name: 'exec', input });
  expect(read(jsonLines([meta({ id: 's' }), script])).toolCalls).toBe(3);
});

it('sees that a Codex total started again, though it did not fall', () => {
  expect(read(jsonLines([meta({ id: 's' }), spent(100, 100), spent(100, 100), spent(300, 300)])).tokens.input).toBe(
    400,
  );
});

const uuid = (last) => `019c0000-000${last}-7000-8000-000000000000`;
const turn = (last) => event('event_msg', { type: 'task_started', turn_id: uuid(last) });
const fork = (more) => meta({ id: uuid(5), forked_from_id: 'parent', ...more });
const copied = [said(0), spent(900, 900, 0)];

it.each([
  ['a pause', [fork(), meta({ id: 'parent' }), ...copied, said(1), spent(1000, 100, 2)]],
  ["its turns' ids", [fork(), turn(1), ...copied, turn(6), said(0), spent(1000, 100, 0)]],
  [
    'its header',
    [fork({ subagent_history_start_ordinal: 3 }), ...copied, said(0), spent(1000, 100, 0)].map((line, ordinal) => ({
      ...line,
      ordinal,
    })),
  ],
  ['nothing, since it has no copy', [fork(), said(1), spent(1000, 100, 2)]],
])("tells a Codex fork's own work by %s", (_, records) => {
  expect(read(jsonLines(records))).toMatchObject({ humanTurns: 1, tokens: { input: 100 } });
});

const own = reply('m1', 1889, []);
const sidechain = (...records) => records.map((record) => ({ ...record, isSidechain: true }));
const spawned = (id, parent_thread_id) => meta({ id, source: { subagent: { thread_spawn: { parent_thread_id } } } });

it.each([
  [
    {
      's.jsonl': [first, own],
      's/subagents/agent-a.jsonl': sidechain(typed('Go'), own, reply('m2', 889, [])),
      'agent-b.jsonl': sidechain(reply('m3', 1889, [])),
      'other.jsonl': [{ ...reply('m4', 7, []), sessionId: 'other' }],
    },
    5000,
  ],
  [
    {
      '2026/03/01/main.jsonl': [meta({ id: 'main' }), said(0), spent(100, 100)],
      '2026/03/01/child.jsonl': [spawned('child', 'main'), said(0), spent(20, 20)],
      '2026/03/02/grandchild.jsonl': [spawned('grandchild', 'child'), spent(3, 3)],
      '2026/03/02/other.jsonl': [spawned('other', 'stranger'), spent(7, 7)],
    },
    123,
  ],
  [
    {
      'session-1.jsonl': [GEMINI_HEADER, ...GEMINI],
      's/a.jsonl': [{ ...GEMINI_HEADER, sessionId: 'a', kind: 'subagent' }, ...GEMINI],
    },
    54,
  ],
])("adds in the tokens of a session's sub-agents, and no other's (%#)", async (logs, all) => {
  const folder = folderOf(
    Object.fromEntries(Object.entries(logs).map(([name, records]) => [name, jsonLines(records)])),
  );
  const { humanTurns, tokens } = await cliJson(['effort', `${folder}/${Object.keys(logs)[0]}`]);
  expect([humanTurns, tokens.input + tokens.output]).toEqual([1, all]);
});
