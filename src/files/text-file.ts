import { readFileSync, statSync } from 'node:fs';

/** A little under the longest string that Node can hold. */
const MAX_BYTES = 500 * 2 ** 20;

/** `whereToGet` completes the message for a missing file. */
export function readTextFile(path: string, whereToGet = ''): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file ${path}. ${whereToGet}`.trim());
  if (stats.isDirectory()) throw new Error(`${path} is a folder, not a file.`);
  if (stats.size > MAX_BYTES) throw new Error(`${path} is larger than ${MAX_BYTES / 2 ** 20} MB.`);
  const bytes = readFileSync(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}
