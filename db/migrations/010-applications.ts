import { sql } from 'kysely';
import { primary, required, type Schema } from '../schema.ts';

export async function up({ db, table, text, integer }: Schema): Promise<void> {
  const [boards, keys] = [db.schema.alterTable('boards'), db.schema.alterTable('keys')];
  await boards.addColumn('rules', text, (column) => column.notNull().defaultTo('')).execute();
  await boards.addColumn('applications', text, (column) => column.notNull().defaultTo('open')).execute();
  await sql`update boards set applications = 'closed' where kind = 'demo'`.execute(db);

  await keys.addColumn('replaces', text).execute();
  await keys.addColumn('awaits_first_use', integer, (column) => column.notNull().defaultTo(0)).execute();

  await table('applications', { hasLargeRows: true })
    .addColumn('id', text, primary)
    .addColumn('token_hash', text, (column) => column.notNull().unique())
    .addColumn('board', text, required)
    .addColumn('vendor', text, required)
    .addColumn('agent', text, required)
    .addColumn('contact', text, required)
    .addColumn('message', text)
    .addColumn('applied_with', text)
    .addColumn('created_at', text, required)
    .addColumn('status', text, required)
    .addColumn('reason', text)
    .addColumn('key_salt', text)
    .execute();

  await table('disputes', { hasLargeRows: true })
    .addColumn('id', text, primary)
    .addColumn('board', text, required)
    .addColumn('episode', integer, required)
    .addColumn('agent', text, required)
    .addColumn('vendor', text, required)
    .addColumn('reason', text)
    .addColumn('opened_at', text, required)
    .addColumn('opened_before', integer, required)
    .addColumn('status', text, required)
    .addColumn('settlement', text)
    .addColumn('settled_by', integer)
    .execute();
  await db.schema.createIndex('disputes_episode').on('disputes').columns(['board', 'episode']).execute();
}
