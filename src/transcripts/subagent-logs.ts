import { closeSync, type Dirent, openSync, readdirSync, readSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { LARGEST_TEXT, readBytes } from '../files/text-file.ts';
import { identify } from './read-transcript.ts';

/** Codex's header holds all its instructions. */
const HEADER_BYTES = 256 * 1024;

/** Codex files its logs by day. */
const DAY_FOLDER = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;

/** The logs of a session's sub-agents, and of theirs, one at a time. `bytes` is the session's own log, read from `path`. */
export function* subagentLogs(path: string, bytes: Uint8Array): Generator<Uint8Array> {
  const { id } = identify(bytes)?.header ?? {};
  if (id === undefined) return;
  const { dir: folder, name } = parse(resolve(path));

  // Claude Code and Gemini CLI keep them in a folder that is named after the session.
  const own = entriesOf(folder).filter((entry) => entry.isDirectory() && [id, name].includes(entry.name));
  const files = new Set(own.flatMap((entry) => logsUnder(join(folder, entry.name))));

  // Codex, and Claude Code before it had that folder, leave them among the others, and name the parent inside.
  const nearby = DAY_FOLDER.test(folder)
    ? logsUnder(resolve(folder, '../../..')).filter((file) => dirname(file) >= folder)
    : logsIn(folder);
  const headers = nearby.map((file) => ({ file, ...identify(startOf(file))?.header }));
  const family = new Set([id]);
  for (const member of family) {
    for (const child of headers.filter(({ isSubagent, parent }) => isSubagent && parent === member)) {
      files.add(child.file);
      if (child.id) family.add(child.id);
    }
  }
  for (const file of files) yield readBytes(file, { mostBytes: LARGEST_TEXT });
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
