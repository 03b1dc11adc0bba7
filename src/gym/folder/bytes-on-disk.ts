import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { SessionBytes } from '../runtime/files.ts';

const isHash = (text: string): boolean => /^[\da-f]{64}$/.test(text);

/** Keeps a session's files in a folder of ours, each named by its hash. The folder is made when first needed. */
export function bytesOnDisk(folder: string): SessionBytes {
  return {
    async put(bytes) {
      const [digest, draft] = [createHash('sha256'), join(folder, `${randomUUID()}.tmp`)];
      let size = 0;
      async function* counted(): AsyncGenerator<Uint8Array> {
        for await (const chunk of bytes) {
          digest.update(chunk);
          size += chunk.length;
          yield chunk;
        }
      }
      await mkdir(folder, { recursive: true });
      try {
        await pipeline(counted, createWriteStream(draft));
        const hash = digest.digest('hex');
        await rename(draft, join(folder, hash));
        return { hash, size };
      } catch (error) {
        await rm(draft, { force: true });
        throw error;
      }
    },
    async *read(hash) {
      if (!isHash(hash)) throw new Error('A file is named by its SHA-256 in hexadecimal.');
      yield* createReadStream(join(folder, hash));
    },
    sizeOf: async (hash) => (isHash(hash) ? (await stat(join(folder, hash)).catch(() => undefined))?.size : undefined),
  };
}
