import { primary, required, type Schema } from '../schema.ts';

/** Both start empty. A feed's first reading finds the earlier changes again, as earlier releases did on every reading. */
export async function up({ db, table, text, integer }: Schema): Promise<void> {
  await table('seen_ranks', { hasLargeRows: true })
    .addColumn('board', text, primary)
    .addColumn('sequence', integer, required)
    .addColumn('ranks', text, required)
    .execute();

  await table('rank_moves')
    .addColumn('board', text, required)
    .addColumn('sequence', integer, required)
    .addColumn('agent', text, required)
    .addColumn('from_rank', integer, required)
    .addColumn('to_rank', integer, required)
    .addColumn('episodes', integer, required)
    .addColumn('vendor_posted', integer, required)
    .addPrimaryKeyConstraint('rank_moves_key', ['board', 'sequence', 'agent'])
    .execute();
  await db.schema.createIndex('rank_moves_agent').on('rank_moves').columns(['board', 'agent', 'sequence']).execute();
}
