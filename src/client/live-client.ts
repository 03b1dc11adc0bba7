import type { SessionEvent } from '../gym/runtime/events.ts';
import type {
  Invitation,
  InvitedSession,
  LiveCatalog,
  LiveSession,
  NewInvitation,
  NewLiveSession,
  StartedSession,
} from '../live/schema.ts';
import type { Transport } from './transport.ts';

const pathOf = (id: string): string => `/live/sessions/${encodeURIComponent(id)}`;

/** Starts and manages live sessions. To sit in one, see `SeatClient` and `takeSeat`. */
export class LiveClient {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  catalog(): Promise<LiveCatalog> {
    return this.#transport.json('GET', '/live/catalog');
  }

  /** The answer's links cannot be had again. */
  start(session: NewLiveSession): Promise<StartedSession> {
    return this.#transport.json('POST', '/live/sessions', { body: session });
  }

  /** Newest first. */
  async sessions(query: { limit?: number; after?: string } = {}): Promise<LiveSession[]> {
    return (await this.#transport.json<{ sessions: LiveSession[] }>('GET', '/live/sessions', { query })).sessions;
  }

  session(id: string): Promise<LiveSession & { events: SessionEvent[]; utility?: number[] }> {
    return this.#transport.json('GET', pathOf(id));
  }

  /** Tries again to score a session whose judge was out of reach. */
  score(id: string): Promise<LiveSession> {
    return this.#transport.json('POST', `${pathOf(id)}/score`);
  }

  /** A zip of run folders for `evaluate`: of one session, or of all that have ended. */
  async export(session?: string): Promise<Blob> {
    return (await this.#transport.send('GET', '/live/export', { query: { session } })).blob();
  }

  erase(id: string): Promise<LiveSession> {
    return this.#transport.json('DELETE', pathOf(id));
  }

  /** The answer's `link` cannot be had again. */
  invite(invitation: NewInvitation = {}): Promise<Invitation & { link: string }> {
    return this.#transport.json('POST', '/live/invitations', { body: invitation });
  }

  async invitations(): Promise<Invitation[]> {
    return (await this.#transport.json<{ invitations: Invitation[] }>('GET', '/live/invitations')).invitations;
  }

  async revokeInvitation(id: string): Promise<void> {
    await this.#transport.json('DELETE', `/live/invitations/${encodeURIComponent(id)}`);
  }

  /** For a client whose key is an invitation's token. */
  invitedCatalog(): Promise<LiveCatalog> {
    return this.#transport.json('GET', '/live/invitation');
  }

  /** For a client whose key is an invitation's token. */
  startInvited(session: InvitedSession): Promise<StartedSession> {
    return this.#transport.json('POST', '/live/invitation/sessions', { body: session });
  }
}
