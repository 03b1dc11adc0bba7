import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import {
  type CommandResult,
  SANDBOX_LIMITS,
  type Sandbox,
  type SandboxExit,
  type SandboxedProgram,
} from '../../gym/runtime/sandbox.ts';
import { type BubblewrapOptions, spawnBubblewrap } from './bubblewrap.ts';
import { type PassedLimit, passedDisk, passedProcessesOrMemory } from './usage.ts';

const MEMORY_EVERY_MS = 100;
const DISK_EVERY_MS = 500;
const OUTPUT_BYTES = 100_000;

/** The exit code of a program that could not be started. */
const NOT_STARTED = -1;

export const SANDBOX_NEEDS = 'It needs Linux with user namespaces and bubblewrap 0.8 or later';

/**
 * Throws, saying what to install, unless a sandbox really starts.
 *
 * @example const { stdout } = await (await openSandbox()).run(['ls', '/']);
 */
export async function openSandbox(): Promise<Sandbox> {
  const reason = await whyNotSandboxed(['true']);
  if (reason !== undefined)
    throw new Error(
      `There is no sandbox (${reason}). ${SANDBOX_NEEDS}; on Debian or Ubuntu, run: apt-get install bubblewrap`,
    );
  return { start: startSandboxed, run: runSandboxed };
}

/** Undefined if the program succeeds in a sandbox. */
export async function whyNotSandboxed(program: string[], options?: BubblewrapOptions): Promise<string | undefined> {
  if (process.platform !== 'linux') return 'this is not Linux';
  const result = await runSandboxed(program, options);
  return result.code === 0 ? undefined : failureOf(result);
}

/** Why a program failed, in a line. */
export const failureOf = ({ code, passed, stderr }: Omit<CommandResult, 'stdout'>): string =>
  passed?.reason ?? (stderr.trim().split('\n').at(-1)?.slice(0, 300) || `it ended with the code ${code}`);

export function startSandboxed(program: string[], options: BubblewrapOptions = {}): SandboxedProgram {
  const { folder, writable = [], signal } = options;
  signal?.throwIfAborted();
  const limits = { ...SANDBOX_LIMITS, ...options.limits };
  const folders = [...(folder ? [folder] : []), ...writable.map(([host]) => host)];
  const { child, init } = spawnBubblewrap(program, options, limits);
  const { stdin, stdout, stderr } = child as ChildProcessWithoutNullStreams;
  const startedAt = performance.now();
  const ended = new AbortController();
  let passed: PassedLimit | undefined;

  async function stop(): Promise<SandboxExit> {
    const pid = await init;
    try {
      if (pid && !ended.signal.aborted) process.kill(pid, 'SIGKILL');
    } catch {
      // It has just ended by itself.
    }
    return exited;
  }

  async function watch(everyMs: number, measure: (init: number) => Promise<PassedLimit | undefined>): Promise<void> {
    const pid = await init;
    while (pid && (await sleep(everyMs, true, ended).catch(() => false))) {
      const found = await measure(pid);
      if (!found || ended.signal.aborted) continue;
      passed ??= found;
      await stop();
    }
  }

  const measureDisk = (pid?: number): Promise<PassedLimit | undefined> =>
    passedDisk(folders, limits, pid).catch((error) => ({
      limit: 'diskBytes',
      reason: `its files could not be measured (${messageOf(error)})`,
    }));

  const exited = exitCodeOf(child).then(async (code) => {
    ended.abort();
    signal?.removeEventListener('abort', stop);
    passed ??= await measureDisk();
    return passed ? { code, passed } : { code };
  });
  signal?.addEventListener('abort', stop);
  void watch(DISK_EVERY_MS, measureDisk);
  void watch(MEMORY_EVERY_MS, async (pid) =>
    performance.now() - startedAt > limits.seconds * 1000
      ? { limit: 'seconds', reason: `it ran for more than ${limits.seconds} s` }
      : passedProcessesOrMemory(pid, limits),
  );
  return { stdin, stdout, stderr, exited, stop };
}

export async function runSandboxed(
  program: string[],
  {
    input,
    outputBytes = OUTPUT_BYTES,
    ...options
  }: BubblewrapOptions & { input?: string | Uint8Array; outputBytes?: number } = {},
): Promise<CommandResult> {
  const running = startSandboxed(program, options);
  running.stdin.end(input);
  const [stdout, stderr] = await Promise.all(
    [running.stdout, running.stderr].map((stream) => bothEnds(stream, outputBytes)),
  );
  const exit = await running.exited;
  return { ...exit, stdout, stderr: exit.code === NOT_STARTED ? 'bwrap cannot be run' : stderr };
}

export const exitCodeOf = (child: ChildProcess): Promise<number> =>
  new Promise((resolve) =>
    child
      .once('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal as NodeJS.Signals]))
      .once('error', () => resolve(NOT_STARTED)),
  );

/** Reads a stream to its end, and keeps `mostBytes` of it. */
async function bothEnds(stream: Readable, mostBytes: number): Promise<string> {
  const half = Math.ceil(mostBytes / 2);
  const [head, tail]: Buffer[][] = [[], []];
  let [total, tailBytes] = [0, 0];
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    const room = Math.max(0, half - total);
    total += chunk.length;
    if (room > 0) head.push(chunk.subarray(0, room));
    if (room >= chunk.length) continue;
    tail.push(chunk.subarray(room));
    tailBytes += chunk.length - room;
    while (tailBytes - tail[0].length >= half) tailBytes -= (tail.shift() as Buffer).length;
  }
  if (total <= 2 * half) return String(Buffer.concat([...head, ...tail]));
  return `${Buffer.concat(head)}\n[${total - 2 * half} bytes are left out.]\n${Buffer.concat(tail).subarray(-half)}`;
}
