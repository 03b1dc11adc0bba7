import type { Transport } from './transport.ts';
import type * as Api from './types.ts';

const agentPath = (id: string): string => `/agents/${encodeURIComponent(id)}`;

/** The routes of one board. */
export class BoardClient {
  readonly #transport: Transport;
  readonly #path: string;

  constructor(transport: Transport, board: string) {
    this.#transport = transport;
    this.#path = `/boards/${encodeURIComponent(board)}`;
  }

  leaderboard(query: Api.LeaderboardQuery = {}): Promise<Api.BoardLeaderboard> {
    return this.#get('/leaderboard', query);
  }

  compare(a: string, b: string, filters: Api.Filters = {}): Promise<Api.Comparison> {
    return this.#get('/compare', { a, b, ...filters });
  }

  update(changes: Api.BoardChanges): Promise<Api.Board> {
    return this.#write('PATCH', '', changes);
  }

  /** All or nothing, and safe to retry. */
  post(episodes: Api.NewEpisode | Api.NewEpisode[], query: { dryRun?: boolean } = {}): Promise<Api.Receipt> {
    return this.#transport.json('POST', `${this.#path}/episodes`, { query, body: episodes });
  }

  episodes(query: Api.EpisodeQuery = {}): Promise<Api.EpisodePage> {
    return this.#get('/episodes', query);
  }

  episode(number: number, query: Api.AsOf = {}): Promise<Api.RecordedEpisode> {
    return this.#get(`/episodes/${number}`, query);
  }

  accept(number: number): Promise<Api.RevisedEpisode> {
    return this.#write('POST', `/episodes/${number}/accept`);
  }

  reject(number: number, reason: string): Promise<Api.RevisedEpisode> {
    return this.#write('POST', `/episodes/${number}/reject`, { reason });
  }

  void(number: number, reason: string): Promise<Api.RevisedEpisode> {
    return this.#write('POST', `/episodes/${number}/void`, { reason });
  }

  regrade(number: number, score: number, reason: string): Promise<Api.RevisedEpisode> {
    return this.#write('POST', `/episodes/${number}/regrade`, { score, reason });
  }

  /** Accepts, rejects or voids many episodes, all or nothing. */
  review(review: Api.Review): Promise<{ sequence: number; changed: number }> {
    return this.#write('POST', '/reviews', review);
  }

  /** The agents that the key may edit. */
  async agents(): Promise<Api.Agent[]> {
    return (await this.#get<{ agents: Api.Agent[] }>('/agents')).agents;
  }

  agent(id: string, query: Api.AsOf & { brief?: boolean; include?: 'pending'[] } = {}): Promise<Api.AgentReport> {
    return this.#get(agentPath(id), query);
  }

  history(id: string, query: Api.AsOf & { since?: number | string; limit?: number } = {}): Promise<Api.AgentHistory> {
    return this.#get(`${agentPath(id)}/history`, query);
  }

  /** Registers or edits an agent. A field left out keeps its value, and null clears it. */
  putAgent(id: string, changes: Api.AgentChanges = {}): Promise<Api.ChangedAgent> {
    return this.#write('PUT', agentPath(id), changes);
  }

  retireAgent(id: string, reason: string): Promise<Api.ChangedAgent> {
    return this.#write('POST', `${agentPath(id)}/retire`, { reason });
  }

  reinstateAgent(id: string): Promise<Api.ChangedAgent> {
    return this.#write('POST', `${agentPath(id)}/reinstate`);
  }

  /** The pseudonym of a worker id that the operator, or the given vendor, posted. */
  findWorker(id: string, vendor?: string): Promise<{ pseudonym: string }> {
    return this.#get('/workers', { id, vendor });
  }

  eraseWorker(pseudonym: string): Promise<{ sequence: number }> {
    return this.#write('DELETE', `/workers/${encodeURIComponent(pseudonym)}`);
  }

  /** A response to stream, since an export can be large. */
  exportLedger(query: Api.AsOf = {}): Promise<Response> {
    return this.#transport.send('GET', `${this.#path}/ledger.jsonl`, { query });
  }

  exportEpisodes(query: Api.EpisodeFilters = {}): Promise<Response> {
    return this.#transport.send('GET', `${this.#path}/episodes.csv`, { query });
  }

  #get<Answer>(path: string, query?: object): Promise<Answer> {
    return this.#transport.json('GET', this.#path + path, { query });
  }

  #write<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    return this.#transport.json(method, this.#path + path, { body });
  }
}
