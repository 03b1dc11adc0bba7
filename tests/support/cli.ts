import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { CollabSkillClient } from '../../src/client/index.ts';
import { openLocalClient } from '../../src/platform/local-client.ts';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** The tester's own settings must not reach the command. */
const OWN_SETTING = /^(DATABASE_URL$|PORT$|COLLABSKILL_|OPENAI_|ANTHROPIC_|GEMINI_|GOOGLE_GEMINI_|COMPATIBLE_)/;
const environment = (env) => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_SETTING.test(name))),
  COLLABSKILL_LIBREOFFICE: 'false',
  ...env,
});

/** Runs the built command. */
export function cli(args, { env, cwd } = {}) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [CLI, ...args],
      { env: environment(env), cwd, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

/** The JSON that a command prints. It must succeed. */
export async function cliJson(args, options) {
  const { code, stdout, stderr } = await cli([...args, '--json'], options);
  if (code !== 0) throw new Error(`Exit ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Runs `collabskill serve` on a free port, as an argument of the command `within` if there is one. `stop` resolves to its exit code. */
export async function serve(db, { args = [], env, within = [] } = {}) {
  const port = args.includes('--port') ? [] : ['--port', '0'];
  const [program, ...rest] = [...within, process.execPath, CLI, 'serve', '--db', db, ...port, ...args];
  const child = spawn(program, rest, { env: environment(env) });
  const closed = once(child, 'close');
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  const greeting = String((await Promise.race([once(child.stdout, 'data'), closed]))[0]);
  const url = /http:\/\/\S+/.exec(greeting)?.[0];
  if (!url) throw new Error(`The server did not start: ${log}`);
  const stop = async (signal = 'SIGTERM') => {
    child.kill(signal);
    return (await closed)[0];
  };
  return { url, greeting, stop, log: () => log };
}

/** What `collabskill keys create` makes, without the cost of a process. */
export async function operatorKey(db) {
  const { client, close } = await openLocalClient(db);
  return (await client.createKey({ role: 'operator' }).finally(close)).key;
}

/** A server that stops with the test, and an operator's client for it. */
export async function serveForTest(db, { key, demo = false, args = [], ...options } = {}) {
  const server = await serve(db, { args: demo ? args : ['--no-demo', ...args], ...options });
  onTestFinished(() => server.stop());
  key ??= await operatorKey(db);
  const client = new CollabSkillClient({ url: server.url, key });
  return { ...server, db, key, client, board: client.board() };
}
