import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { BoardClient, Release } from '../../client/index.ts';
import { EXPORT_FILES } from '../../http/sharing/release-page.ts';
import { verifyExport } from './verify-export.ts';

/** Inside the output folder, so that moving a file out of it is atomic. */
const STAGING = '.collabskill-partial';

/** Writes a release's static site. Its files appear only once all have arrived and been verified, and other files stay. */
export async function exportRelease(board: BoardClient, name: string, out: string): Promise<Release> {
  const release = await board.release(name);
  checkFolder(out, release);
  const created = mkdirSync(out, { recursive: true });
  const staging = join(out, STAGING);
  try {
    mkdirSync(staging, { recursive: true });
    for (const file of EXPORT_FILES)
      await writeFile(join(staging, file), (await board.releaseFile(name, file)).body ?? '');
    await verifyExport(staging, release.entry.hash);
    for (const file of EXPORT_FILES) renameSync(join(staging, file), join(out, file));
  } catch (error) {
    if (created) rmSync(created, { recursive: true, force: true });
    throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return release;
}

/** A folder with only hidden files, such as a new Git clone, counts as empty. */
function checkFolder(out: string, release: Release): void {
  if (!existsSync(out)) return;
  if (!statSync(out).isDirectory()) throw new Error(`${out} is a file, not a folder.`);
  if (readdirSync(out).every((name) => name.startsWith('.')) || releaseHashIn(out) === release.entry.hash) return;
  throw new Error(`${out} is not empty, and is not an earlier export of ${release.name}. Choose another folder.`);
}

function releaseHashIn(folder: string): string | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, 'release.json'), 'utf8')).entry.hash;
  } catch {
    return undefined;
  }
}
