import { randomBytes } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { zipOf } from '../../../support/documents.ts';
import { scratchFile } from '../../../support/scratch.ts';

export const MB = 2 ** 20;

export const times = (length, make) => Array.from({ length }, (_, at) => make(at));
export const names = (length) => times(length, (at) => `n${at}`);
export const letters = (length) => 'x'.repeat(length);
export const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

/** Makes a file so large without taking room on disk. */
export function grown(path, bytes = 2 ** 33) {
  truncateSync(path, bytes);
  return path;
}

export const huge = (name, bytes) => grown(scratchFile(name, ''), bytes);

/** A small archive whose directory says that its entry unpacks to 300 MB. */
export function bomb(entry = 'xl/workbook.xml') {
  const zip = zipOf({ [entry]: randomBytes(400_000) });
  zip.writeUInt32LE(300 * MB, zip.lastIndexOf('PK\x01\x02') + 24);
  return zip;
}

export const manyEntries = () => zipOf(Object.fromEntries(names(5_001).map((name) => [name, ''])));
