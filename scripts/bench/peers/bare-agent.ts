// An agent driven straight over its protocol, with no sandbox, proxy, snapshots, user or check. Prints the seconds taken.
import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { client, methods, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { AGENT_PRESETS, PROXY_URL } from '../../../src/gym/acp/presets.ts';
import { findProgram } from '../../../src/platform/agents/programs.ts';
import { COMMANDS, serveScript, TURNS } from '../agent-script.ts';

const [name, model, latencyMs, folder] = process.argv.slice(2);
const { command, adapts, modes, settings } = AGENT_PRESETS[name as keyof typeof AGENT_PRESETS];
const server = await serveScript(Number(latencyMs));
const [cwd, HOME] = [join(folder, 'work'), join(folder, 'home')];
const { env, home } = settings(model);
for (const [path, text] of Object.entries(home)) {
  mkdirSync(dirname(join(HOME, path)), { recursive: true });
  writeFileSync(join(HOME, path), text.replace(PROXY_URL, server.url));
}
mkdirSync(cwd);

const start = performance.now();
const adapted = adapts && { [adapts.variable]: findProgram(adapts.program) };
const child = spawn(command, {
  shell: true,
  cwd,
  env: { PATH: process.env.PATH, HOME, ...server.env, ...env, ...adapted },
  stdio: ['pipe', 'pipe', 'ignore'],
});
const { agent } = client().connect(
  ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>),
);
await agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION });
const { sessionId } = await agent.request(methods.agent.session.new, { cwd, mcpServers: [] });
await agent.request(methods.agent.session.setMode, { sessionId, modeId: modes.free });
for (let turn = 0; turn < TURNS; turn++)
  await agent.request(methods.agent.session.prompt, { sessionId, prompt: [{ type: 'text', text: 'Go on.' }] });
const seconds = (performance.now() - start) / 1000;

server.checkPlayed();
if (readdirSync(cwd).length < TURNS * COMMANDS) throw new Error(`${name} did not run its commands.`);
console.log(seconds);
process.exit();
