import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { countEffort, readEffort, readTranscript, toAtif } from '../../src/index.ts';
import { openLocalClient } from '../../src/platform/local-client.ts';
import { effortRows } from '../../src/transcripts/index.ts';
import { cli, cliJson } from '../support/cli.ts';
import { holds, spoilt } from '../support/properties.ts';
import { jsonLines, writeFiles } from '../support/runs.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';

const FIXTURES = 'tests/fixtures/logs';
const fixture = (name) => readFileSync(join(FIXTURES, name), 'utf8');
const recordsOf = (name) =>
  fixture(name)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const read = (records, ...subagents) =>
  readTranscript(
    Buffer.from(jsonLines(records)),
    subagents.map((log) => Buffer.from(jsonLines(log))),
  );
const throughAtif = (transcript) => read([toAtif(transcript)]);
const folderOf = (files) => writeFiles(scratchPath('logs'), files);

const START = Date.UTC(2026, 2, 2, 10);
const SAME_SESSION = [
  ['atif-tools.json', 'atif-1', 'otter-test', { name: 'otter', version: '1.0' }],
  ['claude-tools.jsonl', 'claude-1', 'claude-test', { name: 'claude-code', version: '2.1.0' }],
  ['codex-tools.jsonl', 'codex-1', 'gpt-test', { name: 'codex', version: '0.66.0' }],
  ['gemini-tools.jsonl', 'gemini-1', 'gemini-test', { name: 'gemini-cli' }],
];

const OUR_START = {
  type: 'start',
  format: 'collabskill-session',
  version: 1,
  at: START,
  description: 'Plan a trip.',
  query: 'To Brinmoor.',
  team: [
    { name: 'agent', kind: 'agent', label: 'heron' },
    { name: 'user', kind: 'user', label: 'simulated' },
  ],
  actions: [
    { name: 'EDITOR_UPDATE', scope: 'shared' },
    { name: 'SEARCH', scope: 'private' },
  ],
};
const act = (member, action, more) => ({ type: 'act', at: START, member, action, patch: {}, ...more });
const task = (name, args) => ({ type: 'task', name, args });
const tool = (status, output) => ({
  type: 'activity',
  at: START,
  member: 'agent',
  activity: { kind: 'tool', id: 't', title: 'ls', tool: 'execute', status, output },
});
const OUR_LOG = [
  OUR_START,
  act('agent', task('SEARCH', { city: 'Brinmoor' }), { patch: { private: { set: { window: 'An inn' } } } }),
  act('agent', task('EDITOR_UPDATE', { text: 'Day 1' }), { error: 'It has changed.' }),
  tool('running'),
  tool('completed', 'a.txt'),
  act('agent', { type: 'wait' }),
  act('user', task('SEARCH', { city: 'SECRET' }), { patch: { private: { set: { window: 'SECRET' } } } }),
  act('user', { type: 'unreadable', text: 'SECRET' }, { error: 'Unreadable.' }),
  act('user', { type: 'message', text: 'SECRET' }, { error: 'Too long.' }),
  { type: 'nudge', at: START, patch: { chat: { text: 'SECRET', to: 'user' } } },
  act('user', task('EDITOR_UPDATE', { text: 'Day 2' })),
  act('user', { type: 'message', text: 'Thanks.' }),
  { type: 'end', at: START + 60_000, reason: 'finished', detail: 'SECRET' },
];

describe('one shape', () => {
  it.each(SAME_SESSION)('reads the same conversation from %s, and from its ATIF', (name, id, model, agent) => {
    const call = { id: 't1', name: 'shell', arguments: { command: 'cat sales.csv' }, result: '3,4' };
    const tokens = (output) => ({ input: 100, cached: 40, output });
    const steps = [
      { source: 'system', text: 'Context', at: START },
      { source: 'user', text: 'Add up sales.csv.', at: START },
      {
        source: 'agent',
        text: 'Reading.',
        at: START + 10_000,
        model,
        reasoning: 'Read it first.',
        toolCalls: [call],
        tokens: tokens(10),
      },
      { source: 'agent', text: 'It is 7.', at: START + 30_000, model, tokens: tokens(5) },
    ];
    const transcript = read(recordsOf(name));
    for (const found of [transcript, throughAtif(transcript)])
      expect(found).toMatchObject({ id, agent, model, startedAt: START, endedAt: START + 30_000, steps });
  });

  it("reads our session as the agent could see it, with nothing of the user's private actions", () => {
    const transcript = read(OUR_LOG);
    expect(JSON.stringify(transcript)).not.toContain('SECRET');
    expect(transcript.steps.flatMap(({ toolCalls = [] }) => toolCalls)).toMatchObject([
      { name: 'SEARCH', arguments: { city: 'Brinmoor' }, result: '{"window":"An inn"}' },
      { name: 'EDITOR_UPDATE', result: 'It has changed.', hasFailed: true },
      { name: 'execute', arguments: { title: 'ls' }, result: 'a.txt' },
    ]);
    expect(transcript.steps).toContainEqual(
      expect.objectContaining({ text: 'EDITOR_UPDATE(text=Day 2)', isOwnWork: true }),
    );
    expect(countEffort(transcript)).toMatchObject({ humanTurns: 3, toolCalls: 3, minutes: 1 });
  });

  it('warns of a broken event of ours, and passes over a kind that it does not know', () => {
    expect(read([...OUR_LOG, act('agent', null), { type: 'new' }]).damagedLines).toBe(1);
  });

  it('counts the runs of a Codex loop, and the fuller of its two accounts of tokens', () => {
    const line = (type, payload) => ({ type, payload });
    const ran = line('event_msg', { type: 'item_completed', item: { type: 'CommandExecution' } });
    const loop = line('response_item', { type: 'custom_tool_call', name: 'exec', input: 'for (;;) tools.run()' });
    const usage = line('token_usage_record', { response_id: 'r', usage: { input_tokens: 900 } });
    const transcript = read([...recordsOf('codex-tools.jsonl'), ran, loop, ran, ran, ran, usage, usage]);
    for (const found of [transcript, throughAtif(transcript)])
      expect(countEffort(found)).toMatchObject({ toolCalls: 4, tokens: { input: 900, output: 0 } });
  });

  it("takes ATIF's total where steps have none, shows what answers no call, and warns of a step that it cannot read", () => {
    const [trajectory] = recordsOf('atif-tools.json');
    const steps = [
      { source: 'agent', message: 'ls', observation: { results: [{ content: 'a.txt' }] } },
      { source: 'ghost' },
    ];
    const transcript = read([{ ...trajectory, steps, final_metrics: { total_prompt_tokens: 70 } }]);
    expect(transcript.steps.map(({ text }) => text)).toEqual(['ls', 'a.txt']);
    expect(countEffort(transcript)).toMatchObject({ tokens: { input: 70 }, damagedLines: 1 });
  });

  it('writes arguments that are nested too deeply as a note', () => {
    const deep = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
    const transcript = readTranscript(Buffer.from(fixture('claude-tools.jsonl').replace('"cat sales.csv"', deep)));
    expect(JSON.stringify(toAtif(transcript))).toContain('nested too deeply');
  });

  it('counts the same with and without the text, and after ATIF, whatever a field holds', () => {
    const logs = [OUR_LOG, ...readdirSync(FIXTURES).map(recordsOf)];
    holds(fc.oneof(...logs.map((records) => spoilt(records))), (records) => {
      const transcript = read(records);
      if (!transcript) return;
      const effort = countEffort(transcript);
      expect(readEffort(Buffer.from(jsonLines(records)))).toEqual(effort);
      expect(countEffort(throughAtif(transcript))).toEqual({ ...effort, format: 'atif' });
    });
  });
});

const claude = recordsOf('claude-tools.jsonl');
const subagent = (sessionId) =>
  jsonLines(
    claude.map((line) => ({
      ...line,
      sessionId,
      isSidechain: true,
      message: { ...line.message, id: `sub ${line.message.id}` },
    })),
  );
const LOGS = {
  ...Object.fromEntries(SAME_SESSION.map(([name]) => [`.agents/${name}`, fixture(name)])),
  '.agents/claude-1/subagents/agent-a.jsonl': subagent('claude-1'),
};

describe('effort', () => {
  it('gives a row for each session in a folder, and says what it left out', async () => {
    const folder = folderOf({
      ...LOGS,
      '.a-backup/early.jsonl': jsonLines(claude.slice(0, 2)),
      'agent-lost.jsonl': subagent('gone'),
      'settings.json': {},
      'notes.txt': 'Hello',
    });
    symlinkSync(folder, join(folder, 'circle'));
    const { stdout, stderr } = await cli(['effort', folder, join(folder, '.agents/codex-tools.jsonl'), '--json']);
    const date = '2026-03-02T10:00:30.000Z';
    expect(JSON.parse(stdout).sort((a, b) => a.id.localeCompare(b.id))).toMatchObject(
      SAME_SESSION.map(([, id, model]) => ({
        id,
        date,
        model,
        humanTurns: 1,
        tokens: { output: id === 'claude-1' ? 30 : 15 },
      })),
    );
    expect(stderr.trim().split('\n')).toEqual([
      expect.stringMatching(/early.jsonl is left out: .*claude-tools.jsonl holds the same session/),
      expect.stringContaining('settings.json is left out as no log'),
      expect.stringContaining("agent-lost.jsonl is left out: it is a sub-agent's"),
    ]);
  });

  it("counts a sub-agent once when it is named beside its session, as by a shell's pattern", () => {
    const folder = folderOf({ 'agent-a.jsonl': subagent('claude-1'), 'main.jsonl': jsonLines(claude) });
    expect(effortRows(readdirSync(folder).map((name) => join(folder, name)))).toMatchObject([
      { id: 'claude-1', subagents: 1 },
    ]);
  });

  it('refuses a folder with no logs', () => {
    expect(() => effortRows([folderOf({ 'settings.json': {} })])).toThrow(/logs holds no session of Claude Code/);
  });

  it('prints rows that `import` takes once, when a worker and a score are added', async () => {
    const { stdout } = await cli(['effort', folderOf({ ...LOGS, 'ours.jsonl': jsonLines(OUR_LOG) }), '--csv']);
    const lines = stdout
      .trim()
      .split('\r\n')
      .map((line, at) => `${line},${at === 0 ? 'worker,score' : `w${at},80`}`);
    const [file, db] = [scratchFile('sessions.csv', lines.join('\n')), scratchPath('test.db')];
    for (const _ of [1, 2]) expect(await cli(['import', file, '--db', db])).toMatchObject({ code: 0 });

    const { client, close } = await openLocalClient(db);
    const { episodes } = await client.board().episodes().finally(close);
    const byAgent = Object.fromEntries(episodes.map((episode) => [episode.agent, episode]));
    expect(episodes).toHaveLength(5);
    expect(byAgent['gpt-test']).toMatchObject({
      posted: { id: 'codex-1', completedAt: '2026-03-02T10:00:30.000Z' },
      effort: { rounds: 1, minutes: 0.5, tokens: 215 },
    });
    expect(byAgent.heron.effort).toEqual({ rounds: 3, minutes: 1 });
  });
});

describe('trajectories', () => {
  it('writes a private file for each session, with its sub-agents, and never reads its own output', async () => {
    const folder = folderOf({ ...LOGS, 'odd.jsonl': fixture('codex-tools.jsonl').replace('codex-1', '../../Up') });
    const before = effortRows([folder]);
    const out = join(folder, 'z-out');
    for (const _ of [1, 2])
      expect(await cli(['trajectories', folder, '--out', out])).toMatchObject({ code: 0, stderr: 'Wrote 5 files.\n' });

    expect(readdirSync(out)).toEqual([
      expect.stringMatching(/^_up-\w{8}\.json$/),
      ...SAME_SESSION.map(([, id]) => `${id}.json`),
    ]);
    expect(statSync(join(out, 'codex-1.json')).mode & 0o777).toBe(0o600);
    const counts = (rows) => Object.fromEntries(rows.map(({ format, path, ...row }) => [row.id, row]));
    expect(counts(effortRows([out]))).toEqual(counts(before));
    expect(await cli(['trajectories', join(out, 'codex-1.json'), '--out', out])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Choose another --out'),
    });
  });

  it("writes a run's sessions, with the agent's model and tokens, and with as many turns as `evaluate` finds rounds", async () => {
    const [run, out, report] = ['run', 'out', 'report'].map(scratchPath);
    await cliJson(['simulate', 'travel-planning', '--out', run]);
    const sessions = readdirSync(join(run, 'results'));
    const first = join(run, 'results', sessions[0]);
    cpSync(first, join(run, 'unfinished', 'earlier'), { recursive: true });
    writeFiles(first, {
      'agent/info.json': { lm: 'openai/m', token_usage: { prompt_tokens: 70, completion_tokens: 8 } },
      'delivered/log.jsonl': jsonLines(claude),
    });

    const files = await cliJson(['trajectories', run, '--out', out]);
    expect(files).toHaveLength(sessions.length);
    const trajectory = JSON.parse(readFileSync(files[0], 'utf8'));
    expect(trajectory).toMatchObject({
      agent: { model_name: 'openai/m' },
      final_metrics: { total_prompt_tokens: 70, total_completion_tokens: 8 },
    });
    expect(trajectory.steps.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function_name))).toContain(
      'EDITOR_UPDATE',
    );

    await cliJson(['evaluate', run, '--out', report]);
    const { data } = Papa.parse(readFileSync(join(report, 'sessions.csv'), 'utf8').trim(), { header: true });
    expect(files.map((file) => readEffort(readFileSync(file)).humanTurns)).toEqual(
      data.map(({ rounds }) => Number(rounds)),
    );
  });
});

it("the manual's program runs on the built package", () => {
  const [, code] = /```ts\n(.+?)```/s.exec(readFileSync('docs/reference/logs.md', 'utf8'));
  const folder = folderOf({
    'logs/session.jsonl': jsonLines(claude),
    'node_modules/.keep': '',
    'program.mjs': `${code}console.log(humanTurns, effort.toolCalls, rows[0].id, JSON.parse(atif).schema_version);`,
  });
  symlinkSync(resolve('.'), join(folder, 'node_modules/collabskill'));
  expect(execFileSync(process.execPath, ['program.mjs'], { cwd: folder, encoding: 'utf8' })).toBe(
    'logs/session.jsonl 4\n1 1 claude-1 ATIF-v1.8\n',
  );
});
