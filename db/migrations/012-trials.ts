import { primary, required, type Schema } from '../schema.ts';

export async function up({ db, table, text, integer }: Schema): Promise<void> {
  await table('trials', { hasLargeRows: true })
    .addColumn('id', text, primary)
    .addColumn('board', text, required)
    .addColumn('began_at', text, required)
    .addColumn('due_at', integer)
    .addColumn('data', text, required)
    .execute();
  await db.schema.createIndex('trials_board').on('trials').columns(['board', 'began_at']).execute();
  await db.schema.createIndex('trials_due_at').on('trials').column('due_at').execute();

  await db.schema
    .alterTable('rank_moves')
    .addColumn('vendor_run', integer, (column) => column.notNull().defaultTo(0))
    .execute();
}
