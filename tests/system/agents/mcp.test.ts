import { chmodSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agentModel } from '../../../scripts/agent-model.ts';
import { AGENT_PRESETS } from '../../../src/gym/acp/presets.ts';
import { prepareSandbox } from '../../../src/platform/agents/agent-sandbox.ts';
import { filesFor, findProgram, insideOf } from '../../../src/platform/agents/programs.ts';
import { openSandbox } from '../../../src/platform/sandbox/sandbox.ts';
import { CLI } from '../../support/cli.ts';
import { readJson, readLines } from '../../support/gym.ts';
import { agentsFolder } from '../../support/prerequisites.ts';
import { scratchFile } from '../../support/scratch.ts';

const PLAN = 'Day 1:\nAccommodation: Old ferry house, Brinmoor';

const MANUAL = readFileSync('docs/reference/live-agents.md', 'utf8');

/** What the manual prints, in a block or in a line of text. */
function printed(start) {
  const pieces = [...MANUAL.matchAll(/```\w+\n([\s\S]*?)```|`([^`\n]+)`/g)].map(([, block, line]) => block ?? line);
  const found = pieces.find((piece) => piece.startsWith(start));
  if (!found) throw new Error(`The manual has nothing that starts with ${start}`);
  return found;
}

const written = (text, redirection) => `cat ${redirection} <<'END'\n${text}END`;

const AGENTS = [
  {
    name: 'claude-code',
    program: 'claude',
    out: 'runs/claude',
    lines: () => [printed('claude mcp add')],
    first: [{ tool: 'ToolSearch', args: { query: 'collabskill', max_results: 20 } }],
  },
  {
    name: 'codex',
    program: 'codex',
    out: 'runs/codex',
    lines: () => [written(printed('[mcp_servers'), '>> ~/.codex/config.toml'), printed('codex exec')],
  },
  {
    name: 'gemini-cli',
    program: 'gemini',
    out: 'runs/gemini',
    model: 'gemini-2.5-pro',
    lines: () => [
      'mkdir .gemini',
      written(printed('{\n  "mcpServers"'), '> .gemini/settings.json'),
      printed('GEMINI_CLI_TRUST'),
    ],
  },
];

describe.runIf(agentsFolder)('with the settings that the manual prints', () => {
  test.each(AGENTS)(
    '$name plays a travel case through MCP',
    { timeout: 120_000 },
    async ({ name, program, out, model, lines, first = [] }) => {
      const steps = [
        ...first,
        { mcp: 'read_workspace' },
        { mcp: 'accommodation_search', args: { city: 'Brinmoor' } },
        { mcp: 'send_message', args: { text: 'What is your budget?' } },
        { mcp: 'wait_for_notification', args: { seconds: 0.2 } },
        { mcp: 'editor_update', args: { text: PLAN } },
        { mcp: 'finish' },
        { say: 'Finished.' },
      ];
      const standIn = agentModel(() => steps.shift());

      // The sandbox keeps the agent off the network. Of the preset, only what points it at the stand-in and quiets it is used.
      const { env, home } = AGENT_PRESETS[name].settings(model);
      delete env.GEMINI_CLI_TRUST_WORKSPACE;
      const collabskill = scratchFile(
        'collabskill',
        `#!/bin/sh\nexec ${insideOf(process.execPath)} ${insideOf(CLI)} "$@"\n`,
      );
      chmodSync(collabskill, 0o755);
      const programs = {
        collabskill,
        ...Object.fromEntries(['node', program].map((it) => [it, findProgram(join(agentsFolder, 'bin', it))])),
      };
      const product = ['dist', 'tasks', 'package.json', 'node_modules'].map((path) => resolve(path));
      const prepared = await prepareSandbox(
        {
          sandbox: await openSandbox(),
          command: ['set -e', printed('PROMPT='), ...lines()].join('\n'),
          programs,
          files: [...product, ...[process.execPath, ...Object.values(programs)].flatMap(filesFor)],
          hidden: [],
          env,
          home,
        },
        standIn,
      );
      const running = prepared.start();
      onTestFinished(() => running.stop().then(prepared.dispose));
      running.stdin.end();
      const [stdout, stderr, { code }] = await Promise.all([
        text(running.stdout),
        text(running.stderr),
        running.exited,
      ]);
      expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: expect.stringContaining('Finished.') });

      const session = join(prepared.disk.path, out, 'results/env_travel_planning_0');
      expect(readJson(join(session, 'session.json'))).toMatchObject({
        team: [{ label: name }, { kind: 'user' }],
        ending: { reason: 'finished', member: 'agent' },
        score: { status: 'scored' },
      });
      expect(readJson(join(session, 'task_performance.json')).outcome).toBe(PLAN);
      // What the search found and what the user answered both reached the model.
      const { action: answer } = readLines(join(session, 'event_log.jsonl')).find(
        ({ member }) => member === 'simulated_user',
      );
      const beforeTheEdit = standIn.asked.at(-3).text;
      expect(beforeTheEdit).toContain('Old ferry house');
      expect(beforeTheEdit).toContain(answer.text);
    },
  );
});
