import { Refusal } from '../core/errors.ts';
import type { Host } from '../core/host.ts';
import { systemClock } from '../gym/runtime/clock.ts';
import type { StartEvent } from '../gym/runtime/events.ts';
import type { Catalog } from './catalog.ts';
import { Journal, type Lease } from './journal.ts';
import { Room } from './room.ts';
import { setUpSession } from './session-setup.ts';
import type { LiveStore, SessionPlan, StoredSession } from './store.ts';

const HEARTBEAT_MS = 15_000;
/** A session with no visit for this long is suspended, which frees its slot and sandboxes. It resumes on the next. */
const UNATTENDED_MS = 15 * 60_000;

export interface LiveServices {
  store: LiveStore;
  catalog: Catalog;
  host: Host;
  limits: { sessions: number; sandboxes: number; tokens: number };
  /** Deletes what a killed server left of a session's hosted agent on this machine. */
  removeAgentFolders(session: string): Promise<void>;
  onError(error: unknown): void;
}

interface OpenRoom {
  room: Promise<Room | undefined>;
  gone: Promise<void>;
  hasSandbox: boolean;
}

export const noSession = (): Refusal => new Refusal('not-found', 'There is no such session.');

/** The sessions that this node plays. It claims one when a seat first asks for it. */
export class Rooms {
  readonly #services: LiveServices;
  readonly #journal: Journal;
  readonly #onClosed: (id: string) => void;
  readonly #open = new Map<string, OpenRoom>();
  #isStopped = false;

  /** `onClosed` is called whenever a session leaves this node, ended or not. */
  constructor(services: LiveServices, onClosed: (id: string) => void) {
    this.#services = services;
    this.#journal = new Journal(services.store, services.host, services.onError);
    this.#onClosed = onClosed;
  }

  /** A session takes its agent's sandbox with its place, so that nobody works for a while without their agent. */
  checkSpace(plan: SessionPlan): void {
    const { sessions, sandboxes } = this.#services.limits;
    if (this.#isStopped) throw new Refusal('unavailable', 'The server is stopping. Try again shortly.');
    if (this.#open.size >= sessions)
      throw new Refusal('unavailable', `The server is full, with ${sessions} in play. Try again when one has ended.`);
    const taken = [...this.#open.values()].filter(({ hasSandbox }) => hasSandbox).length;
    if (taken >= sandboxes && this.#services.catalog.sandboxed(plan))
      throw new Refusal('unavailable', 'Every hosted agent is busy. Try again when another session has ended.');
  }

  /** Nothing, if the session is over. */
  async get(id: string): Promise<Room | undefined> {
    const open = this.#open.get(id);
    if (open) return open.room;
    const session = await this.#services.store.session(id);
    if (!session) throw noSession();
    return session.ending ? undefined : (this.#open.get(id) ?? this.#openRoom(session)).room;
  }

  async suspend(id: string): Promise<void> {
    const { room, gone } = this.#open.get(id) ?? {};
    (await room?.catch(() => undefined))?.suspend();
    await gone;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([...this.#open.keys()].map((id) => this.suspend(id)));
  }

  #openRoom(session: StoredSession): OpenRoom {
    const { id } = session;
    this.checkSpace(session);
    const lease = this.#journal.claim(id);
    const room = lease.then((held) => this.#createRoom(id, held));
    const gone = room
      .then(
        (opened) => this.#keepAlive(id, opened).catch(this.#services.onError),
        () => {},
      )
      .then(async () => (await lease.catch(() => undefined))?.release())
      .finally(() => this.#open.delete(id));
    const open = { room, gone, hasSandbox: this.#services.catalog.sandboxed(session) !== undefined };
    this.#open.set(id, open);
    return open;
  }

  async #createRoom(id: string, lease: Lease): Promise<Room | undefined> {
    const { store, catalog, host, limits } = this.#services;
    // Read under the lease, so that they hold all that an earlier node wrote.
    const [session, earlier] = [await store.session(id), await store.events(id)];
    if (!session) throw noSession();
    if (earlier.at(-1)?.type === 'end') return undefined;

    const setup = await setUpSession(session, catalog, limits.tokens, lease.save);
    if (earlier.length > 0 && (earlier[0] as StartEvent).query !== setup.workspace.query) {
      await setup.workspace.close?.();
      throw new Refusal('conflict', 'This session began on other cases than the server now has.');
    }
    return new Room({ session, setup, earlier, lease, clock: { ...systemClock, now: host.now } });
  }

  async #keepAlive(id: string, room: Room | undefined): Promise<void> {
    if (room) {
      const beat = setInterval(
        () => (this.#services.host.now() - room.lastVisited > UNATTENDED_MS ? room.suspend() : room.feed.beat()),
        HEARTBEAT_MS,
      );
      await room.closed.finally(() => clearInterval(beat));
    }
    this.#onClosed(id);
  }
}
