import { type Kysely, type Migration, Migrator } from 'kysely';
import { Refusal } from '../src/board/refusal.ts';
import * as ledger from './migrations/001-ledger.ts';
import type { Tables } from './tables.ts';

/** A released migration never changes. Add the next one. */
const MIGRATIONS: Record<string, Migration> = { '001-ledger': ledger };

export async function migrate(db: Kysely<Tables>): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } });
  const { error } = await migrator.migrateToLatest();
  if (error instanceof Error && error.message.includes('previously executed migration')) {
    throw new Refusal('unavailable', 'The database was written by a newer release. Upgrade collabskill to open it.');
  }
  if (error) throw error;
}
