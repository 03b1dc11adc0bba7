import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CollabSkillClient } from '../../src/client/index.ts';
import { CLI, cli } from '../support/cli.ts';
import { finish, repliesTo } from '../support/hosted.ts';
import { eventually, say, sit } from '../support/live.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import { scratchPath } from '../support/scratch.ts';
import { tokenIn } from '../support/study.ts';
import { folderOf } from '../support/task-folders.ts';

describe('a server with hosted agents', () => {
  it.runIf(hasSandbox())("seats a person beside the scripted agent with the manual's command, and no key", async () => {
    const [, command] = /^collabskill (live .* --hosted-agent scripted)/m.exec(
      readFileSync('docs/reference/agents.md', 'utf8'),
    );
    const args = [CLI, ...command.split(' '), '--db', scratchPath('live.db'), '--port', '0'];
    const server = spawn(process.execPath, args, { env: { PATH: process.env.PATH } });
    onTestFinished(async () => void (server.kill() && (await once(server, 'close'))));
    const [link] = /http:\S+/.exec(String(await once(server.stdout, 'data')));
    const { live } = new CollabSkillClient({ url: new URL(link).origin, key: tokenIn(link) });
    const [{ agents, bankTasks }] = (await live.invitedCatalog()).tasks;
    expect(agents).toEqual(['scripted-agent']);

    const person = sit((await live.startInvited({ task: bankTasks[0].id, agent: agents[0] })).person);
    await eventually(() => repliesTo(person)).toHaveLength(1);
    await person.act(say("The customer's."));
    await eventually(() => repliesTo(person)).toHaveLength(2);
    // As under `simulate`, after two turns.
    expect((await finish(person)).score).toBe(27);
  });

  it.each([
    ['a program', ['--hosted-agent', 'codex'], {}, /codex needs the program codex-acp.*npm install/],
    ['a key', [], { COLLABSKILL_HOSTED_AGENT: 'gemini-cli:google/a' }, /gemini-cli needs GEMINI_API_KEY/],
    ["a command's key", ['--hosted-acp', 'mine:openai/a=node -e 1,2'], {}, /needs OPENAI_API_KEY/],
    ['a sandbox', ['--hosted-agent', 'scripted'], {}, /There is no sandbox.*apt-get install bubblewrap/],
    ['a known name', ['--hosted-agent', 'cursor'], {}, /AGENT is one of claude-code, codex/],
    ["a command's name", [], { COLLABSKILL_HOSTED_ACP: 'one=node a.mjs\nnode b.mjs' }, /Write NAME=COMMAND/],
  ])('does not start without %s', async (_, flags, env, message) => {
    const programs = folderOf({ gemini: '#!/bin/sh\n' });
    chmodSync(join(programs, 'gemini'), 0o755);
    symlinkSync(process.execPath, join(programs, 'node'));
    const args = ['serve', '--db', scratchPath('a.db'), '--port', '0', ...flags];
    expect(await cli(args, { env: { ...env, PATH: programs } })).toMatchObject({
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });

  it.runIf(hasSandbox())('does not start if one could read the database, or two have one name', async () => {
    const db = scratchPath('a.db');
    const serve = async (...flags) =>
      (await cli(['serve', '--db', db, '--port', '0', '--hosted-agent', 'scripted', ...flags])).stderr;
    expect(await serve('--agent-mount', dirname(db))).toContain(`could read ${db}`);
    expect(await serve('--hosted-acp', 'scripted-agent=true')).toMatch(/Two agents are named scripted-agent/);
  });
});
