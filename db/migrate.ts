import { type Migration, Migrator } from 'kysely';
import { Refusal } from '../src/core/errors.ts';
import type { Database } from './database.ts';
import * as ledger from './migrations/001-ledger.ts';
import * as files from './migrations/002-files.ts';
import * as taskBank from './migrations/003-task-bank.ts';
import * as studies from './migrations/004-studies.ts';
import * as live from './migrations/005-live.ts';
import * as queue from './migrations/006-queue.ts';
import * as snapshots from './migrations/007-snapshots.ts';
import * as feeds from './migrations/008-feeds.ts';
import * as attempts from './migrations/009-attempts.ts';
import * as applications from './migrations/010-applications.ts';
import * as evidence from './migrations/011-evidence.ts';
import * as trials from './migrations/012-trials.ts';
import * as site from './migrations/013-site.ts';
import { schemaOf } from './schema.ts';

/** What a released migration builds never changes. Add the next one. */
const STEPS = {
  '001-ledger': ledger,
  '002-files': files,
  '003-task-bank': taskBank,
  '004-studies': studies,
  '005-live': live,
  '006-queue': queue,
  '007-snapshots': snapshots,
  '008-feeds': feeds,
  '009-attempts': attempts,
  '010-applications': applications,
  '011-evidence': evidence,
  '012-trials': trials,
  '013-site': site,
};

export async function migrate({ read, engine }: Pick<Database, 'read' | 'engine'>): Promise<void> {
  const migrations = Object.entries(STEPS).map(([name, { up }]): [string, Migration] => [
    name,
    { up: (db) => up(schemaOf(db, engine)) },
  ]);
  const migrator = new Migrator({ db: read, provider: { getMigrations: async () => Object.fromEntries(migrations) } });
  const { error } = await migrator.migrateToLatest();
  if (error instanceof Error && error.message.includes('previously executed migration')) {
    throw new Refusal('unavailable', 'The database was written by a newer release. Upgrade collabskill to open it.');
  }
  if (error) throw error;
}
