import { randomUUID } from 'node:crypto';
import { closeSync, lstatSync, renameSync, type Stats, statSync, unlinkSync, utimesSync } from 'node:fs';
import * as fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Bytes } from '../../files/store.ts';
import type { Disk, DiskEntry } from '../../gym/folder/mirror.ts';
import { FOLDER_LIMITS } from '../../gym/folder/protocol.ts';
import { codeOf, handOver, holdFolder, pathOf, UntrustedFolder, unlessGone } from './untrusted-folder.ts';

/** No program can set a file's ctime, so an edit that restores its mtime still shows. */
const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

const statsAt = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

function stampAt(path: string): string | undefined {
  const stats = statsAt(path);
  return stats?.isFile() ? stampOf(stats) : undefined;
}

/**
 * An untrusted folder as a `FolderMirror` needs it.
 *
 * @example const mirror = new FolderMirror(seat, await MirroredFolder.create());
 */
export class MirroredFolder extends UntrustedFolder implements Disk {
  async survey(skip: (name: string) => boolean): Promise<DiskEntry[]> {
    const entries: DiskEntry[] = [];
    // The disk's own clock, which may tick coarsely or differ from ours.
    utimesSync(this.path, new Date(), new Date());
    const { ctimeMs: now } = statSync(this.path);

    async function visit(path: string, prefix: string): Promise<void> {
      const folder = holdFolder(path);
      if (folder === undefined) return;
      try {
        for (const part of (await fs.readdir(pathOf(folder)).catch(unlessGone)) ?? []) {
          if (skip(part)) continue;
          const [name, inner] = [prefix + part, `${pathOf(folder)}/${part}`];
          // A name that is not UTF-8 cannot be looked up as text.
          const stats = part.includes('\uFFFD') ? null : statsAt(inner);
          if (stats?.isFile())
            entries.push({
              name,
              kind: 'file',
              size: stats.size,
              stamp: stampOf(stats),
              isFresh: stats.ctimeMs >= now,
            });
          else if (stats === null || name.length > FOLDER_LIMITS.pathBytes) entries.push({ name, kind: 'unreadable' });
          else if (stats?.isDirectory()) await visit(inner, `${name}/`);
          else if (stats) entries.push({ name, kind: 'special' });
        }
      } finally {
        closeSync(folder);
      }
    }
    await visit(this.path, '');
    return entries;
  }

  replace(name: string, bytes: Bytes, stamp?: string): Promise<string | undefined> {
    return this.at(name, true, async (path) => {
      const draft = join(dirname(path), `.${randomUUID()}`);
      const file = await fs.open(draft, 'wx');
      try {
        await fs.writeFile(file, bytes);
        await handOver(file.fd);
        const old = statsAt(path);
        await file.chmod(old?.isFile() ? old.mode & 0o777 : 0o644);
        // Dated just before now, so that a write within this tick of the clock changes the stamp too.
        const before = ((await file.stat()).mtimeMs - 1) / 1000;
        await file.utimes(before, before);
        const { mtimeMs } = await file.stat();
        if (stampAt(path) !== stamp) return undefined;
        renameSync(draft, path);
        const stats = await file.stat();
        return stats.mtimeMs === mtimeMs ? stampOf(stats) : 'changed already';
      } finally {
        await file.close();
        await fs.unlink(draft).catch(unlessGone);
      }
    }).catch((error) => (codeOf(error) === 'EISDIR' ? undefined : unlessGone(error)));
  }

  async discard(name: string, stamp: string): Promise<boolean> {
    const isGone = await this.at(name, false, async (path) => {
      if (stampAt(path) !== stamp) return false;
      unlinkSync(path);
      return true;
    }).catch(unlessGone);
    try {
      for (let folder = dirname(name); isGone && folder !== '.'; folder = dirname(folder))
        await this.at(folder, false, fs.rmdir);
    } catch {
      // It holds something else.
    }
    return isGone ?? false;
  }
}
