import { readFileSync, statSync } from 'node:fs';
import { decodeUtf8 } from './plain-text.ts';

/** A little under the longest string that Node can hold. */
export const LARGEST_TEXT = 500 * 2 ** 20;

interface Expected {
  mostBytes?: number;
  /** Completes the message for a missing file. */
  whereToGet?: string;
  /** Completes the message for one that is too large. */
  ifLarger?: string;
}

/** Refuses what is not a file, or is too large, without reading it. */
export function checkFile(
  path: string,
  { mostBytes = Number.POSITIVE_INFINITY, whereToGet = '', ifLarger = '' }: Expected = {},
): { size: number } {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file ${path}. ${whereToGet}`.trim());
  if (stats.isDirectory()) throw new Error(`${path} is a folder, not a file.`);
  if (stats.size > mostBytes) throw new Error(`${path} is larger than ${mostBytes / 2 ** 20} MB. ${ifLarger}`.trim());
  return stats;
}

export function readBytes(path: string, expected: Expected & { mostBytes: number }): Buffer {
  checkFile(path, expected);
  return readFileSync(path);
}

export const readTextFile = (path: string, whereToGet?: string): string =>
  decodeUtf8(readBytes(path, { mostBytes: LARGEST_TEXT, whereToGet }), path);
