import { existsSync, readFileSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openLocalClient } from '../../src/platform/local-client.ts';
import { cli, cliJson } from '../support/cli.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import { scratchPath } from '../support/scratch.ts';
import { folderOf } from '../support/task-folders.ts';

const TASK = 'tasks/study-samples/proration-bug';

describe.runIf(hasSandbox())('simulate, with an ACP agent', { timeout: 60_000 }, () => {
  test("plays the manual's first command with no key, and records a rising curve", async () => {
    const [, command] = /^collabskill (simulate .*) --out \S+$/m.exec(readFileSync('docs/reference/agents.md', 'utf8'));
    const db = scratchPath('board.db');
    await cliJson([...command.split(' '), '--out', scratchPath('run'), '--db', db]);
    const { client, close } = await openLocalClient(db);
    // By the check's points: 9 for each defect, 10 for all together, 25 for the note, and none for the missing tests.
    expect((await client.board('simulated').episodes().finally(close)).episodes).toMatchObject([
      {
        agent: 'scripted-agent',
        score: 80,
        effort: { utility: [9, 27, 55, 80, 80] },
        posted: { metadata: { agentVersion: '1' } },
      },
    ]);
  });

  test.each([
    ['a program', [TASK, '--agent', 'codex'], /codex needs the program codex-acp.*npm install --global @openai\/codex/],
    ['a key', [TASK, '--agent', 'gemini-cli'], /gemini-cli needs GEMINI_API_KEY/],
    ['a model that it speaks to', [TASK, '--agent', 'gemini-cli', '--model', 'openai/a'], /as google\/NAME/],
    ['its script', [TASK, '--agent-acp', 'node absent.mjs'], /script absent.mjs was not found/],
    ['a mount', [TASK, '--agent', 'scripted', '--agent-mount', 'absent'], /absent cannot be given/],
    ['a shared folder', ['travel-planning', '--agent', 'scripted'], /works in a shared folder/],
  ])('that lacks %s says so, and starts no session', async (_, args, message) => {
    const programs = folderOf({ gemini: '#!/bin/sh\n' });
    await chmod(join(programs, 'gemini'), 0o755);
    const env = { PATH: [programs, dirname(process.execPath), '/usr/bin'].join(':'), OPENAI_API_KEY: 'made-up' };
    const out = scratchPath('run');
    const { code, stderr } = await cli(['simulate', ...args, '--out', out], { env });
    expect({ code, stderr, isStarted: existsSync(out) }).toEqual({
      code: 1,
      stderr: expect.stringMatching(message),
      isStarted: false,
    });
  });

  test('that could read the database is refused', async () => {
    const db = join(folderOf({ 'bank.db': '' }), 'bank.db');
    const team = ['--agent', 'scripted', '--agent-mount', dirname(db)];
    const { code, stderr } = await cli(['simulate', TASK, ...team, '--db', db, '--out', scratchPath('run')]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`could read ${db}`)]);
  });
});
