import { createHash } from 'node:crypto';
import { isOutage, messageOf } from '../../core/errors.ts';
import type { Bytes } from '../../files/store.ts';
import { LIMITS } from '../runtime/action.ts';
import { type FileList, fileAt, type SessionBytes } from '../runtime/files.ts';
import type { Seat } from '../runtime/member.ts';
import {
  type FileChange,
  FOLDER_LIMITS,
  type FolderNotice,
  type FolderState,
  inMegabytes,
  isUnshared,
  type LeftOut,
  pathFault,
  saveAction,
} from './protocol.ts';

export type DiskEntry =
  /** Any write gives the file a new `stamp`, unless it `isFresh`: changed within the present tick of the disk's clock. */
  | { name: string; kind: 'file'; size: number; stamp: string; isFresh: boolean }
  /** `special` is a link, a pipe or the like. An `unreadable` file or folder may still hold work. */
  | { name: string; kind: 'special' | 'unreadable' };

/** A directory that other programs write to at any time. Nothing here follows a link. */
export interface Disk {
  /** Everything but the folders themselves, without the files and folders whose names are skipped. */
  survey(skip: (name: string) => boolean): Promise<DiskEntry[]>;
  read(name: string): AsyncIterable<Uint8Array>;
  /**
   * Writes a file in one step, if it still has the `stamp`, or is still no file if none is given. Resolves to a new stamp
   * that is not fresh, or to undefined if the file has changed or something is in its way.
   */
  replace(name: string, bytes: Bytes, stamp?: string): Promise<string | undefined>;
  /** Removes a file if it still has the `stamp`, and the folders that this leaves empty. */
  discard(name: string, stamp: string): Promise<boolean>;
}

interface Seen {
  hash: string;
  size: number;
  stamp: string;
  isFresh: boolean;
}

export interface Snapshot {
  /** Deletions first. The new bytes are stored. */
  changes: FileChange[];
  /** Only what has not been reported before. */
  leftOut: LeftOut[];
}

/** The most left-out files that one snapshot names. */
const NAMED = 20;

/** A copy of the shared files on a disk, which knows the version that each was taken from. Make one call at a time. */
export class WorkingCopy {
  readonly #disk: Disk;
  readonly #bytes: Pick<SessionBytes, 'put' | 'read'>;
  /** By path, the hash on which the disk and the session last agreed. */
  readonly #bases = new Map<string, string>();
  #seen = new Map<string, Seen>();
  #reported = new Set<string>();

  constructor(disk: Disk, bytes: Pick<SessionBytes, 'put' | 'read'>) {
    this.#disk = disk;
    this.#bytes = bytes;
  }

  /** Brings the disk up to `files`, except where it has changes of its own. Resolves to the paths that it changed. */
  async update(files: FileList): Promise<string[]> {
    const paths = new Set([...this.#bases.keys(), ...Object.keys(files)]);
    const behind = [...paths].filter((path) => this.#bases.get(path) !== fileAt(files, path)?.hash);
    if (behind.length === 0) return [];
    await this.#scan();
    const updated: string[] = [];
    for (const path of behind.sort(deletionsFirst((path) => fileAt(files, path)))) {
      const [seen, wanted] = [this.#seen.get(path), fileAt(files, path)];
      if (seen?.hash !== wanted?.hash) {
        if (seen?.hash !== this.#bases.get(path)) continue;
        if (wanted) {
          const stamp = await this.#disk.replace(path, this.#bytes.read(wanted.hash), seen?.stamp);
          if (stamp === undefined) continue;
          this.#seen.set(path, { ...wanted, stamp, isFresh: false });
        } else if (!(await this.#disk.discard(path, (seen as Seen).stamp))) continue;
        updated.push(path);
      }
      this.markSaved([{ path, hash: wanted?.hash }]);
    }
    return updated;
  }

  /** What has changed on the disk, as far as it fits beside the shared `files`. Only files with new stamps are read. */
  async snapshot(files: FileList): Promise<Snapshot> {
    const { leftOut, isUnknown } = await this.#scan();
    const room = new Room(files);
    const changes: FileChange[] = [];
    for (const [path, base] of this.#bases) {
      if (this.#seen.has(path) || isUnknown(path)) continue;
      changes.push({ path, base });
      room.free(path);
    }
    for (const [path, { hash, size }] of this.#seen) {
      const base = this.#bases.get(path);
      if (hash === base) continue;
      try {
        room.take(path, size);
        changes.push({ path, base, hash: (await this.#bytes.put(this.#disk.read(path))).hash });
      } catch (error) {
        if (isOutage(error)) throw error;
        leftOut.push({ path, reason: messageOf(error) });
      }
    }
    return { changes, leftOut: this.#unreported(leftOut) };
  }

  /** Call it once the session has taken a snapshot's changes. Until then, every snapshot repeats them. */
  markSaved(changes: FileChange[]): void {
    for (const { path, hash } of changes) {
      if (hash === undefined) this.#bases.delete(path);
      else this.#bases.set(path, hash);
    }
  }

  async #scan(): Promise<{ leftOut: LeftOut[]; isUnknown(path: string): boolean }> {
    const [before, leftOut, unknown] = [this.#seen, [] as LeftOut[], [] as string[]];
    const seen = new Map<string, Seen>();
    let newFiles = 0;
    for (const entry of await this.#disk.survey(isUnshared)) {
      const { name: path } = entry;
      const known = before.get(path);
      if (entry.kind === 'file' && known?.stamp === entry.stamp && !known.isFresh) {
        seen.set(path, known);
        continue;
      }
      const isTooMany = !this.#bases.has(path) && ++newFiles > FOLDER_LIMITS.files;
      const fault = isTooMany ? TOO_MANY : faultOf(entry);
      const hash = fault ? undefined : await hashOf(this.#disk.read(path)).catch(() => undefined);
      if (entry.kind === 'file' && hash) seen.set(path, { ...entry, hash });
      else {
        leftOut.push({ path, reason: fault ?? UNREADABLE });
        if (entry.kind !== 'special' && !isTooMany) unknown.push(path);
      }
    }
    this.#seen = seen;
    return { leftOut, isUnknown: (path) => unknown.some((start) => `${path}/`.startsWith(`${start}/`)) };
  }

  #unreported(leftOut: LeftOut[]): LeftOut[] {
    const fresh = leftOut.filter(({ path }) => !this.#reported.has(path));
    this.#reported = new Set(leftOut.map(({ path }) => path));
    const named = fresh.slice(0, NAMED).map(({ path, reason }) => ({ path: path.slice(0, 300), reason }));
    if (fresh.length > NAMED) named[NAMED - 1].reason += `. So were ${fresh.length - NAMED} more files`;
    return named;
  }
}

const UNREADABLE = 'it cannot be read';
const TOO_LARGE = `it is larger than ${inMegabytes(FOLDER_LIMITS.fileBytes)}`;
const TOO_MANY = `the folder holds ${FOLDER_LIMITS.files} files at most`;

function faultOf(entry: DiskEntry): string | undefined {
  if (entry.kind !== 'file') return entry.kind === 'special' ? 'it is a link or a special file' : UNREADABLE;
  return entry.size > FOLDER_LIMITS.fileBytes ? TOO_LARGE : pathFault(entry.name);
}

/** A deleted file may be in the way of a new folder. */
const deletionsFirst =
  (remains: (path: string) => unknown) =>
  (a: string, b: string): number =>
    Number(Boolean(remains(a))) - Number(Boolean(remains(b)));

async function hashOf(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of bytes) hash.update(chunk);
  return hash.digest('hex');
}

/** What the folder can still take. */
export class Room {
  readonly #sizes: Map<string, number>;
  #bytes = 0;

  constructor(files: FileList) {
    this.#sizes = new Map(Object.entries(files).map(([path, { size }]) => [path, size]));
    for (const size of this.#sizes.values()) this.#bytes += size;
  }

  free(path: string): void {
    this.#bytes -= this.#sizes.get(path) ?? 0;
    this.#sizes.delete(path);
  }

  /** Throws a clause that names the limit, if the file does not fit. */
  take(path: string, size: number): void {
    const bytes = this.#bytes - (this.#sizes.get(path) ?? 0) + size;
    if (size > FOLDER_LIMITS.fileBytes) throw new Error(TOO_LARGE);
    if (!this.#sizes.has(path) && this.#sizes.size >= FOLDER_LIMITS.files) throw new Error(TOO_MANY);
    if (bytes > FOLDER_LIMITS.folderBytes)
      throw new Error(`the folder holds ${inMegabytes(FOLDER_LIMITS.folderBytes)} at most`);
    this.#bytes = bytes;
    this.#sizes.set(path, size);
  }
}

export interface Pushed {
  /** The paths that were saved or deleted. */
  saved: string[];
  /** What was merged, kept beside a teammate's version, or left out. */
  notices: FolderNotice[];
  /** Why the session took no more, as when it is not this member's turn. The next push tries again. */
  error?: string;
}

/** So many changes fit in one action, even with the longest paths. */
const CHANGES_IN_AN_ACTION = Math.floor(LIMITS.actionLength / 1000);

/**
 * Keeps a directory and a session's folder in step, through nothing but a seat. Calls may overlap: they run in turn.
 *
 * @example
 * const mirror = new FolderMirror(seat, directory);
 * await mirror.pull();
 * await letTheAgentWork();
 * const { notices } = await mirror.push();
 */
export class FolderMirror {
  readonly #seat: Pick<Seat, 'briefing' | 'view' | 'submit'>;
  readonly #copy: WorkingCopy;
  #last: Promise<unknown> = Promise.resolve();

  constructor(seat: Pick<Seat, 'briefing' | 'view' | 'submit' | 'files'>, disk: Disk) {
    if (!seat.files) throw new Error('This session has no shared folder.');
    this.#seat = seat;
    this.#copy = new WorkingCopy(disk, seat.files);
  }

  /** Writes teammates' changes to the disk, and resolves to their paths. A file with unsaved changes waits for a push. */
  pull(): Promise<string[]> {
    return this.#inTurn(() => this.#copy.update(this.#state.files));
  }

  /** Saves the disk's changes as this member's. It costs a step if there are any. */
  push(): Promise<Pushed> {
    return this.#inTurn(async () => {
      const { files, notices: earlier } = this.#state;
      const { changes, leftOut } = await this.#copy.snapshot(files);
      const saved: string[] = [];
      let error: string | undefined;
      while (error === undefined && changes.length + leftOut.length > 0) {
        const batch = changes.splice(0, CHANGES_IN_AN_ACTION);
        const receipt = await this.#seat.submit(saveAction(batch, leftOut.splice(0)));
        if (receipt.ok) {
          this.#copy.markSaved(batch);
          saved.push(...batch.map(({ path }) => path));
        } else error = receipt.error;
      }
      const notices = this.#state.notices.slice(earlier.length).filter(({ by }) => by === this.#seat.briefing.name);
      return { saved, notices, error };
    });
  }

  /** Pushes and then pulls, after which the disk and the folder are alike. */
  async sync(): Promise<Pushed & { received: string[] }> {
    return { ...(await this.push()), received: await this.pull() };
  }

  get #state(): FolderState {
    return this.#seat.view().shared as FolderState;
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(work, work);
    this.#last = result;
    return result;
  }
}
