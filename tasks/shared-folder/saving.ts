import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '../../src/core/errors.ts';
import type { Bytes } from '../../src/files/store.ts';
import { Room } from '../../src/gym/folder/mirror.ts';
import {
  type FileChange,
  FOLDER_LIMITS,
  type FolderNotice,
  type FolderState,
  inMegabytes,
  type LeftOut,
  pathFault,
  textOf,
} from '../../src/gym/folder/protocol.ts';
import { type FileEntry, type FileList, fileAt, type SessionBytes } from '../../src/gym/runtime/files.ts';
import { merge } from '../../src/gym/runtime/merge.ts';
import type { Changes } from '../../src/gym/runtime/workspace.ts';

/** Refuses, as soon as it shows, a file that is too large or that the session has no room to keep. */
export function withinLimits(store: SessionBytes): SessionBytes {
  const { fileBytes, historyBytes } = FOLDER_LIMITS;
  const kept = new Set<string>();
  let used = 0;
  return {
    read: (hash) => store.read(hash),
    sizeOf: (hash) => store.sizeOf(hash),
    async put(bytes) {
      let size = 0;
      async function* counted(): Bytes {
        for await (const chunk of bytes) {
          size += chunk.length;
          used += chunk.length;
          if (size > fileBytes) throw new RangeError(`it is larger than ${inMegabytes(fileBytes)}`);
          if (used > historyBytes)
            throw new RangeError(`a session keeps ${inMegabytes(historyBytes)} of versions at most`);
          yield chunk;
        }
      }
      const stored = await store.put(counted()).finally(() => (used -= size));
      if (!kept.has(stored.hash)) used += size;
      kept.add(stored.hash);
      return stored;
    },
  };
}

/** One member's changes to the folder, worked out against the files as they now are. Nothing is lost in a clash. */
export class Saving {
  readonly #files: Map<string, FileEntry>;
  readonly #room: Room;
  readonly #entries = new Map<string, FileEntry | null>();
  readonly #notices: FolderNotice[] = [];
  readonly #bytes: SessionBytes;
  readonly #member: string;

  constructor(files: FileList, bytes: SessionBytes, member: string) {
    this.#files = new Map(Object.entries(files));
    this.#room = new Room(files);
    this.#bytes = bytes;
    this.#member = member;
  }

  get changes(): Required<Pick<Changes<FolderState>, 'entries' | 'append'>> {
    return {
      entries: this.#entries.size > 0 ? { files: Object.fromEntries(this.#entries) } : {},
      append: this.#notices.length > 0 ? { notices: this.#notices } : {},
    };
  }

  /** For an author that cannot be asked to try again, so a file that clashes is kept beside the other. */
  async saveAll(changes: FileChange[], leftOut: LeftOut[]): Promise<void> {
    for (const change of changes.toSorted((a, b) => Number(Boolean(a.hash)) - Number(Boolean(b.hash)))) {
      const { path, hash } = change;
      const clash = await this.save(change);
      if (!clash) continue;
      const beside = hash && this.#pathBeside(path, hash);
      if (beside) this.#put(beside, await this.#entryOf(path, hash));
      this.#note(
        path,
        `${clash} ${beside ? `The version by ${this.#member} is kept as ${beside}.` : 'It was not deleted.'}`,
      );
    }
    for (const { path, reason } of leftOut) this.#note(path, `${path} was left out of the shared folder: ${reason}.`);
  }

  /** Resolves to what the change clashes with, if it does, and then changes nothing. Rejects if it breaks a rule. */
  async save({ path, hash, base }: FileChange): Promise<string | undefined> {
    const fault = pathFault(path);
    if (fault) throw cannotSave(path, fault);
    const present = this.#files.get(path);
    if (present?.hash === hash) return undefined;
    const entry = hash === undefined ? undefined : await this.#entryOf(path, hash);
    if (!present || present.hash === base) {
      const obstacle = !present && this.#obstacleTo(path);
      if (obstacle) return `${path} cannot be saved while there is a file ${obstacle}.`;
      this.#put(path, entry);
      return undefined;
    }
    if (hash && hash === base) return undefined;
    const merged = hash && base && (await this.#merge(base, hash, present.hash));
    if (!merged) return `${path} had been changed meanwhile.`;
    this.#put(path, merged);
    this.#note(path, `The changes by ${this.#member} to ${path} were merged with newer ones.`);
    return undefined;
  }

  async #entryOf(path: string, hash: string): Promise<FileEntry> {
    const size = await this.#bytes.sizeOf(hash);
    if (size === undefined) throw cannotSave(path, 'its bytes have not been uploaded');
    return { hash, size };
  }

  #put(path: string, entry: FileEntry | undefined): void {
    try {
      if (entry) this.#room.take(path, entry.size);
      else this.#room.free(path);
    } catch (error) {
      throw cannotSave(path, messageOf(error));
    }
    if (entry) this.#files.set(path, entry);
    else this.#files.delete(path);
    this.#entries.set(path, entry ?? null);
  }

  async #merge(...hashes: [base: string, ours: string, theirs: string]): Promise<FileEntry | undefined> {
    const texts: string[] = [];
    for (const hash of hashes) {
      const size = await this.#bytes.sizeOf(hash);
      if (size === undefined || size > FOLDER_LIMITS.mergedBytes) return undefined;
      const text = textOf(await buffer(this.#bytes.read(hash)));
      if (text === undefined) return undefined;
      texts.push(text);
    }
    const merged = merge(texts[0], texts[1], texts[2]);
    return merged === undefined ? undefined : this.#bytes.put([Buffer.from(merged)]);
  }

  /** No name can be both a file and a folder. */
  #obstacleTo(path: string): string | undefined {
    const isWithin = (inner: string, outer: string): boolean => inner[outer.length] === '/' && inner.startsWith(outer);
    for (const other of this.#files.keys()) if (isWithin(other, path) || isWithin(path, other)) return other;
    return undefined;
  }

  /** `plan (agent).md` beside `plan.md`, or a short name at the top if that cannot be. Sending it again makes no second copy. */
  #pathBeside(path: string, hash: string): string {
    const { dir, name, ext } = posix.parse(path);
    for (let copy = 1; ; copy++) {
      const mark = ` (${this.#member}${copy > 1 ? ` ${copy}` : ''})`;
      const candidates = [posix.join(dir, name + mark + ext), name + mark + ext, `copy${mark}`];
      const usable = candidates.find((candidate) => !pathFault(candidate) && !this.#obstacleTo(candidate));
      if (usable && (this.#files.get(usable)?.hash ?? hash) === hash) return usable;
    }
  }

  #note(path: string, text: string): void {
    this.#notices.push({ by: this.#member, path, text });
  }
}

export const cannotSave = (path: string, reason: string): Error =>
  new Error(`${JSON.stringify(path.slice(0, 300))} cannot be saved: ${reason}.`);

export function existing(files: FileList, path: string): FileEntry {
  const file = fileAt(files, path);
  if (!file) throw new Error(`There is no file ${JSON.stringify(path.slice(0, 300))}.`);
  return file;
}
