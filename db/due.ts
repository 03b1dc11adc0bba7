import type { Queries } from './database.ts';

const DUE_AT_ONCE = 100;

/** The keys of the rows that have been due for longest. */
export async function dueIds(
  db: Queries,
  table: 'study_participants' | 'study_submissions' | 'live_queue',
  now: number,
): Promise<string[]> {
  const due = db.selectFrom(table).select('id').where('due_at', '<=', now);
  return (await due.orderBy('due_at').orderBy('id').limit(DUE_AT_ONCE).execute()).map(({ id }) => id);
}
