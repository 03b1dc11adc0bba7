import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const root = mkdtempSync(join(tmpdir(), 'collabskill-test-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A path in a folder of its own, which is removed after the test file. */
export const scratchPath = (name) => join(mkdtempSync(join(root, 'case-')), name);

export function scratchFile(name, content) {
  const path = scratchPath(name);
  writeFileSync(path, content);
  return path;
}
