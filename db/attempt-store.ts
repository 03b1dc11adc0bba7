import type { Attempt, AttemptStore, StoredAttempt } from '../src/http/idempotency.ts';
import type { Database, Queries } from './database.ts';

/** So that no holder of a token can fill the disk. */
const KEPT_FOR_EACH_OWNER = 1_000;

export class SqlAttemptStore implements AttemptStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  find(id: string): Promise<StoredAttempt | undefined> {
    return find(this.#database.read, id);
  }

  begin({ id, owner, startedAt, isPersonal }: Attempt, expiry: number): Promise<StoredAttempt | undefined> {
    return this.#write(async (db) => {
      await db.deleteFrom('attempts').where('started_at', '<', expiry).execute();
      const earlier = await find(db, id);
      if (earlier) return earlier;
      const owned = db.selectFrom('attempts').select('id').where('owner', '=', owner);
      const oldest = owned
        .orderBy('started_at', 'desc')
        .limit(1)
        .offset(KEPT_FOR_EACH_OWNER - 1);
      await db.deleteFrom('attempts').where('id', 'in', oldest).execute();
      const row = { id, owner, started_at: startedAt, is_personal: Number(isPersonal), is_erased: 0 };
      await db.insertInto('attempts').values(row).execute();
      return undefined;
    });
  }

  async finish(id: string, reply: string): Promise<void> {
    await this.#write((db) =>
      db
        .updateTable('attempts')
        .set((eb) => ({ reply: eb.case().when('is_erased', '=', 1).then('').else(reply).end() }))
        .where('id', '=', id)
        .execute(),
    );
  }

  async abandon(id: string): Promise<void> {
    await this.#write((db) => db.deleteFrom('attempts').where('id', '=', id).execute());
  }

  async erasePersonal(): Promise<void> {
    await this.#write(async (db) => {
      const personal = db.updateTable('attempts').where('is_personal', '=', 1).where('is_erased', '=', 0);
      await personal.set({ is_erased: 1, reply: '' }).where('reply', 'is not', null).execute();
      await personal.set({ is_erased: 1 }).execute();
    });
  }

  #write<T>(work: (db: Queries) => Promise<T>): Promise<T> {
    return this.#database.write('attempts', work);
  }
}

const find = (db: Queries, id: string): Promise<StoredAttempt | undefined> =>
  db.selectFrom('attempts').select(['started_at as startedAt', 'reply']).where('id', '=', id).executeTakeFirst();
