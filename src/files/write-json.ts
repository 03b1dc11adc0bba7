import { renameSync, writeFileSync } from 'node:fs';

/** Writes atomically, so that a file that exists is complete. */
export function writeJson(path: string, value: unknown): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`);
  renameSync(draft, path);
}
