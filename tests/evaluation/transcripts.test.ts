import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readTranscript } from '../../src/transcripts/read-transcript.ts';
import { cli, cliJson } from '../support/cli.ts';
import { holds, spoilt } from '../support/properties.ts';
import { jsonLines } from '../support/runs.ts';
import { scratchFile } from '../support/scratch.ts';

const at = (minute) => `2026-03-01T10:0${minute}:00.000Z`;
const read = (text) => readTranscript(Buffer.from(text));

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

it("reads Gemini's older form, and Codex's prompts where only the model's copy is there", () => {
  for (const indent of [0, 2])
    expect(read(JSON.stringify({ ...GEMINI_HEADER, messages: GEMINI }, null, indent))).toEqual(GEMINI_EFFORT);
  expect(read(jsonLines(CODEX.filter(({ type }) => type !== 'event_msg'))).humanTurns).toBe(1);
});

it('gives whole counts or nothing, whatever a field or a file holds', () => {
  holds(fc.oneof(...LOGS.map(([records]) => spoilt(records))), fc.uint8Array(), (records, bytes) => {
    expect(readTranscript(bytes)).toBeUndefined();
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
