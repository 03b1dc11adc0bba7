import { createHash } from 'node:crypto';
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';

function filesIn(path: string, except: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  if (resolve(path) === resolve(except)) return [];
  const visible = readdirSync(path).filter((name) => !name.startsWith('.'));
  return visible.sort().flatMap((name) => filesIn(join(path, name), except));
}

/** Of the names and contents of a file or a folder, wherever it lies. Hidden files and the run's own folder are left out. */
export async function hashOfData(path: string, out: string): Promise<string> {
  const hash = createHash('sha256');
  for (const file of filesIn(path, out)) {
    hash.update(`\0${relative(path, file)}\0`);
    for await (const chunk of createReadStream(file)) hash.update(chunk);
  }
  return hash.digest('hex');
}
