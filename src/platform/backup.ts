import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { engineOf } from '../../db/location.ts';
import { Refusal } from '../core/errors.ts';

export async function backUp(location: string, destination: string): Promise<void> {
  if (engineOf(location) !== 'sqlite')
    throw new Refusal('conflict', 'This database is PostgreSQL, which pg_dump backs up.');
  await (await import('../../db/backup.ts')).backUpSqlite(location, destination);
}

/** The copy is unlinked before it is read, so an interrupted download leaves nothing behind. */
export async function streamBackup(location: string): Promise<AsyncIterable<Uint8Array>> {
  const folder = await mkdtemp(join(tmpdir(), 'collabskill-backup-'));
  try {
    const copy = join(folder, 'copy.db');
    await backUp(location, copy);
    return (await open(copy)).createReadStream();
  } finally {
    await rm(folder, { recursive: true });
  }
}
