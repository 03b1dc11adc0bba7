import { type ChildProcess, fork } from 'node:child_process';
import pLimit from 'p-limit';
import { Outage } from '../core/errors.ts';
import { DOCUMENT_LIMITS, type DocumentReader, type ExtractionResult } from '../task-bank/documents/content.ts';
import { packageFile } from './package-files.ts';

const inTurn = pLimit(2);

/** For one file. */
interface Allowance {
  seconds: number;
  heapMegabytes: number;
}

/** Reads in another process, so that no document can stall this one, exhaust its memory or see its keys. */
export const documentReader =
  (allowance: Allowance = DOCUMENT_LIMITS): DocumentReader =>
  (sources, signal, take) =>
    inTurn(async () => {
      let child: ChildProcess | undefined;
      try {
        for (const source of sources) {
          if (source.size > DOCUMENT_LIMITS.fileBytes) {
            take(source, {
              reason: 'too-large',
              message: `${source.name} is larger than ${DOCUMENT_LIMITS.fileBytes / 2 ** 20} MB.`,
            });
            continue;
          }
          const file = { name: source.name, bytes: await source.bytes() };
          signal?.throwIfAborted();
          if (!child?.connected) child = start(allowance);
          take(source, await readIn(child, file, allowance, signal));
        }
      } finally {
        child?.kill('SIGKILL');
      }
    });

const start = ({ heapMegabytes }: Allowance): ChildProcess =>
  fork(packageFile('dist/document-process.js'), {
    env: {},
    execArgv: [`--max-old-space-size=${heapMegabytes}`],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });

function readIn(
  child: ChildProcess,
  file: { name: string },
  { seconds, heapMegabytes }: Allowance,
  signal?: AbortSignal,
): Promise<ExtractionResult> {
  const kill = (): boolean => child.kill('SIGKILL');
  const allowance = `${seconds} s or ${heapMegabytes} MB of memory`;
  const deadline = setTimeout(kill, seconds * 1000);
  signal?.addEventListener('abort', kill);
  return new Promise<ExtractionResult>((resolve, reject) => {
    child.removeAllListeners('close').removeAllListeners('error');
    child.once('message', resolve);
    child.on('error', ({ message }) => reject(new Outage(`The document reader did not start: ${message}`)));
    child.once('close', (code, cause) => {
      if (signal?.aborted) reject(signal.reason);
      // Ctrl-C reaches the child too, and says nothing about the file.
      else if (cause === 'SIGINT' || cause === 'SIGTERM') reject(new Outage('The document reader was stopped.'));
      else if (code !== null) resolve({ reason: 'unreadable', message: `${file.name} made its reader fail.` });
      else resolve({ reason: 'too-large', message: `${file.name} takes more than ${allowance} to read.` });
    });
    // A send fails only if the child has ended, which `close` reports.
    child.send(file, () => {});
  }).finally(() => {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', kill);
  });
}
