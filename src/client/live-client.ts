import type { Answer, Body, Query } from './endpoints.ts';
import type { Transport } from './transport.ts';
import type { Invitation, LiveCatalog, LiveSession, NewLiveSession } from './types.ts';

/**
 * Starts and manages live sessions. To take part in one, see `SeatClient` and `takeSeat`.
 *
 * @example
 * const [newest] = await client.live.sessions({ limit: 1 });
 * const { events } = await client.live.session(newest.id);
 */
export class LiveClient {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  catalog(): Promise<LiveCatalog> {
    return this.#transport.call('GET /api/v1/live/catalog');
  }

  /** The answer's links are shown only once. */
  start(session: NewLiveSession): Promise<Answer<'startLiveSession'>> {
    return this.#transport.call('POST /api/v1/live/sessions', { body: session });
  }

  /** Newest first. */
  async sessions(query: Query<'listLiveSessions'> = {}): Promise<LiveSession[]> {
    return (await this.#transport.call('GET /api/v1/live/sessions', { query })).sessions;
  }

  session(session: string): Promise<Answer<'getLiveSession'>> {
    return this.#transport.call('GET /api/v1/live/sessions/{session}', { params: { session } });
  }

  /** The blind choices of all sessions, overall and by agent. */
  winRate(): Promise<Answer<'getBlindWinRate'>> {
    return this.#transport.call('GET /api/v1/live/win-rate');
  }

  /** Tries again to score a session whose judge could not be reached. */
  score(session: string): Promise<LiveSession> {
    return this.#transport.call('POST /api/v1/live/sessions/{session}/score', { params: { session } });
  }

  /** A zip of run folders for `evaluate`: of one session, or of all that have ended. */
  async export(session?: string): Promise<Blob> {
    return (await this.#transport.send('GET /api/v1/live/export', { query: { session } })).blob();
  }

  erase(session: string): Promise<LiveSession> {
    return this.#transport.call('DELETE /api/v1/live/sessions/{session}', { params: { session } });
  }

  /** The answer's `link` is shown only once. */
  invite(invitation: Body<'createLiveInvitation'> = {}): Promise<Answer<'createLiveInvitation'>> {
    return this.#transport.call('POST /api/v1/live/invitations', { body: invitation });
  }

  async invitations(): Promise<Invitation[]> {
    return (await this.#transport.call('GET /api/v1/live/invitations')).invitations;
  }

  async revokeInvitation(id: string): Promise<void> {
    await this.#transport.call('DELETE /api/v1/live/invitations/{id}', { params: { id } });
  }

  /** For a client whose key is an invitation's token. */
  invitedCatalog(): Promise<Answer<'getInvitedCatalog'>> {
    return this.#transport.call('GET /api/v1/live/invitation');
  }

  /** For a client whose key is an invitation's token. */
  startInvited(session: Body<'startInvitedSession'>): Promise<Answer<'startInvitedSession'>> {
    return this.#transport.call('POST /api/v1/live/invitation/sessions', { body: session });
  }

  /** For a client whose key is an invitation's token: a new link to one of the `sessions` of `invitedCatalog`. */
  resumeInvited(session: string): Promise<Answer<'resumeInvitedSession'>> {
    return this.#transport.call('POST /api/v1/live/invitation/sessions/{session}/seats', { params: { session } });
  }
}
