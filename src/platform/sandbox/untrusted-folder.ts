import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, closeSync, constants, createReadStream, fstatSync, lstatSync, openSync, type Stats } from 'node:fs';
import * as fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Bytes } from '../../files/store.ts';
import { isRoot, NOBODY } from './bubblewrap.ts';

/** Linux's flag to hold a file without opening it, which Node does not name. */
const O_PATH = 0o10000000;

export interface FolderEntry {
  name: string;
  /** Of the entry itself, which may be a folder, a link or a pipe. */
  stats: Stats;
}

/* Calls that only look at a name are synchronous, since a thread's round trip costs several times the call. */

/** Leads to what the descriptor holds, even if a program has since moved it and put a link in its place. */
export const pathOf = (fd: number): string => `/proc/self/fd/${fd}`;

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** For what a running program has removed or replaced meanwhile. */
export function unlessGone(error: unknown): undefined {
  if (!['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')) throw error;
}

/** Holds a real file or folder, and gives back the rights to it that a program may have taken from us. */
function hold(path: string | Buffer, kind: 'file' | 'folder'): number {
  const fd = openSync(path, O_PATH | constants.O_NOFOLLOW | (kind === 'folder' ? constants.O_DIRECTORY : 0));
  try {
    const stats = fstatSync(fd);
    if (kind === 'file' && !stats.isFile())
      throw Object.assign(new Error('It is not a plain file.'), { code: 'ENOENT' });
    const rights = kind === 'folder' ? 0o700 : 0o400;
    if ((stats.mode & rights) !== rights) chmodSync(pathOf(fd), stats.mode | rights);
    return fd;
  } catch (error) {
    closeSync(fd);
    throw error;
  }
}

/** Holds a folder, unless it has gone. */
export function holdFolder(path: string | Buffer): number | undefined {
  try {
    return hold(path, 'folder');
  } catch (error) {
    return unlessGone(error);
  }
}

async function* walk(path: string | Buffer, prefix = ''): AsyncGenerator<FolderEntry> {
  const folder = holdFolder(path);
  if (folder === undefined) return;
  try {
    // As bytes, since a name need not be UTF-8.
    for (const part of (await fs.readdir(pathOf(folder), 'buffer').catch(unlessGone)) ?? []) {
      const [name, path] = [prefix + part, Buffer.concat([Buffer.from(`${pathOf(folder)}/`), part])];
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats) yield { name, stats };
      if (stats?.isDirectory()) yield* walk(path, `${name}/`);
    }
  } finally {
    closeSync(folder);
  }
}

/** As root, we run programs as `nobody`, who must be able to change what we write. */
export const handOver = async (fd: number): Promise<void> =>
  isRoot() ? fs.chown(pathOf(fd), NOBODY, NOBODY) : undefined;

/**
 * A folder that sandboxed programs write to, perhaps at this moment. No method follows a link, in any part of a name.
 *
 * @example
 * const folder = await UntrustedFolder.create();
 * await sandbox.run(['sh', '-c', 'date > now.txt'], { folder: folder.path });
 * const now = await text(folder.read('now.txt'));
 * await folder.dispose();
 */
export class UntrustedFolder {
  #parent?: string;

  constructor(readonly path: string) {}

  /** A new one, within a private folder, since a program can open its own to every user. */
  static async create<Folder extends UntrustedFolder>(this: new (path: string) => Folder): Promise<Folder> {
    const folder = new this(join(await fs.mkdtemp(join(tmpdir(), 'collabskill-')), 'work'));
    folder.#parent = dirname(folder.path);
    await fs.mkdir(folder.path);
    return folder;
  }

  /** Each folder comes before what it holds. */
  entries(): AsyncIterable<FolderEntry> {
    return walk(this.path);
  }

  /** Fails with ENOENT or ENOTDIR unless `name` is a plain file, within real folders. */
  async *read(name: string): AsyncGenerator<Uint8Array> {
    const file = await this.at(name, false, async (path) => hold(path, 'file'));
    try {
      yield* createReadStream('', { fd: openSync(pathOf(file), 'r'), highWaterMark: 2 ** 18 });
    } finally {
      closeSync(file);
    }
  }

  /** Replaces a file or a link at once, and makes the folders above it. Fails with ENOTDIR if one is a file or a link. */
  write(name: string, bytes: Bytes, mode = 0o644): Promise<void> {
    return this.at(name, true, async (path) => {
      const draft = join(dirname(path), `.${randomUUID()}`);
      const file = await fs.open(draft, 'wx', mode);
      try {
        await fs.writeFile(file, bytes);
        await handOver(file.fd);
        await fs.rename(draft, path);
      } catch (error) {
        await fs.unlink(draft).catch(unlessGone);
        throw error;
      } finally {
        await file.close();
      }
    });
  }

  /** Deletes the folder. End its sandboxes first. */
  async dispose(): Promise<void> {
    const path = this.#parent ?? this.path;
    // Node gives up on folders that are locked or very deep.
    await fs
      .rm(path, { recursive: true, force: true })
      .catch(() => promisify(execFile)('/bin/sh', ['-c', 'chmod -R u+rwx -- "$0"; rm -rf -- "$0"', path]));
  }

  /** Gives `use` a path for `name` of which only the last part can be a link. */
  protected async at<Result>(
    name: string,
    makesFolders: boolean,
    use: (path: string) => Promise<Result>,
  ): Promise<Result> {
    const parts = name.split('/');
    if (parts.some((part) => ['', '.', '..'].includes(part)))
      throw new Error(`${JSON.stringify(name)} is not a path within the folder.`);
    let folder = hold(this.path, 'folder');
    try {
      for (const part of parts.slice(0, -1)) {
        const [parent, path] = [folder, `${pathOf(folder)}/${part}`];
        if (makesFolders)
          await fs.mkdir(path).catch((error) => {
            if (codeOf(error) !== 'EEXIST') throw error;
          });
        folder = hold(path, 'folder');
        closeSync(parent);
        if (makesFolders) await handOver(folder);
      }
      return await use(`${pathOf(folder)}/${parts.at(-1)}`);
    } finally {
      closeSync(folder);
    }
  }
}
