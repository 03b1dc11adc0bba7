import { unzipSync } from 'fflate';
import { DOCUMENT_LIMITS, DocumentFault } from './content.ts';
import { isSafeName } from './named-file.ts';

export type Entries = Map<string, Uint8Array>;

/** What a file has unpacked to so far, the archives within it included. */
export interface Unpacked {
  entries: number;
  bytes: number;
}

/** Windows writes `\`, and some tools begin each name with `./`. */
const tidy = (name: string): string => name.replaceAll('\\', '/').replace(/^(\.\/)+/, '');

/** Reads only the archive's directory. No entry is ever unpacked past the size that it states there. */
export function checkArchive(bytes: Uint8Array, unpacked: Unpacked = { entries: 0, bytes: 0 }): void {
  const { archiveEntries, unpackedBytes } = DOCUMENT_LIMITS;
  unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      unpacked.bytes += Math.max(size, originalSize);
      if (++unpacked.entries > archiveEntries)
        throw new DocumentFault('too-large', `holds more than ${archiveEntries} files`);
      if (unpacked.bytes > unpackedBytes)
        throw new DocumentFault('too-large', `unpacks to more than ${unpackedBytes / 2 ** 20} MB`);
      const path = tidy(name).replace(/\/$/, '');
      if (path !== '' && !isSafeName(path))
        throw new DocumentFault('unreadable', `holds ${JSON.stringify(name.slice(0, 80))}, which is not a safe name`);
      return false;
    },
  });
}

/** Into memory, never onto a disk. */
export function unpack(bytes: Uint8Array, unpacked?: Unpacked): Entries {
  checkArchive(bytes, unpacked);
  const files = unzipSync(bytes, { filter: ({ name }) => !/[/\\]$/.test(name) });
  return new Map(Object.entries(files).map(([name, content]) => [tidy(name), content]));
}
