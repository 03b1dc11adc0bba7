import type { Database } from '../../../db/database.ts';
import { SqlKeyStore } from '../../../db/key-store.ts';
import type { Key } from '../../board/access/keys.ts';
import { Refusal } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';

const SHORTEST = 32;
const FIRST_KEY: Key = {
  id: 'first',
  role: 'operator',
  vendor: null,
  boards: null,
  label: null,
  createdAt: '',
  revokedAt: null,
};

/** No command can open a Durable Object's database, so a secret of the deployment serves as the first operator key. */
export class KeyStoreWithFirstKey extends SqlKeyStore {
  readonly #secret: string | undefined;

  constructor(database: Database, secret: string | undefined) {
    super(database);
    this.#secret = secret?.trim();
  }

  override async keyByHash(hash: string): Promise<Key | undefined> {
    if (!this.#secret || hash !== sha256(this.#secret)) return super.keyByHash(hash);
    if (this.#secret.length >= SHORTEST) return FIRST_KEY;
    throw new Refusal('unauthenticated', `FIRST_KEY must be at least ${SHORTEST} characters long.`);
  }
}
