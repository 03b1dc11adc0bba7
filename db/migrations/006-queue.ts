import type { Kysely } from 'kysely';
import { sha256 } from '../../src/core/hash.ts';
import { primary, required, type Schema } from '../schema.ts';

/** The columns used here, as they are at this migration. */
type Queries = Kysely<{
  study_participants: { record: string };
  live_sessions: { id: string; data: string };
  live_events: { session: string; position: number; event: string };
  live_queue: { id: string; due_at: number; entry: string };
}>;

export async function up({ db, table, text, integer }: Schema): Promise<void> {
  await table('live_queue')
    .addColumn('id', text, primary)
    .addColumn('due_at', integer)
    .addColumn('entry', text, required)
    .execute();
  await db.schema.createIndex('live_queue_due_at').on('live_queue').column('due_at').execute();

  const queries = db as Queries;
  const assignments = await assignmentsBySession(queries);
  for (const { id } of await queries.selectFrom('live_sessions').select('id').execute())
    await upgradeSession(queries, id, assignments.get(id));
}

/** From the participants, because a withdrawn worker's assignments are deleted before their sessions are. */
async function assignmentsBySession(db: Queries): Promise<Map<string, string>> {
  const assignments = new Map<string, string>();
  for (const { record } of await db.selectFrom('study_participants').select('record').execute()) {
    const { id, assigned } = JSON.parse(record);
    for (let position = 1; position <= assigned; position++)
      assignments.set(sha256(`study ${id}-${position}`).slice(0, 24), `${id}-${position}`);
  }
  return assignments;
}

/** A study's session now names its assignment, and one that has ended without an episode is queued. */
async function upgradeSession(db: Queries, id: string, assignment: string | undefined): Promise<void> {
  const row = await db.selectFrom('live_sessions').select('data').where('id', '=', id).executeTakeFirstOrThrow();
  const { unrecorded, ...session } = JSON.parse(row.data);
  if (session.episode) return;
  const data = JSON.stringify({ ...session, assignment });
  await db.updateTable('live_sessions').set({ data }).where('id', '=', id).execute();

  const log = db.selectFrom('live_events').select('event').where('session', '=', id);
  const last = await log.orderBy('position', 'desc').limit(1).executeTakeFirst();
  const { type, at } = last ? JSON.parse(last.event) : { type: undefined, at: 0 };
  if (type !== 'end') return;
  const problem = unrecorded?.replace('It has no episode yet. ', '');
  const entry = JSON.stringify({ state: 'queued', dueAt: at, lease: null, attempts: 0, problem });
  await db.insertInto('live_queue').values({ id, due_at: at, entry }).execute();
}
