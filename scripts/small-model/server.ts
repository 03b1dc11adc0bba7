import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { convertToGguf, MODEL_FILES } from './gguf.ts';

const CACHE = process.env.COLLABSKILL_TEST_MODEL_CACHE ?? join(homedir(), '.cache/collabskill-test-model');
const HUB = process.env.HF_ENDPOINT ?? 'https://huggingface.co';
const LLAMA = join(CACHE, 'llama.cpp');
const env = { ...process.env, PATH: [process.env.PATH, join(LLAMA, 'bin')].join(delimiter) };

const isInstalled = (program: string): boolean => !spawnSync(program, ['--version'], { env }).error;

function installLlama(): void {
  if (isInstalled('llama-server')) return;
  if (!isInstalled('micromamba'))
    throw new Error(
      'This needs llama-server on the PATH (`conda install -c conda-forge llama.cpp`, or `brew install llama.cpp`), or micromamba to install it with.',
    );
  execFileSync('micromamba', ['create', '-y', '-p', LLAMA, '-c', 'conda-forge', 'llama.cpp=*=cpu*'], {
    stdio: 'inherit',
  });
}

/** Downloads a SmolLM2 model once, and converts it to 8 bits. */
async function fetchModel(name: string): Promise<string> {
  const path = join(CACHE, `${name}.gguf`);
  if (existsSync(path)) return path;
  const folder = join(CACHE, name);
  mkdirSync(folder, { recursive: true });
  for (const file of MODEL_FILES) {
    const url = `${HUB}/HuggingFaceTB/${name}/resolve/main/${file}`;
    const { ok, status, body } = await fetch(url);
    if (!ok || !body) throw new Error(`${url} could not be downloaded: status ${status}.`);
    await writeFile(join(folder, file), body);
  }
  const [whole, small] = [join(folder, 'bf16.gguf'), join(folder, 'q8.gguf')];
  await convertToGguf(folder, whole);
  execFileSync('llama-quantize', [whole, small, 'Q8_0', '1'], { env, stdio: 'pipe' });
  renameSync(small, path);
  rmSync(folder, { recursive: true });
  return path;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** A real inference server on the loopback, with one thread. It installs what it lacks. */
export async function startSmallModel(name: string, context: number): Promise<{ url: string; stop(): void }> {
  installLlama();
  const [model, port] = [await fetchModel(name), await freePort()];
  const flags = { model, host: '127.0.0.1', port, 'ctx-size': context, threads: 1, parallel: 1 };
  const args = Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, String(value)]);
  const server = spawn('llama-server', args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  server.stderr.on('data', (chunk) => {
    log = (log + chunk).slice(-2000);
  });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode) throw new Error(`llama-server did not start:\n${log}`);
    await pause(200);
  }
  return { url, stop: () => void server.kill('SIGKILL') };
}
