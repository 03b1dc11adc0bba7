import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';

/** Other files on a command line, such as a log, may change while the agent stays the same. */
export const SCRIPT = /\.([cm]?[jt]s|py|sh|rb|jar)$/;

/** A hash of the contents of the scripts that these words name, if they name any. What they import is not followed. */
export function hashOfScripts(words: string[]): string | undefined {
  const scripts = words.filter((word) => SCRIPT.test(word) && existsSync(word) && statSync(word).isFile());
  if (scripts.length === 0) return undefined;
  const hash = createHash('sha256');
  for (const script of scripts) hash.update(readFileSync(script));
  return hash.digest('hex');
}
