import type { Kysely, Selectable } from 'kysely';
import type { Key, KeyStore } from '../src/board/access/keys.ts';
import { patiently } from './patience.ts';
import type { Tables } from './tables.ts';

export class SqlKeyStore implements KeyStore {
  readonly #db: Kysely<Tables>;

  constructor(db: Kysely<Tables>) {
    this.#db = db;
  }

  async addKey({ id, role, vendor, boards, label, createdAt }: Key, hash: string): Promise<void> {
    const row = { id, hash, role, vendor, boards: boards && JSON.stringify(boards), label, created_at: createdAt };
    await patiently(() => this.#db.insertInto('keys').values(row).execute());
  }

  async keys(): Promise<Key[]> {
    return (await this.#db.selectFrom('keys').selectAll().orderBy('created_at').orderBy('id').execute()).map(toKey);
  }

  async keyByHash(hash: string): Promise<Key | undefined> {
    const row = await this.#db.selectFrom('keys').selectAll().where('hash', '=', hash).executeTakeFirst();
    return row && toKey(row);
  }

  async revokeKey(id: string, at: string): Promise<void> {
    const live = this.#db.updateTable('keys').where('id', '=', id).where('revoked_at', 'is', null);
    await patiently(() => live.set({ revoked_at: at }).execute());
  }
}

function toKey({ id, role, vendor, boards, label, created_at, revoked_at }: Selectable<Tables['keys']>): Key {
  return {
    id,
    role,
    vendor,
    boards: boards ? JSON.parse(boards) : null,
    label,
    createdAt: created_at,
    revokedAt: revoked_at,
  };
}
