import { Refusal } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import { DAY } from '../core/time.ts';
import type { Reply } from './reply.ts';

const VALID_KEY = /^[\w-]{20,200}$/;
/** A first attempt with no reply is taken to be running on another node for this long, and after that to have been killed. */
const RUNNING_MS = 30_000;
const LARGEST_REPLY = 2 ** 19;
const IV_BYTES = 12;

export interface Attempt {
  id: string;
  /** Stands for the key or token that made it. */
  owner: string;
  startedAt: number;
  /** Whether an erasure must remove its reply. */
  isPersonal: boolean;
}

export interface StoredAttempt {
  startedAt: number;
  /** Encrypted. Null until the work is done, and empty if the reply is not kept. */
  reply: string | null;
}

export interface AttemptStore {
  find(id: string): Promise<StoredAttempt | undefined>;
  /** Stores the attempt, or returns the one that has its id. Attempts from before `expiry` are dropped first. */
  begin(attempt: Attempt, expiry: number): Promise<StoredAttempt | undefined>;
  finish(id: string, reply: string): Promise<void>;
  abandon(id: string): Promise<void>;
  /** Empties every personal reply, and those still to come. */
  erasePersonal(): Promise<void>;
}

/** A write that came with an `Idempotency-Key` header. */
export interface KeyedWrite {
  key: string;
  authorization: string;
  /** The method, path and query. */
  target: string;
}

/** Refuses a key that could be guessed. */
export function checkedKey(key: string | undefined): string | undefined {
  if (key === undefined || VALID_KEY.test(key)) return key;
  throw new Refusal('malformed', 'An Idempotency-Key must be 20 to 200 random letters, digits and hyphens.');
}

/**
 * Does a write once, however often it is sent with the same `Idempotency-Key`, and answers each repeat as it did the first.
 *
 * A reply can hold a secret that is shown once, so it is stored encrypted under the caller's token and idempotency key,
 * neither of which the service stores.
 */
export class Idempotency {
  readonly #store: AttemptStore;
  readonly #now: () => number;
  readonly #running = new Map<string, Promise<unknown>>();

  constructor(store: AttemptStore, now: () => number) {
    this.#store = store;
    this.#now = now;
  }

  async once(write: KeyedWrite, body: unknown, isPersonal: boolean, work: () => Promise<Reply>): Promise<Reply> {
    const id = derive('id', write);
    const digest = sha256(JSON.stringify(body ?? null));

    const attempt = async (): Promise<Reply> => {
      const [owner, startedAt] = [sha256(`owner ${write.authorization}`), this.#now()];
      const earlier = await this.#store.begin({ id, owner, startedAt, isPersonal }, startedAt - DAY);
      if (earlier) return this.#replay(write, earlier, digest);
      const reply = await work().catch(async (error) => {
        await this.#store.abandon(id);
        throw error;
      });
      const text = JSON.stringify({ digest, reply });
      // The work is done, so the caller is told even if the reply cannot be stored.
      await this.#store.finish(id, text.length > LARGEST_REPLY ? '' : await encrypt(write, text)).catch(() => {});
      return reply;
    };

    const result = Promise.allSettled([this.#running.get(id)]).then(attempt);
    this.#running.set(id, result);
    return result.finally(() => this.#running.get(id) === result && this.#running.delete(id));
  }

  /** For a write that used up its own token, as a withdrawal does. */
  async earlierReply(write: KeyedWrite): Promise<Reply | undefined> {
    const id = derive('id', write);
    await Promise.allSettled([this.#running.get(id)]);
    const earlier = await this.#store.find(id);
    return earlier?.reply && earlier.startedAt >= this.#now() - DAY ? this.#replay(write, earlier) : undefined;
  }

  erasePersonalReplies(): Promise<void> {
    return this.#store.erasePersonal();
  }

  async #replay(write: KeyedWrite, { reply, startedAt }: StoredAttempt, digest?: string): Promise<Reply> {
    if (reply === '') throw new Refusal('conflict', 'This has been done already. Reload to see the result.');
    if (reply === null) {
      throw this.#now() - startedAt < RUNNING_MS
        ? new Refusal('unavailable', 'The first attempt at this has not ended. Try again in half a minute.')
        : new Refusal('conflict', 'The first attempt at this was cut short. Reload, and try again if it was not done.');
    }
    const first: { digest: string; reply: Reply } = JSON.parse(await decrypt(write, reply));
    if (digest && digest !== first.digest)
      throw new Refusal('invalid', 'This Idempotency-Key has been used with another body.');
    return first.reply;
  }
}

const derive = (purpose: string, { key, authorization, target }: KeyedWrite): string =>
  sha256(JSON.stringify([purpose, key, authorization, target]));

const cipherKey = (write: KeyedWrite): ReturnType<typeof crypto.subtle.importKey> =>
  crypto.subtle.importKey('raw', Buffer.from(derive('cipher', write), 'hex'), 'AES-GCM', false, ['encrypt', 'decrypt']);

async function encrypt(write: KeyedWrite, text: string): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const encrypted = await crypto.subtle.encrypt({ name: 'AES-GCM', iv }, await cipherKey(write), Buffer.from(text));
  return Buffer.concat([iv, new Uint8Array(encrypted)]).toString('base64');
}

async function decrypt(write: KeyedWrite, stored: string): Promise<string> {
  const bytes = Buffer.from(stored, 'base64');
  const [iv, encrypted] = [bytes.subarray(0, IV_BYTES), bytes.subarray(IV_BYTES)];
  return Buffer.from(
    await crypto.subtle.decrypt({ name: 'AES-GCM', iv }, await cipherKey(write), encrypted),
  ).toString();
}
