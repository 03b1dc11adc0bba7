import { type SelectQueryBuilder, sql } from 'kysely';
import type { SessionEvent } from '../src/gym/runtime/events.ts';
import type {
  LiveEntry,
  LiveStore,
  LogLine,
  SeatKey,
  SessionWithProblem,
  StoredInvitation,
  StoredSession,
} from '../src/live/store.ts';
import { type QueueEntry, queuedAt } from '../src/queue/work.ts';
import type { Database, Queries } from './database.ts';
import { dueIds } from './due.ts';
import type { Tables } from './tables/index.ts';

const INVITATIONS = 'live invitations';
const SESSIONS_REMEMBERED = 20;

const topicOf = (session: string): string => `live session ${session}`;

export class SqlLiveStore implements LiveStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async addSession(session: StoredSession): Promise<void> {
    await this.#database.write(topicOf(session.id), (db) => insertSession(db, session));
  }

  addInvitedSession(session: StoredSession, id: string): Promise<boolean> {
    return this.#database.write(INVITATIONS, async (db) => {
      const row = await db.selectFrom('live_invitations').selectAll().where('id', '=', id).executeTakeFirst();
      if (!row?.sessions_left) return false;
      const { sessionsLeft, started = [], ...rest } = toInvitation(row);
      const data = JSON.stringify({ ...rest, started: [session.id, ...started].slice(0, SESSIONS_REMEMBERED) });
      await db
        .updateTable('live_invitations')
        .set({ sessions_left: sessionsLeft - 1, data })
        .where('id', '=', id)
        .execute();
      await insertSession(db, session);
      return true;
    });
  }

  async session(id: string): Promise<SessionWithProblem | undefined> {
    const row = await withEntries(this.#database.read).where('id', '=', id).executeTakeFirst();
    return row && toSession(row);
  }

  async sessionsById(ids: string[]): Promise<(SessionWithProblem & { hasEnded: boolean })[]> {
    const rows = await withEntries(this.#database.read).where('id', 'in', this.#database.listOf(ids)).execute();
    return rows.map((row) => ({ ...toSession(row), hasEnded: row.entry !== null }));
  }

  async sessions(limit: number, after?: StoredSession): Promise<SessionWithProblem[]> {
    const all = withEntries(this.#database.read);
    const older = after
      ? all.where(({ eb, refTuple, tuple }) => eb(refTuple('created_at', 'id'), '<', tuple(after.createdAt, after.id)))
      : all;
    const rows = await older.orderBy('created_at', 'desc').orderBy('id', 'desc').limit(limit).execute();
    return rows.map(toSession);
  }

  change(
    id: string,
    change: (session: StoredSession) => Partial<StoredSession>,
    entry?: QueueEntry,
  ): Promise<StoredSession | undefined> {
    return this.#database.write(topicOf(id), async (db) => {
      const session = await sessionIn(db, id);
      if (!session) return undefined;
      const data = JSON.stringify({ ...session, ...change(session) });
      await db.updateTable('live_sessions').set({ data }).where('id', '=', id).execute();
      if (entry) await saveEntry(db, id, entry);
      return JSON.parse(data);
    });
  }

  due(now: number): Promise<string[]> {
    return dueIds(this.#database.read, 'live_queue', now);
  }

  updateEntry(
    id: string,
    change: (entry: LiveEntry) => Partial<LiveEntry> | undefined,
  ): Promise<LiveEntry | undefined> {
    return this.#database.write(topicOf(id), async (db) => {
      const current = await entryIn(db, id);
      const changes = current && change(current);
      return changes && saveEntry(db, id, { ...current, ...changes });
    });
  }

  async eraseSession(id: string, now: number): Promise<boolean> {
    const isErased = await this.#database.write(topicOf(id), async (db) => {
      const entry = await entryIn(db, id);
      if (entry?.lease && entry.posting === entry.lease && Number(entry.dueAt) > now) return false;
      // The lease goes first, so that its holder can append nothing after the log is gone.
      for (const table of ['live_leases', 'live_events', 'live_seats'] as const)
        await db.deleteFrom(table).where('session', '=', id).execute();
      for (const table of ['live_queue', 'live_sessions'] as const)
        await db.deleteFrom(table).where('id', '=', id).execute();
      return true;
    });
    if (isErased) await this.#database.scrub();
    return isErased;
  }

  async addSeat(hash: string, seat: SeatKey): Promise<void> {
    const row = { hash, ...seat };
    await this.#database.write(topicOf(seat.session), (db) => db.insertInto('live_seats').values(row).execute());
  }

  seat(hash: string): Promise<SeatKey | undefined> {
    const seats = this.#database.read.selectFrom('live_seats').select(['session', 'member']);
    return seats.where('hash', '=', hash).executeTakeFirst();
  }

  async claim(session: string, holder: string, now: number, until: number): Promise<boolean> {
    const lease = { holder, expires_at: until };
    const claimed = await this.#database.write(topicOf(session), (db) =>
      db
        .insertInto('live_leases')
        .values({ session, ...lease })
        .onConflict((conflict) =>
          conflict.column('session').doUpdateSet(lease).where('live_leases.expires_at', '<', now),
        )
        .returning('holder')
        .execute(),
    );
    return claimed.length > 0;
  }

  /** The update locks each lease until the commit, so a claim comes wholly before these lines or wholly after. */
  renew(node: string, holders: string[], until: number, lines: LogLine[]): Promise<string[]> {
    return this.#database.write(`live node ${node}`, async (db) => {
      const kept = new Set(await this.#extend(db, holders, until));
      const allowed = lines.filter(({ holder }) => kept.has(holder));
      const rows = allowed.map(({ session, event }) => ({
        session,
        position: event.index,
        event: JSON.stringify(event),
      }));
      await this.#database.insertAll(db, 'live_events', rows);
      for (const { session, event } of allowed)
        if (event.type === 'end') await saveEntry(db, session, queuedAt(event.at));
      return [...kept];
    });
  }

  /** In plain SQL, since it runs for every event and building it would cost more than running it. */
  async #extend(db: Queries, holders: string[], until: number): Promise<string[]> {
    const { rows } = await sql<{ holder: string }>`update live_leases set expires_at = ${until}
      where holder in ${this.#database.listOf(holders)} returning holder`.execute(db);
    return rows.map(({ holder }) => holder);
  }

  async release(holder: string): Promise<void> {
    await this.#database.write(`live lease ${holder}`, (db) =>
      db.deleteFrom('live_leases').where('holder', '=', holder).execute(),
    );
  }

  async events(session: string, page?: { after: number; limit: number }): Promise<SessionEvent[]> {
    const log = this.#log(session).orderBy('position');
    const wanted = page ? log.where('position', '>', page.after).limit(page.limit) : log;
    return (await wanted.execute()).map(({ event }) => JSON.parse(event));
  }

  async lastEvent(session: string): Promise<SessionEvent | undefined> {
    const row = await this.#log(session).orderBy('position', 'desc').limit(1).executeTakeFirst();
    return row && JSON.parse(row.event);
  }

  #log(session: string): SelectQueryBuilder<Tables, 'live_events', { event: string }> {
    return this.#database.read.selectFrom('live_events').select('event').where('session', '=', session);
  }

  async addInvitation(hash: string, { sessionsLeft, started, ...rest }: StoredInvitation): Promise<void> {
    const row = {
      id: rest.id,
      hash,
      created_at: rest.createdAt,
      sessions_left: sessionsLeft,
      data: JSON.stringify({ ...rest, started: started?.slice(0, SESSIONS_REMEMBERED) }),
    };
    await this.#database.write(INVITATIONS, (db) => db.insertInto('live_invitations').values(row).execute());
  }

  async invitation(hash: string): Promise<StoredInvitation | undefined> {
    const all = this.#database.read.selectFrom('live_invitations').selectAll();
    return (await all.where('hash', '=', hash).execute()).map(toInvitation)[0];
  }

  async invitations(): Promise<StoredInvitation[]> {
    const all = this.#database.read.selectFrom('live_invitations').selectAll();
    return (await all.orderBy('created_at', 'desc').orderBy('id').execute()).map(toInvitation);
  }

  async removeInvitation(id: string): Promise<boolean> {
    const removed = await this.#database.write(INVITATIONS, (db) =>
      db.deleteFrom('live_invitations').where('id', '=', id).returning('id').execute(),
    );
    // An invitation names its worker.
    await this.#database.scrub();
    return removed.length > 0;
  }
}

async function insertSession(db: Queries, session: StoredSession): Promise<void> {
  const row = { id: session.id, created_at: session.createdAt, data: JSON.stringify(session) };
  await db
    .insertInto('live_sessions')
    .values(row)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

async function entryIn(db: Queries, id: string): Promise<LiveEntry | undefined> {
  const row = await db.selectFrom('live_queue').select('entry').where('id', '=', id).executeTakeFirst();
  return row && JSON.parse(row.entry);
}

async function sessionIn(db: Queries, id: string): Promise<StoredSession | undefined> {
  const row = await db.selectFrom('live_sessions').select('data').where('id', '=', id).executeTakeFirst();
  return row && JSON.parse(row.data);
}

interface SessionRow {
  data: string;
  entry: string | null;
}

const withEntries = (db: Queries): SelectQueryBuilder<Tables, 'live_sessions', SessionRow> =>
  db
    .selectFrom('live_sessions')
    .select([
      'data',
      (eb) =>
        eb.selectFrom('live_queue').select('entry').whereRef('live_queue.id', '=', 'live_sessions.id').as('entry'),
    ]);

const toSession = ({ data, entry }: SessionRow): SessionWithProblem => ({
  ...JSON.parse(data),
  problem: entry === null ? undefined : JSON.parse(entry).problem,
});

async function saveEntry(db: Queries, id: string, entry: QueueEntry): Promise<QueueEntry> {
  const row = { id, due_at: entry.dueAt, entry: JSON.stringify(entry) };
  const insert = db.insertInto('live_queue').values(row);
  await insert.onConflict((conflict) => conflict.column('id').doUpdateSet(row)).execute();
  return entry;
}

const toInvitation = ({ data, sessions_left }: { data: string; sessions_left: number }): StoredInvitation => ({
  ...JSON.parse(data),
  sessionsLeft: sessions_left,
});
