import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';

/** A path in a folder of its own, which is removed after the run. */
export const scratchPath = (name) => join(mkdtempSync(join(inject('scratch'), 'case-')), name);

export function scratchFile(name, content) {
  const path = scratchPath(name);
  writeFileSync(path, content);
  return path;
}
