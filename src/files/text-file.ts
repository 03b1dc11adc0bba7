import { createReadStream, readFileSync, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { decodeText } from './plain-text.ts';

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
  decodeText(readBytes(path, { mostBytes: LARGEST_TEXT, whereToGet }), path);

const FRONT_MATTER = /^---\n(?=[\w-]+:)[\s\S]*?\n---(\n|$)/;

/** With Unix line endings, and without the block of metadata that site generators and note apps put first. */
export const readMarkdownFile = (path: string): string =>
  decodeText(readBytes(path, { mostBytes: 2 ** 20, whereToGet: 'Give the path of a Markdown file.' }), path)
    .replace(/\r\n?/g, '\n')
    .replace(FRONT_MATTER, '');

const LONGEST_MEGABYTES = 1;

/** A file of any length, line by line. Node's reader would hold a line with no end until memory ran out. */
export function readLines(path: string): AsyncIterable<string> {
  async function* pieces(): AsyncGenerator<Buffer> {
    let unbroken = 0;
    for await (const piece of createReadStream(path)) {
      unbroken = piece.includes('\n') || piece.includes('\r') ? 0 : unbroken + piece.length;
      if (unbroken > LONGEST_MEGABYTES * 2 ** 20)
        throw new Error(`${path} has a line of more than ${LONGEST_MEGABYTES} MB.`);
      yield piece;
    }
  }
  return createInterface({ input: Readable.from(pieces()), crlfDelay: Number.POSITIVE_INFINITY });
}
