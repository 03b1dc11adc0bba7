import type { ExportFile } from '../http/sharing/release-page.ts';
import type { Answer, Body, Query } from './endpoints.ts';
import type { Transport } from './transport.ts';
import type * as Api from './types.ts';

/**
 * The routes of one board.
 *
 * @example
 * const board = client.board('main');
 * await board.putAgent('orca-2', { name: 'Orca 2' });
 * const { entries } = await board.leaderboard({ occupation: '13' });
 */
export class BoardClient {
  readonly #transport: Transport<'board'>;

  constructor(transport: Transport, board: string) {
    this.#transport = transport.withParams({ board });
  }

  leaderboard(query: Api.LeaderboardQuery = {}): Promise<Api.BoardLeaderboard> {
    return this.#transport.call('GET /api/v1/boards/{board}/leaderboard', { query });
  }

  compare(a: string, b: string, filters: Api.Filters = {}): Promise<Api.Comparison> {
    return this.#transport.call('GET /api/v1/boards/{board}/compare', { query: { a, b, ...filters } });
  }

  /** Each ranked agent's rating, with its mean cost, time and tokens per episode. */
  cost(filters: Query<'costAndTime'> = {}): Promise<Answer<'costAndTime'>> {
    return this.#transport.call('GET /api/v1/boards/{board}/cost', { query: filters });
  }

  /** The leaderboard within each occupation group, or each occupation that the query picks. */
  occupations(query: Query<'agentsByOccupation'> = {}): Promise<Answer<'agentsByOccupation'>> {
    return this.#transport.call('GET /api/v1/boards/{board}/occupations', { query });
  }

  update(changes: Api.BoardChanges): Promise<Api.Board> {
    return this.#transport.call('PATCH /api/v1/boards/{board}', { body: changes });
  }

  /** Newest first. */
  async releases(): Promise<Answer<'listReleases'>['releases']> {
    return (await this.#transport.call('GET /api/v1/boards/{board}/releases')).releases;
  }

  /** Its notes, citation and changes. For its ranks, call `leaderboard({ release: name })`. */
  release(name: string): Promise<Api.Release> {
    return this.#transport.call('GET /api/v1/boards/{board}/releases/{name}', { params: { name } });
  }

  /** One file of its static site, such as `leaderboard.csv`. */
  releaseFile(name: string, file: ExportFile): Promise<Response> {
    return this.#transport.send('GET /api/v1/boards/{board}/releases/{name}/files/{file}', { params: { name, file } });
  }

  previewRelease(query: Api.AsOf = {}): Promise<Answer<'previewRelease'>> {
    return this.#transport.call('GET /api/v1/boards/{board}/release-preview', { query });
  }

  /** It cannot be undone. With `asOf` it is safe to retry, even after the board has moved on. */
  createRelease(release: Api.NewRelease): Promise<Api.Release> {
    return this.#transport.call('POST /api/v1/boards/{board}/releases', { body: release });
  }

  /** All or nothing, and safe to retry. */
  post(episodes: Api.NewEpisode | Api.NewEpisode[], query: Query<'postEpisodes'> = {}): Promise<Api.Receipt> {
    return this.#transport.call('POST /api/v1/boards/{board}/episodes', { query, body: episodes });
  }

  episodes(query: Api.EpisodeQuery = {}): Promise<Api.EpisodePage> {
    return this.#transport.call('GET /api/v1/boards/{board}/episodes', { query });
  }

  episode(number: number, query: Query<'getEpisode'> = {}): Promise<Api.RecordedEpisode> {
    return this.#transport.call('GET /api/v1/boards/{board}/episodes/{number}', { params: { number }, query });
  }

  /** An episode's files and its points by category, as far as this key may see them. */
  evidence(number: number): Promise<Answer<'getEvidence'>> {
    return this.#transport.call('GET /api/v1/boards/{board}/episodes/{number}/evidence', { params: { number } });
  }

  downloadEvidence(number: number, name: string, query: Query<'downloadEvidence'> = {}): Promise<Response> {
    const params = { number, name };
    return this.#transport.send('GET /api/v1/boards/{board}/episodes/{number}/evidence/{name}', { params, query });
  }

  viewEvidence(number: number, name: string): Promise<Answer<'viewEvidence'>> {
    const params = { number, name };
    return this.#transport.call('GET /api/v1/boards/{board}/episodes/{number}/evidence/{name}/view', { params });
  }

  /** Safe to retry. */
  attachEvidence(
    number: number,
    name: string,
    file: Blob,
    query: Query<'attachEvidence'> = {},
  ): Promise<Answer<'attachEvidence'>> {
    const input = { params: { number, name }, query, file };
    return this.#transport.call('PUT /api/v1/boards/{board}/episodes/{number}/evidence/{name}', input);
  }

  removeEvidence(number: number, name: string): Promise<Answer<'removeEvidence'>> {
    const params = { number, name };
    return this.#transport.call('DELETE /api/v1/boards/{board}/episodes/{number}/evidence/{name}', { params });
  }

  /** Releases it to the agent's vendor, publishes it, or hides it again. */
  showEvidence(number: number, body: Body<'showEvidence'>): Promise<Answer<'showEvidence'>> {
    return this.#transport.call('PATCH /api/v1/boards/{board}/episodes/{number}/evidence', {
      params: { number },
      body,
    });
  }

  listEvidence(query: Query<'listEvidence'> = {}): Promise<Answer<'listEvidence'>> {
    return this.#transport.call('GET /api/v1/boards/{board}/evidence', { query });
  }

  weaknesses(id: string): Promise<Answer<'getWeaknesses'>> {
    return this.#transport.call('GET /api/v1/boards/{board}/agents/{id}/weaknesses', { params: { id } });
  }

  accept(number: number): Promise<Api.RevisedEpisode> {
    return this.#transport.call('POST /api/v1/boards/{board}/episodes/{number}/accept', { params: { number } });
  }

  reject(number: number, reason: string): Promise<Api.RevisedEpisode> {
    return this.#transport.call('POST /api/v1/boards/{board}/episodes/{number}/reject', {
      params: { number },
      body: { reason },
    });
  }

  void(number: number, reason: string): Promise<Api.RevisedEpisode> {
    return this.#transport.call('POST /api/v1/boards/{board}/episodes/{number}/void', {
      params: { number },
      body: { reason },
    });
  }

  regrade(number: number, score: number, reason: string): Promise<Api.RevisedEpisode> {
    return this.#transport.call('POST /api/v1/boards/{board}/episodes/{number}/regrade', {
      params: { number },
      body: { score, reason },
    });
  }

  /** Accepts, rejects or voids many episodes, all or nothing. */
  review(review: Api.Review): Promise<Answer<'reviewEpisodes'>> {
    return this.#transport.call('POST /api/v1/boards/{board}/reviews', { body: review });
  }

  /** Disputes an episode of one of your agents. It is safe to retry. */
  dispute(number: number, reason: string): Promise<Api.Dispute> {
    return this.#transport.call('POST /api/v1/boards/{board}/episodes/{number}/disputes', {
      params: { number },
      body: { reason },
    });
  }

  disputes(query: Api.DisputeQuery = {}): Promise<Answer<'listDisputes'>> {
    return this.#transport.call('GET /api/v1/boards/{board}/disputes', { query });
  }

  settleDispute(id: string, decision: Api.DisputeDecision): Promise<Api.Dispute> {
    return this.#transport.call('POST /api/v1/boards/{board}/disputes/{id}/settle', { params: { id }, body: decision });
  }

  /** Needs no key. The answer's `link` shows the decision, and gives the key. */
  apply(application: Api.NewApplication): Promise<Answer<'applyToBoard'>> {
    return this.#transport.call('POST /api/v1/boards/{board}/applications', { body: application });
  }

  /** The agents that the key may edit. */
  async agents(): Promise<Api.Agent[]> {
    return (await this.#transport.call('GET /api/v1/boards/{board}/agents')).agents;
  }

  agent(id: string, query: Query<'getAgent'> = {}): Promise<Api.AgentReport> {
    return this.#transport.call('GET /api/v1/boards/{board}/agents/{id}', { params: { id }, query });
  }

  history(id: string, query: Query<'getAgentHistory'> = {}): Promise<Api.AgentHistory> {
    return this.#transport.call('GET /api/v1/boards/{board}/agents/{id}/history', { params: { id }, query });
  }

  /** Registers or edits an agent. A field left out keeps its value, and null clears it. */
  putAgent(id: string, changes: Api.AgentChanges = {}): Promise<Api.ChangedAgent> {
    return this.#transport.call('PUT /api/v1/boards/{board}/agents/{id}', { params: { id }, body: changes });
  }

  retireAgent(id: string, reason: string): Promise<Api.ChangedAgent> {
    return this.#transport.call('POST /api/v1/boards/{board}/agents/{id}/retire', { params: { id }, body: { reason } });
  }

  reinstateAgent(id: string): Promise<Api.ChangedAgent> {
    return this.#transport.call('POST /api/v1/boards/{board}/agents/{id}/reinstate', { params: { id } });
  }

  /** The pseudonym of a worker id that the operator, or the given vendor, posted. */
  findWorker(id: string, vendor?: string): Promise<Answer<'findWorker'>> {
    return this.#transport.call('GET /api/v1/boards/{board}/workers', { query: { id, vendor } });
  }

  eraseWorker(pseudonym: string): Promise<Answer<'eraseWorker'>> {
    return this.#transport.call('DELETE /api/v1/boards/{board}/workers/{pseudonym}', { params: { pseudonym } });
  }

  /** A response to stream, since an export can be large. */
  exportLedger(query: Query<'exportLedger'> = {}): Promise<Response> {
    return this.#transport.send('GET /api/v1/boards/{board}/ledger.jsonl', { query });
  }

  exportEpisodes(query: Api.EpisodeFilters = {}): Promise<Response> {
    return this.#transport.send('GET /api/v1/boards/{board}/episodes.csv', { query });
  }
}
