import { execFile } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { pythonToolsFolder } from './prerequisites.ts';

/** Runs a program of `.ci/install-python-tools`. It gets none of the tester's settings, such as a proxy, and stops with the test. */
export function pythonTool(program, args, { cwd, env } = {}) {
  const bin = join(pythonToolsFolder, 'bin');
  const options = {
    cwd,
    env: { PATH: [bin, process.env.PATH].join(delimiter), NO_COLOR: '1', PYTHONUTF8: '1', ...env },
    maxBuffer: 2 ** 26,
  };
  return new Promise((resolve) => {
    const child = execFile(join(bin, program), args, options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    onTestFinished(() => void child.kill());
  });
}
