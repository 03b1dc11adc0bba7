import { type ChildProcess, fork } from 'node:child_process';
import pLimit from 'p-limit';
import { messageOf, Outage } from '../core/errors.ts';
import {
  DOCUMENT_LIMITS,
  type DocumentReader,
  type DocumentSource,
  type ExtractionResult,
  type PagePictures,
  type Printable,
  type SheetCells,
} from '../task-bank/documents/content.ts';
import type { Extracted, extract, Recalculated } from '../task-bank/documents/extract.ts';
import type { LibreOffice } from './libreoffice.ts';
import { packageFile } from './package-files.ts';

const inTurn = pLimit(2);

/** For one file. */
interface Allowance {
  seconds: number;
  heapMegabytes: number;
}

type Request = Parameters<typeof extract>;

/**
 * Reads in another process, so that no document can stall this one, exhaust its memory or see its keys. With
 * `libreOffice`, it also recalculates workbooks and makes pictures of pages, and `warn` hears why if that fails.
 */
export const documentReader =
  (
    allowance: Allowance = DOCUMENT_LIMITS,
    libreOffice?: LibreOffice,
    warn?: (message: string) => void,
  ): DocumentReader =>
  (sources, signal, take) =>
    inTurn(async () => {
      let child: ChildProcess | undefined;
      const read = (...request: Request): Promise<Extracted> => {
        signal?.throwIfAborted();
        if (!child?.connected) child = start(allowance);
        return readIn(child, request, allowance, signal);
      };
      /** Each document that is printed takes at least one of the pictures that a judge can be sent. */
      let mostPages: number = DOCUMENT_LIMITS.images;

      const goWithout =
        (what: string) =>
        (error: unknown): undefined => {
          signal?.throwIfAborted();
          warn?.(`LibreOffice or its sandbox failed, so the judges get no ${what}: ${messageOf(error)}`);
        };

      async function readSource({
        name,
        size,
        bytes: load,
        wantsPages,
        wantsSheets,
      }: DocumentSource): Promise<ExtractionResult> {
        if (size > DOCUMENT_LIMITS.fileBytes)
          return { reason: 'too-large', message: `${name} is larger than ${DOCUMENT_LIMITS.fileBytes / 2 ** 20} MB.` };
        const bytes = await load();
        const saved = await read(name, bytes);
        if (!('parts' in saved)) return saved;
        const sheetsIn = (documents: Printable[]): { sheets?: SheetCells[] } =>
          wantsSheets ? { sheets: documents.find((document) => document.name === name)?.workbook?.sheets } : {};
        if (!libreOffice) return { parts: saved.parts, ...sheetsIn(saved.printables) };

        const copies = await recalculate(libreOffice, saved.printables, goWithout('recalculated results'), signal);
        const reread = copies.size > 0 ? await read(name, bytes, copies) : saved;
        const { parts, printables } = 'parts' in reread ? reread : saved;
        const pages: PagePictures[] = [];
        const deadline = within(libreOffice.seconds, signal);
        for (const document of wantsPages ? printables : []) {
          const printing = mostPages > 0 ? libreOffice.print(document, mostPages--, deadline) : undefined;
          pages.push((await printing?.catch(goWithout('pictures of pages'))) ?? { name: document.name, images: [] });
        }
        return { parts, pages, ...sheetsIn(printables) };
      }

      try {
        for (const source of sources) take(source, await readSource(source));
      } finally {
        child?.kill('SIGKILL');
      }
    });

/** A workbook that LibreOffice fails on is left out, and so keeps its saved results. */
async function recalculate(
  libreOffice: LibreOffice,
  documents: Printable[],
  onFailure: (error: unknown) => undefined,
  signal?: AbortSignal,
): Promise<Recalculated> {
  const copies: Recalculated = new Map();
  const deadline = within(libreOffice.seconds, signal);
  for (const { name, bytes, workbook } of documents) {
    if (!workbook?.hasFormulas) continue;
    const copy = await libreOffice.recalculate(bytes, deadline).catch(onFailure);
    if (copy) copies.set(name, copy);
  }
  return copies;
}

/** With a timer of our own, since Node 20 may collect an `AbortSignal.timeout` that only `AbortSignal.any` holds. */
function within(seconds: number, signal?: AbortSignal): AbortSignal {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), seconds * 1000).unref();
  return AbortSignal.any(signal ? [timeout.signal, signal] : [timeout.signal]);
}

const start = ({ heapMegabytes }: Allowance): ChildProcess =>
  fork(packageFile('dist/document-process.js'), {
    env: {},
    execArgv: [`--max-old-space-size=${heapMegabytes}`],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });

function readIn(
  child: ChildProcess,
  request: Request,
  { seconds, heapMegabytes }: Allowance,
  signal?: AbortSignal,
): Promise<Extracted> {
  const [name] = request;
  const kill = (): boolean => child.kill('SIGKILL');
  const allowance = `${seconds} s or ${heapMegabytes} MB of memory`;
  const deadline = setTimeout(kill, seconds * 1000);
  signal?.addEventListener('abort', kill);
  return new Promise<Extracted>((resolve, reject) => {
    child.removeAllListeners('close').removeAllListeners('error');
    child.once('message', resolve);
    child.on('error', ({ message }) => reject(new Outage(`The document reader did not start: ${message}`)));
    child.once('close', (code, cause) => {
      if (signal?.aborted) reject(signal.reason);
      // Ctrl-C reaches the child too, and says nothing about the file.
      else if (cause === 'SIGINT' || cause === 'SIGTERM') reject(new Outage('The document reader was stopped.'));
      else if (code !== null) resolve({ reason: 'unreadable', message: `${name} made its reader fail.` });
      else resolve({ reason: 'too-large', message: `${name} takes more than ${allowance} to read.` });
    });
    // A send fails only if the child has ended, which `close` reports.
    child.send(request, () => {});
  }).finally(() => {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', kill);
  });
}
