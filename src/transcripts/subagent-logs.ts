import { closeSync, type Dirent, openSync, readdirSync, readSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import type { LogHeader } from './format.ts';
import { identify } from './read-transcript.ts';

/** Codex's header holds all its instructions. */
const HEADER_BYTES = 256 * 1024;

/** Codex files its logs by day. */
const DAY_FOLDER = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;

/** Sub-agents' logs, by the session that started them. */
type Children = Map<string, { file: string; id?: string }[]>;

/** Finds the logs of sessions' sub-agents. Each folder is read once, however many sessions it holds. */
export class SubagentLogs {
  readonly #folders = new Map<string, Set<string>>();
  readonly #headers = new Map<string, LogHeader | undefined>();
  /** By the folder that was searched. Of Codex's days, only those from `since` were. */
  readonly #searches = new Map<string, { since: string; children: Children }>();

  /** The paths of a session's sub-agents' logs, and of theirs. `path` is the session's own log. */
  of(path: string, id: string): string[] {
    const { dir: folder, name } = parse(resolve(path));

    // Claude Code and Gemini CLI keep them in a folder that is named after the session.
    const own = [id, name].filter((candidate) => this.#foldersIn(folder).has(candidate));
    const files = new Set(own.flatMap((found) => logsUnder(join(folder, found))));

    // Codex, and Claude Code before it had that folder, leave them among the others, and name the parent inside.
    const children = this.#childrenNear(folder);
    const family = new Set([id]);
    for (const member of family) {
      for (const child of children.get(member) ?? []) {
        files.add(child.file);
        if (child.id) family.add(child.id);
      }
    }
    return [...files];
  }

  #foldersIn(folder: string): Set<string> {
    const names =
      this.#folders.get(folder) ??
      new Set(entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? entry.name : [])));
    this.#folders.set(folder, names);
    return names;
  }

  #childrenNear(folder: string): Children {
    const root = DAY_FOLDER.test(folder) ? resolve(folder, '../../..') : folder;
    const key = root === folder ? folder : join(root, '**');
    const earlier = this.#searches.get(key);
    if (earlier && earlier.since <= folder) return earlier.children;

    const children: Children = new Map();
    for (const file of root === folder ? logsIn(folder) : logsUnder(root).filter((log) => dirname(log) >= folder)) {
      if (!this.#headers.has(file)) this.#headers.set(file, identify(startOf(file))?.header);
      const { isSubagent, parent, id } = this.#headers.get(file) ?? {};
      if (!isSubagent || parent === undefined) continue;
      if (!children.has(parent)) children.set(parent, []);
      children.get(parent)?.push({ file, id });
    }
    this.#searches.set(key, { since: folder, children });
    return children;
  }
}

/** What cannot be listed or opened, such as another user's files in a shared folder, is not this session's. */
function orElse<Value>(fallback: Value, read: () => Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const entriesOf = (folder: string): Dirent[] => orElse([], () => readdirSync(folder, { withFileTypes: true }));

const logsIn = (folder: string): string[] =>
  entriesOf(folder)
    .filter((entry) => entry.isFile() && /\.jsonl?$/.test(entry.name))
    .map(({ name }) => join(folder, name));

const logsUnder = (folder: string): string[] => [
  ...logsIn(folder),
  ...entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? logsUnder(join(folder, entry.name)) : [])),
];

const startOf = (file: string): Uint8Array =>
  orElse(new Uint8Array(), () => {
    const [descriptor, start] = [openSync(file, 'r'), new Uint8Array(HEADER_BYTES)];
    try {
      return start.subarray(0, readSync(descriptor, start));
    } finally {
      closeSync(descriptor);
    }
  });
