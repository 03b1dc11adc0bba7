import type { EnvironmentAction } from '../runtime/action.ts';
import type { FileList } from '../runtime/files.ts';

/* What the shared folder and those who play in it agree on. The site imports it too, so it uses nothing of Node's. */

export const SHARED_FOLDER = 'shared-folder';

export type CommandRun = { by: string; command: string; exitCode: number; output: string };

/** Something about a file that its author did not intend: a merge, a copy kept beside it, or its being left out. */
export type FolderNotice = { by: string; path: string; text: string };

/** The shared components. */
export type FolderState = { files: FileList; commands: readonly CommandRun[]; notices: readonly FolderNotice[] };

/** Each member's own components. */
export type FolderOwnState = { open_file: { path: string; page: number; pages: number; text: string } | null };

export const FOLDER_ACTIONS = {
  /** `path`. Private: it sets `open_file`. */
  read: 'READ_FILE',
  /** `path`, `page`. */
  readPage: 'READ_PAGE',
  /** `path`, `text`. It is based on the action's `basedOn`, or else on the version that its author last read or wrote. */
  write: 'WRITE_FILE',
  /** `path`. */
  delete: 'DELETE_FILE',
  /** `command`. */
  run: 'RUN_COMMAND',
  /** `round`, from 1, or 0 for the start. */
  restore: 'RESTORE_ROUND',
  /** Made by `saveAction`. */
  save: 'SAVE_FILES',
} as const;

const MB = 2 ** 20;

export const FOLDER_LIMITS = {
  files: 2_000,
  fileBytes: 100 * MB,
  folderBytes: 400 * MB,
  /** Every version of every file of one session. */
  historyBytes: 2_048 * MB,
  /** In UTF-8, which is how disks count. */
  pathBytes: 255,
  /** Longer texts are not merged. */
  mergedBytes: 2 * MB,
} as const;

export const inMegabytes = (bytes: number): string => `${bytes / MB} MB`;

/** What tools keep for themselves. It stays on the disk where it was made, and is nobody's work. */
const UNSHARED =
  /^(\.(git|venv|cache|claude|codex|gemini|pytest_cache|mypy_cache|ruff_cache|ipynb_checkpoints|DS_Store)|node_modules|__pycache__|Thumbs\.db|~\$.*|\.~lock\..*)$/i;

export const isUnshared = (path: string): boolean => path.split('/').some((part) => UNSHARED.test(part));

/** Why no shared file may have this path, as a clause. */
export function pathFault(path: string): string | undefined {
  if (new TextEncoder().encode(path).length > FOLDER_LIMITS.pathBytes)
    return `its path is longer than ${FOLDER_LIMITS.pathBytes} bytes`;
  if (/[\p{Cc}\p{Cs}\\]/u.test(path)) return 'its path has a backslash or a control character';
  if (/^[a-z]:/i.test(path) || path.split('/').some((part) => ['', '.', '..'].includes(part.trim())))
    return 'its path must lie within the folder, as notes/plan.md does';
  return isUnshared(path) ? 'that name is one that tools keep for themselves' : undefined;
}

/** The file's exact text, or undefined if it is no UTF-8 text. A PDF may be all ASCII, but its offsets survive no edit. */
export function textOf(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    return text.includes('\0') || text.startsWith('%PDF-') ? undefined : text;
  } catch {
    return undefined;
  }
}

export interface FileChange {
  path: string;
  /** Of the new content, which is already among the session's bytes. Absent to delete the file. */
  hash?: string;
  /** The hash of the version that was changed. Absent for a new file. */
  base?: string;
}

export interface LeftOut {
  path: string;
  /** A clause, such as "it is a link". */
  reason: string;
}

/**
 * Saves files that have been put among the seat's bytes. If a teammate has changed one since its `base`, the two texts are
 * merged, or else both versions are kept, and a notice says which.
 *
 * @example
 * const { hash } = await seat.files.put([bytes]);
 * await seat.submit(saveAction([{ path: 'budget.xlsx', hash, base: downloaded.hash }]));
 */
export const saveAction = (changes: FileChange[], leftOut: LeftOut[] = []): EnvironmentAction => ({
  type: 'task',
  name: FOLDER_ACTIONS.save,
  args: {
    paths: changes.map(({ path }) => path),
    hashes: changes.map(({ hash = '' }) => hash),
    bases: changes.map(({ base = '' }) => base),
    left_out: leftOut.map(({ path }) => path),
    reasons: leftOut.map(({ reason }) => reason),
  },
});
