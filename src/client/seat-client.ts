import { createParser } from 'eventsource-parser';
import type { Action } from '../gym/runtime/action.ts';
import type { SessionEvent } from '../gym/runtime/events.ts';
import type { Briefing, Receipt } from '../gym/runtime/member.ts';
import type { Status } from '../live/presence.ts';
import type { Answer, Body, Query } from './endpoints.ts';
import { ApiError, type ClientOptions, Transport } from './transport.ts';

const RETRY_MS = 1000;
/** Three missed heartbeats mean that a connection is dead. */
const IDLE_TIMEOUT_MS = 45_000;
const RETRYABLE_STATUSES = [429, 502, 503, 504];

export type SeatMessage =
  | { type: 'briefing'; data: Briefing }
  | { type: 'event'; data: SessionEvent }
  | { type: 'status'; data: Status }
  /** The connection is lost, and why. The next briefing means that it is back. */
  | { type: 'offline'; data: string };

export interface SeatOptions extends Pick<ClientOptions, 'fetch'> {
  /** Stops `follow` and all retries. */
  signal?: AbortSignal;
  /** The link is known to be right, so even a first request that gets no answer is tried again. */
  waitsForServer?: boolean;
}

export interface ActOptions {
  /** It may have been sent before with the same `seen`, such as by a page that has since been closed. */
  retry?: boolean;
  /** Stops this action's retries, in place of the client's own signal. */
  signal?: AbortSignal;
}

/**
 * One seat of a live session, by its link. It reconnects and retries after a dropped connection or a restart.
 *
 * @example
 * const seat = new SeatClient(link);
 * const { seen } = await seat.view();
 * await seat.act({ type: 'message', text: 'Hello.' }, seen);
 * for await (const { type, data } of seat.follow()) console.log(type, data);
 */
export class SeatClient {
  readonly #transport: Transport<'session'>;
  readonly #signal?: AbortSignal;
  #hasAnswered: boolean;

  constructor(link: string, { fetch = globalThis.fetch, signal, waitsForServer = false }: SeatOptions = {}) {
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
    }).withParams({ session });
    this.#signal = signal;
    this.#hasAnswered = waitsForServer;
  }

  summary(): Promise<Answer<'getSeat'>> {
    return this.#withRetries(() =>
      this.#transport.call('GET /api/v1/live/sessions/{session}/seat', { signal: this.#signal }),
    );
  }

  view(): Promise<Answer<'getSeatView'>> {
    return this.#withRetries(() =>
      this.#transport.call('GET /api/v1/live/sessions/{session}/view', { signal: this.#signal }),
    );
  }

  /** `seen` is the index of the last event that was read. An action is done once, however often it must be sent. */
  act(action: Action | string, seen: number, options: ActOptions = {}): Promise<Receipt> {
    return this.#act({ action: action as Body<'submitAction'>['action'], seen }, options);
  }

  /** Like `act`, and saves a request by bringing the view `after` the action. */
  actAndView(action: Action | string, seen: number): Promise<Answer<'submitAction'>> {
    return this.#act({ action: action as Body<'submitAction'>['action'], seen, view: true }, {});
  }

  #act(body: Body<'submitAction'>, options: ActOptions): Promise<Answer<'submitAction'>> {
    const signal = options.signal ?? this.#signal;
    return this.#withRetries(
      (isRetry) =>
        this.#transport.call('POST /api/v1/live/sessions/{session}/actions', {
          body: { ...body, retry: options.retry || isRetry },
          signal,
        }),
      signal,
    );
  }

  /** The lines of the editor that the task's scorer cannot read. Only the person may ask. */
  async proofread(): Promise<Answer<'proofreadSession'>['lines']> {
    return (await this.#transport.call('GET /api/v1/live/sessions/{session}/proofreading')).lines;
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
        yield { type: 'offline', data: this.#throwUnlessRetryable(error) };
      }
      await pause();
    }
  }

  async addFile(name: string, file: Blob): Promise<void> {
    await this.#transport.call('PUT /api/v1/live/sessions/{session}/files/{name}', { params: { name }, file });
  }

  /** Stores bytes for the shared folder. `saveAction` then gives them a name. */
  upload(file: Blob): Promise<Answer<'uploadFolderContent'>> {
    return this.#withRetries(() =>
      this.#transport.call('POST /api/v1/live/sessions/{session}/contents', { file, signal: this.#signal }),
    );
  }

  /** Any version of a file of the shared folder. */
  download(hash: string): Promise<Blob> {
    const input = { params: { hash }, signal: this.#signal };
    return this.#withRetries(async () =>
      (await this.#transport.send('GET /api/v1/live/sessions/{session}/contents/{hash}', input)).blob(),
    );
  }

  /** A document's text and cells, and perhaps pictures of its pages. Only the person may ask. */
  preview(
    hash: string,
    query: Query<'previewFolderContent'>,
    signal = this.#signal,
  ): Promise<Answer<'previewFolderContent'>> {
    const input = { params: { hash }, query, signal };
    return this.#withRetries(
      () => this.#transport.call('GET /api/v1/live/sessions/{session}/contents/{hash}/preview', input),
      signal,
    );
  }

  rate(ratings: Body<'rateSession'>): Promise<Answer<'getSeat'>> {
    return this.#transport.call('PUT /api/v1/live/sessions/{session}/ratings', { body: ratings });
  }

  /** Whether the operator may show the session to the agent's vendor and the public. */
  chooseShowing(showsFiles: boolean): Promise<Answer<'getSeat'>> {
    return this.#transport.call('PUT /api/v1/live/sessions/{session}/showing', { body: { showsFiles } });
  }

  /** The team's result and an autonomous agent's, in an unknown order. */
  comparison(): Promise<Answer<'compareSession'>> {
    return this.#transport.call('POST /api/v1/live/sessions/{session}/comparison');
  }

  choose(better: Body<'chooseResult'>['better']): Promise<Answer<'getSeat'>> {
    return this.#transport.call('PUT /api/v1/live/sessions/{session}/choice', { body: { better } });
  }

  async *#connect(after: number): AsyncGenerator<SeatMessage> {
    const { body } = await this.#transport.send('GET /api/v1/live/sessions/{session}/events', {
      query: { after },
      signal: this.#signal,
    });
    const reader = (body as ReadableStream<Uint8Array>).getReader();
    const disconnect = (): Promise<void> => reader.cancel().catch(() => {});
    const [decoder, messages] = [new TextDecoder(), [] as SeatMessage[]];
    const parser = createParser({
      onEvent: ({ event: type, data }) => messages.push({ type, data: JSON.parse(data) } as SeatMessage),
    });
    try {
      for (;;) {
        const timeout = setTimeout(disconnect, IDLE_TIMEOUT_MS);
        const { done, value } = await reader.read().finally(() => clearTimeout(timeout));
        if (done) return;
        parser.feed(decoder.decode(value, { stream: true }));
        yield* messages.splice(0);
      }
    } finally {
      void disconnect();
    }
  }

  async #withRetries<Result>(request: (isRetry: boolean) => Promise<Result>, signal = this.#signal): Promise<Result> {
    for (let isRetry = false; ; ) {
      try {
        return await request(isRetry);
      } catch (error) {
        signal?.throwIfAborted();
        this.#throwUnlessRetryable(error);
        isRetry ||= !(error instanceof ApiError && error.status === 429);
        await pause();
      }
    }
  }

  /** Returns what to tell the user while retrying. */
  #throwUnlessRetryable(error: unknown): string {
    this.#signal?.throwIfAborted();
    // A server that has never answered is more likely a wrong link than a restart.
    if (!this.#hasAnswered) throw new Error('The server of that seat cannot be reached.', { cause: error });
    if (!(error instanceof ApiError)) return 'The server cannot be reached.';
    if (RETRYABLE_STATUSES.includes(error.status)) return error.message;
    throw error;
  }
}

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, RETRY_MS));
