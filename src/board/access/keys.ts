import { z } from 'zod';
import { Refusal } from '../../core/errors.ts';
import { type Host, sharedPerTurn } from '../../core/host.ts';
import { hashOfToken, newSecret } from '../../core/secrets.ts';
import { DAY, isoTime } from '../../core/time.ts';
import { label } from '../episodes/fields.ts';
import { lookAlikeMessage, normalizeName } from '../episodes/names.ts';
import { boardId, MAIN_BOARD } from '../ledger/board.ts';
import { LIMITS } from '../limits.ts';
import { type Caller, OPERATOR } from './caller.ts';

const role = z.enum(['operator', 'vendor'], 'must be operator or vendor');

export const newKeySchema = z
  .strictObject({
    role,
    vendor: label.optional().describe('Required for a vendor key.'),
    boards: z.array(boardId).min(1).max(100).optional().describe('Where a vendor key may write. Default: main.'),
    label: label.optional().describe('A note to tell keys apart.'),
  })
  .superRefine((key, context) => {
    const object = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    if (key.role === 'vendor' && !key.vendor) object('vendor', 'is required for a vendor key');
    if (key.role === 'operator' && key.vendor) object('vendor', 'is only for vendor keys');
    if (key.role === 'operator' && key.boards)
      object('boards', 'is only for vendor keys; an operator key opens every board');
  });

export const keySchema = z
  .object({
    id: z.string().describe('Also the part of the key after `csk_`.'),
    role,
    vendor: z.string().nullable(),
    boards: z.array(z.string()).nullable(),
    label: z.string().nullable(),
    createdAt: z.string(),
    revokedAt: z.string().nullable(),
    replaces: z.string().optional().describe('The id of the key that its first use revokes.'),
    awaitsFirstUse: z.boolean().optional().describe("Set on an applicant's key or a replacement, until it is used."),
  })
  .meta({ id: 'Key' });

export type NewKey = z.output<typeof newKeySchema>;
export type Key = z.output<typeof keySchema>;

export interface KeyStore {
  addKey(key: Key, hash: string): Promise<void>;
  /** Revokes earlier replacements that are unused. False, with nothing stored, unless the key to replace is valid. */
  addReplacement(key: Key & { replaces: string }, hash: string): Promise<boolean>;
  keys(): Promise<Key[]>;
  keyByHash(hash: string): Promise<Key | undefined>;
  /** Also revokes the key that it replaces. False if it has been revoked itself. */
  markUsed(id: string, at: string): Promise<boolean>;
  /** Keeps the first time if the key is already revoked. Its unused replacements go with it. */
  revokeKey(id: string, at: string): Promise<void>;
}

const unknownKey = (): Refusal => new Refusal('unauthenticated', 'The key is unknown or has been revoked.');

/** Operators' and vendors' API keys. Only their hashes are stored. */
export class Keys {
  readonly #store: KeyStore;
  readonly #host: Host;
  readonly #find: (secret: string) => Promise<Key | undefined>;

  constructor(store: KeyStore, host: Host) {
    this.#store = store;
    this.#host = host;
    this.#find = sharedPerTurn(host, (secret) => store.keyByHash(hashOfToken(secret)));
  }

  async create({ role, vendor, boards = [MAIN_BOARD], label }: NewKey): Promise<Key & { key: string }> {
    if (vendor) await this.checkVendorSpelling(vendor);
    const key: Key = {
      id: this.#host.randomHex(6),
      role,
      vendor: vendor ?? null,
      boards: vendor ? boards : null,
      label: label ?? null,
      createdAt: isoTime(this.#host.now()),
      revokedAt: null,
    };
    const { token, hash } = newSecret(this.#host, 'key', key.id);
    await this.#store.addKey(key, hash);
    return { ...key, key: token };
  }

  /** A new key with the same rights. The old one works until the new one is first used, so a lost reply locks nobody out. */
  async replace(old: Key): Promise<Key & { key: string }> {
    const now = this.#host.now();
    const recent = (await this.list()).filter(
      ({ vendor, replaces, createdAt }) => replaces && vendor === old.vendor && Date.parse(createdAt) > now - DAY,
    );
    if (recent.length >= LIMITS.keyReplacementsPerDay) {
      const limit = `${LIMITS.keyReplacementsPerDay} times a day`;
      throw new Refusal('conflict', `A key can be replaced ${limit}. Try again tomorrow, or ask the operator.`);
    }
    const key = {
      ...old,
      id: this.#host.randomHex(6),
      createdAt: isoTime(now),
      replaces: old.id,
      awaitsFirstUse: true,
    };
    const { token, hash } = newSecret(this.#host, 'key', key.id);
    if (!(await this.#store.addReplacement(key, hash)))
      throw new Refusal('conflict', 'This key cannot be replaced. An operator can make a new one.');
    return { ...key, key: token };
  }

  list(): Promise<Key[]> {
    return this.#store.keys();
  }

  async revoke(id: string): Promise<Key> {
    await this.#store.revokeKey(id, isoTime(this.#host.now()));
    const key = (await this.list()).find((candidate) => candidate.id === id);
    if (!key) throw new Refusal('not-found', 'There is no key with that id.');
    return key;
  }

  /** Not cached, so that a key revoked by any process stops working at once. */
  async find(secret: string): Promise<Key> {
    const key = await this.#find(secret);
    if (!key || key.revokedAt) throw unknownKey();
    return key;
  }

  async authenticate(secret: string): Promise<Caller> {
    const key = await this.find(secret);
    if (key.awaitsFirstUse && !(await this.#store.markUsed(key.id, isoTime(this.#host.now())))) throw unknownKey();
    return key.role === 'operator'
      ? OPERATOR
      : { role: 'vendor', vendor: key.vendor as string, boards: key.boards ?? [] };
  }

  /** Refuses a look-alike name: `acme` beside `Acme` would be a second vendor, with no access to the first one's agents. */
  async checkVendorSpelling(vendor: string): Promise<void> {
    const known = (await this.list()).flatMap((key) => key.vendor ?? []);
    const lookAlike = known.find((name) => name !== vendor && normalizeName(name) === normalizeName(vendor));
    if (lookAlike) throw Refusal.of('conflict', [{ field: 'vendor', message: lookAlikeMessage(vendor, lookAlike) }]);
  }
}
