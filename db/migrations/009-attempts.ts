import { primary, required, type Schema } from '../schema.ts';

export async function up({ db, table, text, integer }: Schema): Promise<void> {
  await table('attempts', { hasLargeRows: true })
    .addColumn('id', text, primary)
    .addColumn('owner', text, required)
    .addColumn('started_at', integer, required)
    .addColumn('is_personal', integer, required)
    .addColumn('is_erased', integer, required)
    .addColumn('reply', text)
    .execute();
  await db.schema.createIndex('attempts_owner').on('attempts').columns(['owner', 'started_at']).execute();
  await db.schema.createIndex('attempts_started').on('attempts').column('started_at').execute();
}
