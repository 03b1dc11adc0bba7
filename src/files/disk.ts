import { lstatSync, openAsBlob, readdirSync, realpathSync, statSync } from 'node:fs';
import type { FileTree } from './file-tree.ts';
import { readBytes, readTextFile } from './text-file.ts';

/** This machine's files. */
export const disk: FileTree = {
  isFile: (path) => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false,
  isFolder: (path) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false,
  isLink: (path) => lstatSync(path).isSymbolicLink(),
  realPathOf: (path) => realpathSync(path),
  namesIn: (folder) => readdirSync(folder),
  sizeOf: (path) => statSync(path).size,
  bytesOf: readBytes,
  textOf: readTextFile,
  blobOf: openAsBlob,
};
