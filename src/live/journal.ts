import { Refusal } from '../core/errors.ts';
import type { Host } from '../core/host.ts';
import { systemClock } from '../gym/runtime/clock.ts';
import type { SessionEvent } from '../gym/runtime/events.ts';
import type { LiveStore, LogLine, Progress } from './store.ts';

/** How long a session is out of reach after its node dies. */
const LEASE_MS = 5000;
const RENEW_MS = 1500;

/** The sole right to write one session's log and progress. Both reach the store in the order given. */
export interface Lease {
  /** Aborted if another node has taken the session, or a write has failed. Nothing more is written then. */
  lost: AbortSignal;
  /** Resolves once the event is durable, or the lease is lost. */
  append(event: SessionEvent): Promise<void>;
  save(progress: Progress): void;
  release(): Promise<void>;
}

/** This node's leases. The events of one turn, from all sessions, share one commit. */
export class Journal {
  readonly #store: LiveStore;
  readonly #host: Host;
  readonly #onError: (error: unknown) => void;
  readonly #node: string;
  readonly #held = new Map<string, AbortController>();
  #lines: LogLine[] = [];
  #isRenewalDue = false;
  #next?: Promise<void>;
  #last: Promise<void> = Promise.resolve();
  #cancelRenewal?: () => void;

  constructor(store: LiveStore, host: Host, onError: (error: unknown) => void) {
    this.#store = store;
    this.#host = host;
    this.#onError = onError;
    this.#node = host.randomHex(8);
  }

  async claim(session: string): Promise<Lease> {
    const [holder, now, lost] = [this.#host.randomHex(12), this.#host.now(), new AbortController()];
    if (!(await this.#store.claim(session, holder, now, now + LEASE_MS)))
      throw new Refusal('unavailable', 'Another server holds this session, or did until just now. Try again shortly.');
    this.#held.set(holder, lost);
    this.#renewSoon();
    let saved: Promise<unknown> = Promise.resolve();
    return {
      lost: lost.signal,
      append: async (event) => {
        await saved;
        this.#lines.push({ holder, session, event });
        await this.#commitSoon();
      },
      save: (progress) => {
        saved = saved
          .then(() => (this.#held.has(holder) ? this.#store.change(session, () => progress) : undefined))
          .catch(this.#onError);
      },
      release: async () => {
        await saved;
        await this.#last;
        this.#held.delete(holder);
        if (this.#held.size === 0) this.#stopRenewing();
        await this.#store.release(holder).catch(this.#onError);
      },
    };
  }

  #renewSoon(): void {
    this.#cancelRenewal ??= systemClock.after(RENEW_MS, () => {
      this.#stopRenewing();
      this.#renewSoon();
      this.#isRenewalDue = true;
      void this.#commitSoon();
    });
  }

  #stopRenewing(): void {
    this.#cancelRenewal?.();
    this.#cancelRenewal = undefined;
  }

  #commitSoon(): Promise<void> {
    this.#next ??= this.#last.then(() => this.#host.nextTurn()).then(() => this.#commit());
    this.#last = this.#next;
    return this.#next;
  }

  async #commit(): Promise<void> {
    const lines = this.#lines.filter(({ holder }) => this.#held.has(holder));
    const holders = [...new Set(this.#isRenewalDue ? this.#held.keys() : lines.map(({ holder }) => holder))];
    [this.#lines, this.#next, this.#isRenewalDue] = [[], undefined, false];
    if (holders.length === 0) return;
    const renewal = this.#store.renew(this.#node, holders, this.#host.now() + LEASE_MS, lines);
    const kept = new Set(await renewal.catch((error) => void this.#onError(error)));
    for (const holder of holders.filter((candidate) => !kept.has(candidate))) {
      this.#held.get(holder)?.abort();
      this.#held.delete(holder);
    }
  }
}
