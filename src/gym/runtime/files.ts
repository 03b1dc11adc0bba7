import type { Bytes, StoredFile } from '../../files/store.ts';
import type { Json } from './json.ts';

/* A deliverable that is files. The state lists them by hash, and their bytes are kept beside the log. */

export type FileEntry = { readonly hash: string; readonly size: number };

/** By path, with `/` between its parts. Look a path up with `fileAt`, since a file may be called `constructor`. */
export type FileList = { readonly [path: string]: FileEntry };

/** The bytes of one session's files, by their SHA-256. It knows no other session's, and none of a task's answers. */
export interface SessionBytes {
  /** Keeping the same bytes again changes nothing. If `bytes` fails, nothing is kept. */
  put(bytes: Bytes): Promise<StoredFile>;
  read(hash: string): AsyncIterable<Uint8Array>;
  /** Undefined if the session has no such file. */
  sizeOf(hash: string): Promise<number | undefined>;
}

export const fileAt = (files: FileList, path: string): FileEntry | undefined =>
  Object.hasOwn(files, path) ? files[path] : undefined;

/** Whether a deliverable is files, and not a text. */
export const isFileList = (value: Json | undefined): value is FileList =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export interface FileDifference {
  path: string;
  /** Absent for a new file. */
  before?: FileEntry;
  /** Absent for a deleted file. */
  after?: FileEntry;
}

/** In the order of their paths. */
export const differences = (before: FileList, after: FileList): FileDifference[] =>
  Object.keys({ ...before, ...after })
    .filter((path) => fileAt(before, path)?.hash !== fileAt(after, path)?.hash)
    .sort()
    .map((path) => ({ path, before: fileAt(before, path), after: fileAt(after, path) }));

/**
 * A deliverable as text, which is blank if nothing is delivered. For files, it lists those that differ from the `first`
 * ones, so two folders are alike just if their texts are.
 */
export function deliveredText(first: Json, now: Json): string {
  if (!isFileList(first) || !isFileList(now)) return String(now);
  return differences(first, now)
    .map(({ path, after }) => `${after?.hash ?? 'deleted'}  ${path}`)
    .join('\n');
}
