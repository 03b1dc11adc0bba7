import { createReadStream } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Bytes } from '../../files/store.ts';
import type { CommandResult, SandboxLimits } from '../../gym/runtime/sandbox.ts';
import { packageFile } from '../package-files.ts';
import { SANDBOX_PATH } from './bubblewrap.ts';
import { failureOf, runSandboxed } from './sandbox.ts';
import { UntrustedFolder } from './untrusted-folder.ts';

export interface FileToCopy {
  /** A relative path, with `/` between its parts. */
  name: string;
  read(): Bytes;
}

/** Bad work is `scored`, with a low score. `broken` is the check's own failure, and says nothing about the work. */
export type CheckResult =
  { kind: 'scored'; score: number; notes: string } | { kind: 'broken'; reason: string; ranWorkItself?: boolean };

/** Only the check's own sandbox has this folder, so code that can make the file was started without `run-work`. */
export const UNCONFINED_MARK = '/run/marks/unconfined';

const TOOLS = ['run-work', 'marking.py'];
const LONGEST_NOTES = 10_000;
const OUTPUT_BYTES = 1_000_000;

/** Without PYTHONSAFEPATH, a script given by `-c` or `-` would import a json.py of the work's. */
const ENV = { PATH: `${SANDBOX_PATH}:/opt/tools`, PYTHONSAFEPATH: '1', PYTHONPATH: '/check:/opt/tools' };

/** Tells `run-work` which stream holds the result, so that it can keep the work's code from it. */
const START = 'export CHECK_OUTPUT="$(readlink /proc/$$/fd/1)"; exec /check/run';

const resultSchema = z.object({ score: z.number().min(0).max(100), notes: z.string().default('') });

/**
 * Runs a task's check in a fresh sandbox: the check is in /check, and a copy of the work is the working folder.
 * The notes and the reason are for the operator alone.
 *
 * @example const result = await runCheck([{ name: 'run', read: () => [script] }], work);
 */
export async function runCheck(
  check: FileToCopy[],
  work: FileToCopy[],
  signal?: AbortSignal,
  limits?: Partial<SandboxLimits>,
): Promise<CheckResult> {
  const folder = await UntrustedFolder.create();
  try {
    const inside = (name: string): string => join(folder.path, name);
    await Promise.all(['work', 'marks'].map((name) => mkdir(inside(name))));
    const tools = TOOLS.map((name) => ({
      name,
      read: () => createReadStream(packageFile(`src/platform/sandbox/check-tools/${name}`)),
    }));
    // All may be run, since the bank keeps no file modes.
    for (const [place, files] of Object.entries({ check: await Promise.all(check.map(runnable)), work, tools }))
      for (const { name, read } of files) await folder.write(`${place}/${name}`, read(), 0o755);

    const result = await runSandboxed(['sh', '-c', START], {
      folder: inside('work'),
      readOnly: [
        [inside('check'), '/check'],
        [inside('tools'), '/opt/tools'],
      ],
      writable: [[inside('marks'), '/run/marks']],
      env: ENV,
      mayNest: true,
      outputBytes: OUTPUT_BYTES,
      limits,
      signal,
    });
    signal?.throwIfAborted();
    const marks = await readdir(inside('marks'));
    if (marks.includes('unconfined'))
      return { kind: 'broken', reason: "it runs the work's code without run-work", ranWorkItself: true };
    if (marks.includes('failed')) return { kind: 'broken', reason: 'run-work could not start its sandbox' };
    // Otherwise work could escape a low score by looping or by filling the memory.
    if (result.passed && marks.length > 0)
      return { kind: 'scored', score: 0, notes: `The work's code was stopped: ${result.passed.reason}.` };
    return resultOf(result);
  } finally {
    await folder.dispose();
  }
}

/** A script that was saved on Windows does not start with its byte-order mark and carriage returns. */
async function runnable(file: FileToCopy): Promise<FileToCopy> {
  if (file.name !== 'run') return file;
  const chunks: Uint8Array[] = [];
  for await (const chunk of file.read()) chunks.push(chunk);
  const text = Buffer.concat(chunks)
    .toString('latin1')
    .replace(/^\xEF\xBB\xBF/, '');
  const script = text.startsWith('#!') ? text.replaceAll('\r\n', '\n') : text;
  return { name: file.name, read: () => [Buffer.from(script, 'latin1')] };
}

function resultOf(result: CommandResult): CheckResult {
  if (result.code !== 0 || result.passed) return { kind: 'broken', reason: failureOf(result) };
  if (Buffer.byteLength(result.stdout) > OUTPUT_BYTES) return { kind: 'broken', reason: 'it printed more than 1 MB' };
  const lines = result.stdout.trimEnd().split('\n');
  const results = lines.map(resultIn);
  const last = results.at(-1);
  if (!last) {
    const found = JSON.stringify(lines[lines.length - 1].slice(0, 200));
    return { kind: 'broken', reason: `its last line must be like {"score": 0 to 100, "notes": "…"}, and is ${found}` };
  }
  // If a check lets the work's code print, that code gains nothing by having the last word.
  const lowest = results.reduce<typeof last>((low, other) => (other && other.score < low.score ? other : low), last);
  const notes = lowest === last ? last.notes : `Several scores were printed, and the lowest counts. ${lowest.notes}`;
  return { kind: 'scored', score: lowest.score, notes: notes.trim().slice(0, LONGEST_NOTES) };
}

/** A result may follow output that lacked its line break. */
function resultIn(line: string): z.output<typeof resultSchema> | undefined {
  if (!line.includes('"score"')) return undefined;
  for (const text of [line, line.split(/(?=\{\s*"(?:score|notes)")/).at(-1) ?? ''])
    try {
      return resultSchema.safeParse(JSON.parse(text)).data;
    } catch {
      // It is not JSON.
    }
  return undefined;
}
