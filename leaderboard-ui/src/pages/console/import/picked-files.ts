import { basename, dirname, join, normalize } from 'node:path';
import { unzipSync } from 'fflate';
import { LIMITS } from '../../../../../src/board/limits.ts';
import { messageOf } from '../../../../../src/core/errors.ts';
import type { FileTree } from '../../../../../src/files/file-tree.ts';
import { decodeText } from '../../../../../src/files/plain-text.ts';

/** Only a web worker has it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** Files by their paths. Those of a picked folder begin with its name. */
export type PickedFiles = [path: string, content: Blob][];

export function bytesOf(path: string, content: Blob, mostBytes: number, ifLarger = ''): Uint8Array {
  if (content.size > mostBytes) throw new Error(`${path} is larger than ${mostBytes / 2 ** 20} MB. ${ifLarger}`.trim());
  try {
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(content));
  } catch {
    throw new Error(`${path} has been changed or moved since you chose it. Choose it again.`);
  }
}

/** The files of a zip, in a folder that is named after it. */
export async function unzipped(path: string, content: Blob): Promise<PickedFiles> {
  const { checkUnpackedSize } = await import('../../../../../src/board/episodes/files/zip.ts');
  const ifLarger = 'Unpack it, and choose its folder.';
  const zip = bytesOf(path, content, LIMITS.fileBytes, ifLarger);
  try {
    checkUnpackedSize(zip);
    const files = unzipSync(zip, { filter: ({ name }) => !/[/\\]$|^__MACOSX\//.test(name) });
    return Object.entries(files).map(([name, bytes]) => [join(path.replace(/\.zip$/i, ''), name), new Blob([bytes])]);
  } catch (error) {
    throw new Error(`${path} cannot be read as a zip: ${messageOf(error)}. ${ifLarger}`);
  }
}

export function treeOf(picked: PickedFiles): FileTree {
  const files = new Map(picked.map(([path, content]) => [normalize(path), content]));
  const folders = new Map<string, Set<string>>();
  for (const file of files.keys())
    for (let path = file; path !== dirname(path); path = dirname(path))
      folders.set(dirname(path), (folders.get(dirname(path)) ?? new Set<string>()).add(basename(path)));

  const contentOf = (path: string): Blob => {
    const content = files.get(path);
    if (!content) throw new Error(`${path} is not a file.`);
    return content;
  };
  return {
    isFile: (path) => files.has(path),
    isFolder: (path) => folders.has(path),
    isLink: () => false,
    realPathOf: (path) => join('/', path),
    namesIn: (folder) => [...(folders.get(folder) ?? [])],
    sizeOf: (path) => contentOf(path).size,
    bytesOf: (path, { mostBytes, ifLarger }) => bytesOf(path, contentOf(path), mostBytes, ifLarger),
    textOf: (path) => decodeText(bytesOf(path, contentOf(path), LIMITS.fileBytes), path),
    blobOf: async (path) => contentOf(path),
  };
}
