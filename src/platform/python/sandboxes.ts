import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Sandbox } from '../../gym/runtime/sandbox.ts';
import { inBubblewrap } from '../bubblewrap.ts';
import { packageFile } from '../package-files.ts';
import { type Launch, processKernel } from './kernel.ts';
import type { KernelLimits } from './limits.ts';

const KERNEL = packageFile('tasks/tabular-analysis/kernel.py');
const PYTHON_ENV = { MPLBACKEND: 'Agg', OPENBLAS_NUM_THREADS: '1', LANG: 'C.UTF-8' };
const PROBE = ['-c', 'import pandas, matplotlib'];

/** Agg cannot show a figure, and says so at each `show()`. The kernel collects figures itself. */
const QUIET = ['-W', 'ignore:Matplotlib is currently using agg', '-W', 'ignore:FigureCanvasAgg is non-interactive'];

const settings = ({ cellSeconds, outputBytes, plots, plotBytes }: KernelLimits): string =>
  JSON.stringify([cellSeconds, outputBytes, plots, plotBytes]);

/** Of the host's files, Python sees the tables and its own. */
const sandboxedPython = (tables: string[], pythonArgs: string[], { memoryBytes, diskBytes }: KernelLimits): Launch =>
  inBubblewrap(['/usr/bin/python3', '-I', ...pythonArgs], {
    env: PYTHON_ENV,
    settings: ['/etc/matplotlibrc'],
    files: [...tables.map((table): [string, string] => [table, `/work/${basename(table)}`]), [KERNEL, '/kernel.py']],
    memoryBytes,
    diskBytes,
  });

function whyNot({ command, args, env }: Launch): string | undefined {
  const { status, error, stderr } = spawnSync(command, args, { env, encoding: 'utf8', timeout: 60_000 });
  if (status === 0) return undefined;
  return error ? `${command} cannot be run` : stderr.trim().split('\n').at(-1);
}

/** Throws, saying what to install, unless a sandboxed Python really starts. */
export function bubblewrapSandbox(limits: KernelLimits): Sandbox {
  const reason = whyNot(sandboxedPython([], PROBE, limits));
  if (reason !== undefined)
    throw new Error(
      `The notebook has no sandbox (${reason}). It needs Linux with user namespaces and bubblewrap 0.8 or later; ` +
        'on Debian or Ubuntu, run: apt-get install bubblewrap python3-pandas python3-matplotlib. ' +
        "To let models run code with all of your account's rights, add --unsafe-no-sandbox.",
    );
  return (tables) => processKernel(sandboxedPython(tables, [...QUIET, '/kernel.py', settings(limits)], limits), limits);
}

/** The `python3` on the PATH, on copies of the tables. Only time and output are limited. */
export function noSandbox(limits: KernelLimits): Sandbox {
  const launch = { command: 'python3', env: { ...PYTHON_ENV, PATH: process.env.PATH, HOME: process.env.HOME } };
  const reason = whyNot({ ...launch, args: PROBE });
  if (reason !== undefined) throw new Error(`The notebook needs python3 with pandas and matplotlib (${reason}).`);
  return (tables) => {
    const cwd = mkdtempSync(join(tmpdir(), 'collabskill-notebook-'));
    for (const table of tables) copyFileSync(table, join(cwd, basename(table)));
    const { run, close } = processKernel({ ...launch, cwd, args: [...QUIET, KERNEL, settings(limits)] }, limits);
    return { run, close: () => close().finally(() => rmSync(cwd, { recursive: true, force: true })) };
  };
}
