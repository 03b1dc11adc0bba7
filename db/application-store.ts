import type { Selectable } from 'kysely';
import type { Key } from '../src/board/access/keys.ts';
import type { ApplicationStore, ApplicationTransaction, StoredApplication } from '../src/board/vendors/applications.ts';
import type { Database, Queries } from './database.ts';
import { allKeys, insertKey } from './key-store.ts';
import type { Tables } from './tables/index.ts';

export class SqlApplicationStore implements ApplicationStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  find(by: Parameters<ApplicationStore['find']>[0]): Promise<StoredApplication | undefined> {
    return within(this.#database.read).find(by);
  }

  keys(): Promise<Key[]> {
    return allKeys(this.#database.read);
  }

  async list(): Promise<StoredApplication[]> {
    const rows = this.#database.read.selectFrom('applications').selectAll().orderBy('created_at').orderBy('id');
    return (await rows.execute()).map(toApplication);
  }

  async remove(id: string): Promise<boolean> {
    const removed = await this.#database.write('keys', (db) =>
      db.deleteFrom('applications').where('id', '=', id).returning('id').execute(),
    );
    await this.#database.scrub();
    return removed.length > 0;
  }

  /** Under the keys' topic, so that two applicants cannot both be given one name. */
  transaction<T>(work: (store: ApplicationTransaction) => Promise<T>): Promise<T> {
    return this.#database.write('keys', (db) => work(within(db)));
  }
}

const within = (db: Queries): ApplicationTransaction => ({
  keys: () => allKeys(db),
  addKey: (key, hash) => insertKey(db, key, hash),

  async find(by) {
    const all = db.selectFrom('applications').selectAll();
    const one = 'id' in by ? all.where('id', '=', by.id) : all.where('token_hash', '=', by.tokenHash);
    const row = await one.executeTakeFirst();
    return row && toApplication(row);
  },

  async countPending(board) {
    const pending = db.selectFrom('applications').where('board', '=', board).where('status', '=', 'pending');
    return Number((await pending.select(db.fn.countAll().as('total')).executeTakeFirstOrThrow()).total);
  },

  async add({ appliedWith, createdAt, keySalt, ...fields }, tokenHash) {
    const row = {
      ...fields,
      token_hash: tokenHash,
      applied_with: appliedWith,
      created_at: createdAt,
      key_salt: keySalt,
    };
    await db.insertInto('applications').values(row).execute();
  },

  async decide(id, { keySalt, ...decision }) {
    await db
      .updateTable('applications')
      .set({ ...decision, key_salt: keySalt })
      .where('id', '=', id)
      .execute();
  },

  async setKeyHash(id, hash) {
    await db.updateTable('keys').set({ hash }).where('id', '=', id).execute();
  },
});

function toApplication(row: Selectable<Tables['applications']>): StoredApplication {
  const { id, board, vendor, agent, contact, status } = row;
  return {
    id,
    board,
    vendor,
    agent,
    contact,
    status,
    message: row.message ?? undefined,
    appliedWith: row.applied_with ?? undefined,
    createdAt: row.created_at,
    reason: row.reason ?? undefined,
    keySalt: row.key_salt ?? undefined,
  };
}
