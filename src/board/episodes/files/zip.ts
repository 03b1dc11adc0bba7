import { unzipSync } from 'fflate';
import { messageOf, Refusal } from '../../../core/errors.ts';
import { LIMITS } from '../../limits.ts';

export function checkUnpackedSize(zip: Uint8Array): void {
  let size = 0;
  unzipSync(zip, {
    filter: ({ originalSize }) => {
      size += originalSize;
      return false;
    },
  });
  if (size > LIMITS.fileBytes) throw new Error(`it unpacks to more than ${LIMITS.fileBytes / 2 ** 20} MB`);
}

/** The name and content of a zip's one file, as Qualtrics downloads it. Folders and hidden files do not count. */
export function onlyFileIn(zip: Uint8Array): [string, Uint8Array] {
  try {
    checkUnpackedSize(zip);
    const files = Object.entries(unzipSync(zip, { filter: ({ name }) => !/(^|\/)(\.[^/]*)?$/.test(name) }));
    if (files.length !== 1) throw new Error(`it holds ${files.length} files; unpack it and name one`);
    return files[0];
  } catch (error) {
    throw new Refusal('invalid', `The zip cannot be read: ${messageOf(error)}.`);
  }
}
