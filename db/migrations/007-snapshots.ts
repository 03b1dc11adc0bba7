import { required, type Schema } from '../schema.ts';

export async function up({ table, text, integer, bytes }: Schema): Promise<void> {
  await table('board_snapshots', { hasLargeRows: true })
    .addColumn('board', text, required)
    .addColumn('kind', text, required)
    .addColumn('position', integer, required)
    .addColumn('part', text, required)
    .addColumn('bytes', bytes, required)
    .addPrimaryKeyConstraint('board_snapshots_key', ['board', 'kind', 'position'])
    .execute();
}
