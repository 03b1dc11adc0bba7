import { createParser } from 'eventsource-parser';
import type { Action } from '../gym/runtime/action.ts';
import type { SessionEvent } from '../gym/runtime/events.ts';
import type { Briefing, Receipt } from '../gym/runtime/member.ts';
import type { Status } from '../live/presence.ts';
import type { SeatView } from '../live/room.ts';
import type { Ratings, SeatSummary } from '../live/schema.ts';
import { ApiError, type ClientOptions, Transport } from './transport.ts';

const RETRY_MS = 1000;
/** Three missed heartbeats mean that a connection has died without a word. */
const SILENCE_MS = 45_000;
const PASSING_TROUBLE = [429, 502, 503, 504];

export type SeatMessage =
  | { type: 'briefing'; data: Briefing }
  | { type: 'event'; data: SessionEvent }
  | { type: 'status'; data: Status }
  /** The connection is lost, and why. The next briefing means that it is back. */
  | { type: 'offline'; data: string };

export interface SeatOptions extends Pick<ClientOptions, 'fetch'> {
  /** Stops the following and the retrying. */
  signal?: AbortSignal;
}

/** One seat of a live session, by its link. It rides out dropped connections and restarts. */
export class SeatClient {
  readonly #transport: Transport;
  readonly #path: string;
  readonly #signal?: AbortSignal;
  #hasAnswered = false;

  constructor(link: string, { fetch = globalThis.fetch, signal }: SeatOptions = {}) {
    const [, url, session, key] = /^(.*)\/live(?:\?.*)?#session=(\w+)&seat=(\w+)$/.exec(link.trim()) ?? [];
    if (!key) throw new Error('That is not the link to a seat. It ends like /live#session=…&seat=….');
    this.#transport = new Transport({
      url,
      key,
      fetch: async (address, init) => {
        const response = await fetch(address, init);
        this.#hasAnswered = true;
        return response;
      },
    });
    this.#path = `/live/sessions/${session}`;
    this.#signal = signal;
  }

  summary(): Promise<SeatSummary> {
    return this.#withRetries('GET', '/seat');
  }

  view(): Promise<SeatView> {
    return this.#withRetries('GET', '/view');
  }

  /** `seen` is the index of the last event that was read. An action is done once, however often it must be sent. */
  act(action: Action | string, seen: number): Promise<Receipt> {
    return this.#withRetries('POST', '/actions', (retry) => ({ action, seen, retry }));
  }

  /** Every event once and in order, until the session ends. */
  async *follow(after = -1): AsyncGenerator<SeatMessage> {
    for (;;) {
      try {
        for await (const message of this.#connect(after)) {
          yield message;
          if (message.type !== 'event') continue;
          if (message.data.type === 'end') return;
          after = message.data.index;
        }
        yield { type: 'offline', data: 'The server closed the connection.' };
      } catch (error) {
        yield { type: 'offline', data: this.#excuse(error) };
      }
      await pause();
    }
  }

  async addFile(name: string, file: Blob): Promise<void> {
    await this.#transport.json('PUT', `${this.#path}/files/${encodeURIComponent(name)}`, { file });
  }

  rate(ratings: Ratings): Promise<SeatSummary> {
    return this.#transport.json('PUT', `${this.#path}/ratings`, { body: ratings });
  }

  /** The team's result and an autonomous agent's, in an unknown order. */
  comparison(): Promise<{ first: string; second: string }> {
    return this.#transport.json('POST', `${this.#path}/comparison`);
  }

  choose(better: 'first' | 'second' | 'tie'): Promise<SeatSummary> {
    return this.#transport.json('PUT', `${this.#path}/choice`, { body: { better } });
  }

  async *#connect(after: number): AsyncGenerator<SeatMessage> {
    const { body } = await this.#transport.send('GET', `${this.#path}/events`, {
      query: { after },
      signal: this.#signal,
    });
    const reader = (body as ReadableStream<Uint8Array>).getReader();
    const hangUp = (): Promise<void> => reader.cancel().catch(() => {});
    const [decoder, messages] = [new TextDecoder(), [] as SeatMessage[]];
    const parser = createParser({
      onEvent: ({ event: type, data }) => messages.push({ type, data: JSON.parse(data) } as SeatMessage),
    });
    try {
      for (;;) {
        const silence = setTimeout(hangUp, SILENCE_MS);
        const { done, value } = await reader.read().finally(() => clearTimeout(silence));
        if (done) return;
        parser.feed(decoder.decode(value, { stream: true }));
        yield* messages.splice(0);
      }
    } finally {
      void hangUp();
    }
  }

  async #withRetries<Answer>(method: string, path: string, bodyOf?: (isRetry: boolean) => object): Promise<Answer> {
    for (let isRetry = false; ; ) {
      try {
        return await this.#transport.json(method, this.#path + path, { body: bodyOf?.(isRetry), signal: this.#signal });
      } catch (error) {
        this.#excuse(error);
        isRetry ||= !(error instanceof ApiError && error.status === 429);
        await pause();
      }
    }
  }

  /** Throws what will not pass by itself. */
  #excuse(error: unknown): string {
    this.#signal?.throwIfAborted();
    // A server that has never answered is more likely a wrong link than a restart.
    if (!this.#hasAnswered) throw new Error('The server of that seat cannot be reached.', { cause: error });
    if (!(error instanceof ApiError)) return 'The server cannot be reached.';
    if (PASSING_TROUBLE.includes(error.status)) return error.message;
    throw error;
  }
}

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, RETRY_MS));
