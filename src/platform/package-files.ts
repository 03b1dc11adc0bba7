import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A file that ships with the package, found alike from the sources and from the bundle. */
export const packageFile = (path: string): string =>
  join(dirname(createRequire(import.meta.url).resolve('collabskill/package.json')), path);
