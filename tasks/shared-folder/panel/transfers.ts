import { useEffect, useState } from 'preact/hooks';
import { explain } from '../../../leaderboard-ui/src/errors.ts';
import { readKept, writeKept } from '../../../leaderboard-ui/src/kept.ts';
import type { Connection } from '../../../leaderboard-ui/src/pages/live/connection.ts';
import { saveFile } from '../../../leaderboard-ui/src/save-file.ts';
import { useKeptFiles } from '../../../leaderboard-ui/src/use-kept.ts';
import { FOLDER_LIMITS, inMegabytes, pathFault, saveAction } from '../../../src/gym/folder/protocol.ts';
import { type FileList, fileAt } from '../../../src/gym/runtime/files.ts';
import { folderOf } from './changes.ts';

/* Work in the person's own programs. An upload is a change to the version that they last had, so it undoes nothing unseen. */

const keyOf = ({ keptAs }: Connection, path: string): string => `${keptAs} own copy ${path}`;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export async function download(connection: Connection, path: string, hash: string): Promise<string> {
  saveFile(nameOf(path), await connection.client.download(hash));
  writeKept(keyOf(connection, path), hash);
  return '';
}

export async function downloadAll(connection: Connection, files: FileList): Promise<string> {
  const { Zip, ZipPassThrough } = await import('fflate');
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk as Uint8Array<ArrayBuffer>));
  for (const [path, { hash }] of Object.entries(files)) {
    const entry = new ZipPassThrough(path);
    // Marked as from Unix, with a file's usual mode: unzip takes the names in a DOS archive for a code page's.
    zip.add(Object.assign(entry, { os: 3, attrs: 0o644 << 16 }));
    entry.push(new Uint8Array(await (await connection.client.download(hash)).arrayBuffer()), true);
  }
  zip.end();
  saveFile(`${connection.start.subject?.task ?? 'folder'}.zip`, new Blob(chunks));
  for (const [path, { hash }] of Object.entries(files)) writeKept(keyOf(connection, path), hash);
  return '';
}

export interface Uploads {
  /** The paths that have yet to arrive. */
  waiting: string[];
  faults: string[];
  /** Each under its own name. */
  add(files: File[]): Promise<void>;
  /** In place of the file at `path`, whatever its own name. */
  replace(path: string, file: File): Promise<void>;
}

/** The browser keeps each file until it is in the folder, through any reload or restart. */
export function useUploads(connection: Connection): Uploads {
  const [queue = [], setQueue] = useKeptFiles(`${connection.keptAs} uploads`);
  const [faults, setFaults] = useState<string[]>([]);
  const [next] = queue;

  async function deliver(file: File): Promise<void> {
    const { name: path } = file;
    try {
      const { hash } = await connection.client.upload(file);
      await connection.perform(saveAction([{ path, hash, base: readKept(keyOf(connection, path)) }]));
      writeKept(keyOf(connection, path), hash);
    } catch (error) {
      if (!connection.isOpen) return;
      setFaults((last) => [...last, `${path} was not uploaded. ${explain(error as Error)}`]);
    }
    await setQueue((last) => last.filter((other) => other !== file));
  }
  useEffect(() => void (next && deliver(next)), [next]);

  async function enqueue(files: [path: string, file: File][]): Promise<void> {
    const faultOf = ([path, { size }]: [string, File]): string | undefined =>
      size > FOLDER_LIMITS.fileBytes ? `it is larger than ${inMegabytes(FOLDER_LIMITS.fileBytes)}` : pathFault(path);
    setFaults(files.filter(faultOf).map((picked) => `${picked[0]} cannot be uploaded: ${faultOf(picked)}.`));
    // Copied now, since a browser cannot read a picked file once it has been saved again.
    const fit = files.filter((picked) => !faultOf(picked));
    const copies = await Promise.all(fit.map(async ([path, file]) => new File([await file.arrayBuffer()], path)));
    await setQueue((last) => [...last, ...copies]);
  }

  return {
    waiting: queue.map(({ name }) => name),
    faults,
    add: (files) => enqueue(files.map((file) => [file.name.normalize(), file])),
    replace(path, file) {
      const key = keyOf(connection, path);
      writeKept(key, readKept(key) ?? fileAt(folderOf(connection).files, path)?.hash);
      return enqueue([[path, file]]);
    },
  };
}
