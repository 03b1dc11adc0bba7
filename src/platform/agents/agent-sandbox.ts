import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { chmod, mkdir, rm, symlink } from 'node:fs/promises';
import type { Server } from 'node:http';
import { join } from 'node:path';
import { createAdaptorServer } from '@hono/node-server';
import { AGENT_HOME, AGENT_LIMITS, PROXY_PORT, PROXY_URL } from '../../gym/acp/presets.ts';
import type { AgentSandbox } from '../../gym/acp/running-agent.ts';
import { type CommandResult, type Sandbox, type SandboxOptions, SOCKET_PATH } from '../../gym/runtime/sandbox.ts';
import type { ModelProxy } from '../../llm/proxy/model-proxy.ts';
import { MirroredFolder } from '../sandbox/mirrored-folder.ts';
import { makeAgentFolder } from './agent-folders.ts';
import { insideOf, isWithin } from './programs.ts';

const PROGRAMS = '/opt/agent/bin';
const MOST_CONNECTIONS = 64;

/** Agents refuse to start without a key. The proxy pays no heed to it. */
const NOT_A_KEY = 'not-a-key';

const PROXY_ENV = {
  ANTHROPIC_BASE_URL: PROXY_URL,
  ANTHROPIC_API_KEY: NOT_A_KEY,
  OPENAI_BASE_URL: `${PROXY_URL}/v1`,
  OPENAI_API_KEY: NOT_A_KEY,
  GOOGLE_GEMINI_BASE_URL: PROXY_URL,
  GEMINI_API_KEY: NOT_A_KEY,
};

/** Runs in the sandbox. Agents speak to a port and not to a socket, so it joins the two, and then starts the agent. */
const RELAY = `const net = require('node:net');
net.createServer({ noDelay: true }, (agent) => require('node:stream').pipeline(agent, net.connect('${SOCKET_PATH}'), agent, () => {}))
  .listen(${PROXY_PORT}, '127.0.0.1', () =>
    require('node:child_process').spawn(process.argv[1], process.argv.slice(2), { stdio: 'inherit' })
      .on('exit', (code) => process.exit(code ?? 137)));`;

/** An agent's command, and all that it is given of the host. */
export interface Installation {
  sandbox: Sandbox;
  command: string;
  /** Real paths, by their names on the sandbox's PATH. */
  programs: Record<string, string>;
  files: string[];
  hidden: string[];
  env: Record<string, string>;
  /** Files by their paths in its home. */
  home: Record<string, string>;
}

/** Makes a working folder, a home and a way to the proxy, all for one start of one agent. */
export async function prepareSandbox(
  installation: Installation,
  proxy?: ModelProxy,
  session?: string,
): Promise<AgentSandbox & { run(program: string[]): Promise<CommandResult> }> {
  const { sandbox, command, programs, env } = installation;
  const own = await makeAgentFolder(session);
  const [bin, empty, socket] = ['bin', 'empty', 'proxy.sock'].map((name) => join(own, name));
  const [work, home] = ['work', 'home'].map((name) => new MirroredFolder(join(own, name)));
  const server = proxy && (createAdaptorServer({ fetch: proxy.handle, overrideGlobalObjects: false }) as Server);

  async function dispose(): Promise<void> {
    server?.close().closeAllConnections();
    await Promise.all([work.dispose(), home.dispose()]);
    await rm(own, { recursive: true, force: true });
  }

  try {
    for (const folder of [bin, empty, work.path, home.path]) {
      await mkdir(folder);
      await chmod(folder, 0o755);
    }
    for (const [name, path] of Object.entries(programs)) await symlink(insideOf(path), join(bin, name));
    for (const [name, text] of Object.entries(installation.home)) await home.write(name, [Buffer.from(text)]);
    if (server) await once(Object.assign(server, { maxConnections: MOST_CONNECTIONS }).listen(socket), 'listening');
  } catch (error) {
    await dispose();
    throw error;
  }

  const options: SandboxOptions = {
    folder: work.path,
    writable: [[home.path, AGENT_HOME]],
    readOnly: [[bin, PROGRAMS], ...mountsOf(installation, empty)],
    socket: server && socket,
    env: { PATH: `${PROGRAMS}:/usr/local/bin:/usr/bin`, HOME: AGENT_HOME, ...(proxy && PROXY_ENV), ...env },
    limits: AGENT_LIMITS,
  };
  const shell = ['/bin/sh', '-c', command];
  return {
    disk: work,
    proxy,
    start: () => sandbox.start(proxy ? ['node', '-e', RELAY, '--', ...shell] : shell, options),
    run: (program) => sandbox.run(program, { ...options, limits: { ...AGENT_LIMITS, seconds: 60 } }),
    dispose,
  };
}

/** The hidden paths that lie within what the agent is given. */
export function exposedBy({ files, hidden }: Pick<Installation, 'files' | 'hidden'>): string[] {
  const present = hidden.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  return outermost(present.filter((path) => ['/usr', ...files].some((above) => isWithin(path, above))));
}

/** An exposed folder is covered with an empty one. */
function mountsOf(installation: Installation, empty: string): [host: string, inside: string][] {
  const shown = outermost(['/usr', ...installation.files]).filter((path) => path !== '/usr');
  return [
    ...shown.map((path): [string, string] => [path, insideOf(path)]),
    ...exposedBy(installation).map((path): [string, string] => [empty, insideOf(path)]),
  ];
}

const outermost = (paths: string[]): string[] =>
  [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
