import { required, type Schema } from '../schema.ts';

export async function up({ db, table, text, integer }: Schema): Promise<void> {
  await table('evidence', { hasLargeRows: true })
    .addColumn('board', text, required)
    .addColumn('number', integer, required)
    .addColumn('session', text)
    .addColumn('vendor', text)
    .addColumn('vendor_bytes', integer, required)
    .addColumn('breakdown', text)
    .addColumn('record', text, required)
    .addPrimaryKeyConstraint('evidence_key', ['board', 'number'])
    .execute();
  await db.schema.createIndex('evidence_session').on('evidence').column('session').execute();
  await db.schema.createIndex('evidence_vendor').on('evidence').columns(['board', 'vendor', 'vendor_bytes']).execute();
}
