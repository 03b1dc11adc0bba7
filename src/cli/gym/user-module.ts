import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../../core/errors.ts';
import { checkFile } from '../../files/text-file.ts';

/** The default export of a user's own file, which runs with the user's rights. */
export async function importDefault(path: string): Promise<unknown> {
  checkFile(path);
  try {
    return (await import(pathToFileURL(resolve(path)).href)).default;
  } catch (error) {
    const isTypeScript = (error as NodeJS.ErrnoException).code === 'ERR_UNKNOWN_FILE_EXTENSION';
    const hint = isTypeScript ? ' Compile it, or install tsx and set NODE_OPTIONS="--import tsx".' : '';
    throw new Error(`Cannot load ${path}: ${messageOf(error)}.${hint}`);
  }
}
