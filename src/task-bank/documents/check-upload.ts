import { buffer } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { Refusal } from '../../core/errors.ts';
import type { FileStore } from '../../files/store.ts';
import { checkArchive } from './archive.ts';
import { DocumentFault } from './content.ts';
import type { NamedFile } from './named-file.ts';

/** An archive's directory is at its end, so the whole of it is held in memory. */
const inTurn = pLimit(1);

/** A damaged archive passes: it may still be someone's work, and the operator will be asked to look at it. */
export async function checkUpload(files: FileStore, { name, hash }: NamedFile): Promise<void> {
  const { value: opening } = await files.read(hash)[Symbol.asyncIterator]().next();
  if (String.fromCharCode(...(opening?.subarray(0, 2) ?? [])) !== 'PK') return;
  await inTurn(async () => {
    const bytes = await buffer(files.read(hash));
    try {
      checkArchive(bytes);
    } catch (error) {
      if (error instanceof DocumentFault)
        throw new Refusal(error.reason === 'too-large' ? 'too-large' : 'invalid', `${name} ${error.message}.`);
    }
  });
}
