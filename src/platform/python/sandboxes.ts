import { spawn, spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { StartKernel } from '../../gym/runtime/kernel.ts';
import { type SandboxedProgram, type SandboxOptions, WORK_PATH } from '../../gym/runtime/sandbox.ts';
import { packageFile } from '../package-files.ts';
import { exitCodeOf, SANDBOX_NEEDS, startSandboxed, whyNotSandboxed } from '../sandbox/sandbox.ts';
import { processKernel } from './kernel.ts';
import type { KernelLimits } from './limits.ts';

const KERNEL = packageFile('tasks/tabular-analysis/kernel.py');
const PYTHON_ENV = { MPLBACKEND: 'Agg', OPENBLAS_NUM_THREADS: '1', LANG: 'C.UTF-8' };
const PROBE = ['-c', 'import pandas, matplotlib'];

/** Agg cannot show a figure, and says so at each `show()`. The kernel collects figures itself. */
const QUIET = ['-W', 'ignore:Matplotlib is currently using agg', '-W', 'ignore:FigureCanvasAgg is non-interactive'];

const settings = ({ cellSeconds, outputBytes, plots, plotBytes }: KernelLimits): string =>
  JSON.stringify([cellSeconds, outputBytes, plots, plotBytes]);

/** Of the host's files, Python sees the tables and its own. */
function sandboxOptions(tables: string[], { processes, memoryBytes, diskBytes }: KernelLimits): SandboxOptions {
  return {
    env: PYTHON_ENV,
    readOnly: [
      ...tables.map((table): [string, string] => [table, `${WORK_PATH}/${basename(table)}`]),
      [KERNEL, '/kernel.py'],
    ],
    limits: { seconds: Infinity, processes, memoryBytes, diskBytes },
  };
}

/** Rejects, saying what to install, unless a sandboxed Python really starts. */
export async function bubblewrapSandbox(limits: KernelLimits): Promise<StartKernel> {
  // With these too, a cell that asks for too much gets an error from Python and keeps its variables.
  const python = ['prlimit', `--as=${limits.memoryBytes}`, `--nproc=${limits.processes}`, '/usr/bin/python3', '-I'];
  const reason = await whyNotSandboxed([...python, ...PROBE], { ...sandboxOptions([], limits), limits: {} });
  if (reason !== undefined)
    throw new Error(
      `The notebook has no sandbox (${reason}). ${SANDBOX_NEEDS}; ` +
        'on Debian or Ubuntu, run: apt-get install bubblewrap python3-pandas python3-matplotlib. ' +
        "To let models run code with all of your account's rights, add --unsafe-no-sandbox.",
    );
  const program = [...python, ...QUIET, '/kernel.py', settings(limits)];
  return (tables) => processKernel(() => startSandboxed(program, sandboxOptions(tables, limits)), limits);
}

/** The `python3` on the PATH, on copies of the tables. Only time and output are limited. */
export function noSandbox(limits: KernelLimits): StartKernel {
  const env = { ...PYTHON_ENV, PATH: process.env.PATH, HOME: process.env.HOME };
  const { status, error, stderr } = spawnSync('python3', PROBE, { env, encoding: 'utf8', timeout: 60_000 });
  if (status !== 0) {
    const reason = error ? 'python3 cannot be run' : stderr.trim().split('\n').at(-1);
    throw new Error(`The notebook needs python3 with pandas and matplotlib (${reason}).`);
  }
  return (tables) => {
    const cwd = mkdtempSync(join(tmpdir(), 'collabskill-notebook-'));
    for (const table of tables) copyFileSync(table, join(cwd, basename(table)));
    const program = ['python3', ...QUIET, KERNEL, settings(limits)];
    const { run, close } = processKernel(() => startUnconfined(program, { cwd, env }), limits);
    return { run, close: () => close().finally(() => rmSync(cwd, { recursive: true, force: true })) };
  };
}

export function startUnconfined(
  [command, ...args]: string[],
  options: { cwd?: string; env: NodeJS.ProcessEnv },
): SandboxedProgram {
  // In its own process group, so that Ctrl-C reaches only us, and stopping it stops its children.
  const child = spawn(command, args, { ...options, detached: true });
  const exited = exitCodeOf(child).then((code) => ({ code }));
  return {
    // Writing to a dead process fails, and is reported through `exited`.
    stdin: child.stdin.on('error', () => {}),
    stdout: child.stdout,
    stderr: child.stderr,
    exited,
    stop() {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      return exited;
    },
  };
}
