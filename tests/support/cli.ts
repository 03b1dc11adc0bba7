import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** The tester's own settings must not reach the command. */
const environment = (env) => ({
  ...process.env,
  DATABASE_URL: undefined,
  COLLABSKILL_KEY: undefined,
  PORT: undefined,
  OPENAI_API_KEY: undefined,
  ANTHROPIC_API_KEY: undefined,
  COMPATIBLE_API_KEY: undefined,
  ...env,
});

/** Runs the built command. */
export function cli(args, { env, cwd } = {}) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [CLI, ...args],
      { env: environment(env), cwd, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** The JSON that a command prints. It must succeed. */
export async function cliJson(args, options) {
  const { code, stdout, stderr } = await cli([...args, '--json'], options);
  if (code !== 0) throw new Error(`Exit ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Runs `collabskill serve` on a free port. `stop` resolves to its exit code. */
export async function serve(db, { args = [], env } = {}) {
  const child = spawn(process.execPath, [CLI, 'serve', '--db', db, '--port', '0', ...args], { env: environment(env) });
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
