import { Zip, ZipDeflate } from 'fflate';

export type ZipEntry = [path: string, content: string | AsyncIterable<string | Uint8Array>];

/** A ZIP file, a piece at a time. With a `day` such as 2026-03-01 to date its files by, its bytes are always the same. */
export async function* writeZip(
  entries: Iterable<ZipEntry> | AsyncIterable<ZipEntry>,
  day?: string,
): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  const chunks: Uint8Array[] = [];
  const zip = new Zip((_error, chunk) => chunks.push(chunk));
  for await (const [path, content] of entries) {
    const file = new ZipDeflate(path);
    // ZIP keeps local times, so this one has no zone.
    if (day) file.mtime = `${day}T12:00:00`;
    zip.add(file);
    for await (const piece of typeof content === 'string' ? [content] : content) {
      file.push(typeof piece === 'string' ? encoder.encode(piece) : piece);
      yield* chunks.splice(0);
    }
    file.push(new Uint8Array(), true);
  }
  zip.end();
  yield* chunks;
}
