import { existsSync, statSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { engineOf } from '../../../db/location.ts';
import { type ServiceOptions, serviceCommand, withClient } from '../connect.ts';
import type { CopyOptions } from '../copy-database.ts';
import { dbOption, jsonOption } from '../options.ts';
import { report } from '../output.ts';

export function addDb(program: Command): void {
  const db = program.command('db').description('back up a SQLite database, or move it to PostgreSQL');

  serviceCommand(db, 'backup <file>', 'back up a SQLite database, even while a server is using it').action(runBackup);

  db.command('copy')
    .description("copy a SQLite database into an empty PostgreSQL database, and verify the copy's ledgers")
    .addOption(dbOption())
    .addOption(new Option('--to <url>', 'the PostgreSQL database').makeOptionMandatory())
    .addOption(jsonOption())
    .action(async (options: CopyOptions) => (await import('../copy-database.ts')).runCopy(options));
}

async function runBackup(file: string, options: ServiceOptions): Promise<void> {
  const { db, url } = options;
  if (existsSync(file)) throw new Error(`${file} exists already. Name a new file.`);
  if (url) await download(file, options);
  else if (engineOf(db) === 'sqlite' && !existsSync(db)) throw new Error(`There is no database at ${db}.`);
  else await (await import('../../platform/backup.ts')).backUp(db, file);
  report(
    { file, bytes: statSync(file).size },
    options,
    ({ bytes }) => `Wrote ${file}, ${bytes.toLocaleString('en-US')} bytes.`,
  );
}

/** Renamed only when complete, so that an interrupted download is not mistaken for a backup. */
async function download(file: string, options: ServiceOptions): Promise<void> {
  const partial = `${file}.partial`;
  try {
    const { body } = await withClient(options, (client) => client.backup());
    await writeFile(partial, body ?? [], { mode: 0o600, flush: true });
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
