import type { Selectable } from 'kysely';
import type { Key, KeyStore } from '../src/board/access/keys.ts';
import type { Database, Queries } from './database.ts';
import type { Tables } from './tables/index.ts';

export class SqlKeyStore implements KeyStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  addKey(key: Key, hash: string): Promise<void> {
    return this.#database.write('keys', (db) => insertKey(db, key, hash));
  }

  addReplacement(key: Key & { replaces: string }, hash: string): Promise<boolean> {
    return this.#database.write('keys', async (db) => {
      if (!(await validKey(db, key.replaces))) return false;
      await revokeUnusedReplacements(db, key.replaces, key.createdAt);
      await insertKey(db, key, hash);
      return true;
    });
  }

  keys(): Promise<Key[]> {
    return allKeys(this.#database.read);
  }

  async keyByHash(hash: string): Promise<Key | undefined> {
    const row = await this.#database.read.selectFrom('keys').selectAll().where('hash', '=', hash).executeTakeFirst();
    return row && toKey(row);
  }

  markUsed(id: string, at: string): Promise<boolean> {
    return this.#database.write('keys', async (db) => {
      const key = await validKey(db, id);
      if (!key) return false;
      await db.updateTable('keys').set({ awaits_first_use: 0 }).where('id', '=', id).execute();
      await db.updateTable('applications').set({ key_salt: null }).where('id', '=', id).execute();
      if (key.replaces) await revoke(db, key.replaces, at);
      return true;
    });
  }

  revokeKey(id: string, at: string): Promise<void> {
    return this.#database.write('keys', (db) => revoke(db, id, at));
  }
}

export async function allKeys(db: Queries): Promise<Key[]> {
  return (await db.selectFrom('keys').selectAll().orderBy('created_at').orderBy('id').execute()).map(toKey);
}

export async function insertKey(db: Queries, key: Key, hash: string): Promise<void> {
  const { id, role, vendor, boards, label, createdAt, replaces, awaitsFirstUse } = key;
  const row = { id, hash, role, vendor, boards: boards && JSON.stringify(boards), label, created_at: createdAt };
  await db
    .insertInto('keys')
    .values({ ...row, replaces, awaits_first_use: awaitsFirstUse ? 1 : 0 })
    .execute();
}

const validKey = (db: Queries, id: string): Promise<{ replaces: string | null } | undefined> =>
  db.selectFrom('keys').select('replaces').where('id', '=', id).where('revoked_at', 'is', null).executeTakeFirst();

async function revoke(db: Queries, id: string, at: string): Promise<void> {
  await db.updateTable('keys').set({ revoked_at: at }).where('id', '=', id).where('revoked_at', 'is', null).execute();
  await revokeUnusedReplacements(db, id, at);
}

/** Otherwise whoever held a leaked key could keep a replacement in reserve. */
async function revokeUnusedReplacements(db: Queries, id: string, at: string): Promise<void> {
  const unused = db.updateTable('keys').where('replaces', '=', id).where('awaits_first_use', '=', 1);
  await unused.set({ revoked_at: at }).where('revoked_at', 'is', null).execute();
}

function toKey(row: Selectable<Tables['keys']>): Key {
  const { id, role, vendor, boards, label } = row;
  return {
    id,
    role,
    vendor,
    boards: boards ? JSON.parse(boards) : null,
    label,
    createdAt: row.created_at,
    revokedAt: row.revoked_at,
    replaces: row.replaces ?? undefined,
    awaitsFirstUse: row.awaits_first_use === 1 || undefined,
  };
}
