import { BoardClient } from './board-client.ts';
import type { Answer, Endpoint, Input, JsonEndpoint } from './endpoints.ts';
import { LiveClient } from './live-client.ts';
import { StudiesClient } from './studies-client.ts';
import { TaskBankClient } from './task-bank-client.ts';
import { type ClientOptions, Transport } from './transport.ts';
import type { Application, Approval, Board, Key, NewBoard, NewKey, Site, SiteChanges } from './types.ts';

/**
 * A typed client for the HTTP API, for Node and browsers. An error response throws an `ApiError`.
 *
 * @example
 * const board = new CollabSkillClient({ url: 'http://127.0.0.1:8787', key }).board('main');
 * await board.post({ id: 'e1', agent: 'orca-2', worker: 'w17', score: 81.5 });
 * const { entries } = await board.leaderboard();
 */
export class CollabSkillClient {
  readonly taskBank: TaskBankClient;
  readonly studies: StudiesClient;
  readonly live: LiveClient;
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
    this.taskBank = new TaskBankClient(this.#transport);
    this.studies = new StudiesClient(this.#transport);
    this.live = new LiveClient(this.#transport);
  }

  /**
   * Calls any route that answers JSON, by its method and path.
   *
   * @example
   * const { episodes } = await client.call('GET /api/v1/boards/{board}/episodes', {
   *   params: { board: 'main' },
   *   query: { agent: 'orca-2', limit: 10 },
   * });
   */
  call<E extends JsonEndpoint>(endpoint: E, ...input: Input<E>): Promise<Answer<E>> {
    return this.#transport.call(endpoint, ...input);
  }

  /**
   * Like `call`, but returns the response unread, for downloads and streams.
   *
   * @example
   * const feed = await client.send('GET /api/v1/boards/{board}/feed.atom', { params: { board: 'main' } });
   * console.log(await feed.text());
   */
  send<E extends Endpoint>(endpoint: E, ...input: Input<E>): Promise<Response> {
    return this.#transport.send(endpoint, ...input);
  }

  board(id = 'main'): BoardClient {
    return new BoardClient(this.#transport, id);
  }

  async boards(): Promise<Board[]> {
    return (await this.#transport.call('GET /api/v1/boards')).boards;
  }

  createBoard(board: NewBoard): Promise<Board> {
    return this.#transport.call('POST /api/v1/boards', { body: board });
  }

  site(): Promise<Site> {
    return this.#transport.call('GET /api/v1/site');
  }

  /** A field left out keeps its value, and null resets it. */
  updateSite(changes: SiteChanges): Promise<Site> {
    return this.#transport.call('PATCH /api/v1/site', { body: changes });
  }

  /** What `updateSite` would answer, with nothing saved. */
  previewSite(changes: SiteChanges): Promise<Site> {
    return this.#transport.call('POST /api/v1/site/preview', { body: changes });
  }

  async keys(): Promise<Key[]> {
    return (await this.#transport.call('GET /api/v1/keys')).keys;
  }

  /** The answer's `key` is shown only once. */
  createKey(key: NewKey): Promise<Answer<'createKey'>> {
    return this.#transport.call('POST /api/v1/keys', { body: key });
  }

  /** A copy of a SQLite service's database. */
  backup(): Promise<Response> {
    return this.#transport.send('GET /api/v1/backup');
  }

  revokeKey(id: string): Promise<Key> {
    return this.#transport.call('DELETE /api/v1/keys/{id}', { params: { id } });
  }

  ownKey(): Promise<Key> {
    return this.#transport.call('GET /api/v1/key');
  }

  /** The answer's `key` is shown only once. The present key works until that one is first used. */
  replaceKey(): Promise<Answer<'replaceKey'>> {
    return this.#transport.call('POST /api/v1/key/replace');
  }

  async applications(status?: Application['status']): Promise<Application[]> {
    return (await this.#transport.call('GET /api/v1/applications', { query: { status } })).applications;
  }

  approveApplication(id: string, approval: Approval = {}): Promise<Application> {
    return this.#transport.call('POST /api/v1/applications/{id}/approve', { params: { id }, body: approval });
  }

  rejectApplication(id: string, reason: string): Promise<Application> {
    return this.#transport.call('POST /api/v1/applications/{id}/reject', { params: { id }, body: { reason } });
  }

  deleteApplication(id: string): Promise<Answer<'deleteApplication'>> {
    return this.#transport.call('DELETE /api/v1/applications/{id}', { params: { id } });
  }
}
