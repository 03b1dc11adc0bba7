import type { z } from 'zod';
import { Refusal } from '../core/errors.ts';
import { hashOfToken, newSecret } from '../core/secrets.ts';
import { DAY, isoTime } from '../core/time.ts';
import { SHARED_FOLDER } from '../gym/folder/protocol.ts';
import type { LiveServices } from './rooms.ts';
import type { Invitation, InvitationOffer, NewLiveSession, newInvitationSchema } from './schema.ts';
import type { StoredInvitation, StoredSession } from './store.ts';

const usedUp = (): Refusal => new Refusal('forbidden', 'This invitation has been used up. Ask for another.');
const expired = (): Refusal => new Refusal('forbidden', 'This invitation has expired. Ask for another.');

/** The bank's tasks are private, so an invitation to any task opens none of them. */
const opensFromBank = ({ task }: Invitation, id: string): boolean => task === id || task === SHARED_FOLDER;

/** Lets someone with no key start a few sessions, and come back to them. */
export class Invitations {
  readonly #services: LiveServices;

  constructor(services: LiveServices) {
    this.#services = services;
  }

  async create(asked: z.output<typeof newInvitationSchema>): Promise<{ invitation: Invitation; path: string }> {
    const { store, host, catalog } = this.#services;
    const { worker, task, agent, sessions, days, carriesOn } = asked;
    const environment = task && (await catalog.resolve({ task })).task;
    if (environment && agent) await catalog.checkPair(environment, agent);
    const [id, now] = [host.randomHex(6), host.now()];
    const { token, hash } = newSecret(host, 'invitation');
    const times = { createdAt: isoTime(now), expiresAt: isoTime(now + days * DAY) };
    const invitation = { id, worker: worker ?? `invitation-${id}`, task, agent, sessionsLeft: sessions, ...times };
    const earlier = carriesOn ? (await store.invitations()).filter((other) => other.worker === worker) : [];
    const started = [...new Set(earlier.flatMap((other) => other.started ?? []))];
    await store.addInvitation(hash, { ...invitation, started });
    return { invitation, path: `/live#invitation=${token}` };
  }

  async list(): Promise<Invitation[]> {
    return (await this.#services.store.invitations()).map(({ started: _, ...invitation }) => invitation);
  }

  async revoke(id: string): Promise<void> {
    if (!(await this.#services.store.removeInvitation(id)))
      throw new Refusal('not-found', 'There is no such invitation.');
  }

  async admit(token: string): Promise<StoredInvitation> {
    const invitation = await this.#services.store.invitation(hashOfToken(token));
    if (invitation) return invitation;
    throw new Refusal('unauthenticated', 'This invitation is unknown, or has been withdrawn. Ask for another.');
  }

  /** Refuses one that can neither start a session nor lead back to one. */
  async offer(invitation: StoredInvitation): Promise<InvitationOffer> {
    const { store, catalog } = this.#services;
    const { task, agent } = invitation;
    const [refusal, sessions] = [this.#whyClosed(invitation), await this.resumable(invitation)];
    if (refusal && sessions.length === 0) throw refusal;
    const { tasks } = await catalog.describe();
    return {
      tasks: tasks
        .map((offered) =>
          offered.bankTasks
            ? { ...offered, bankTasks: offered.bankTasks.filter(({ id }) => opensFromBank(invitation, id)) }
            : offered,
        )
        .filter(({ name, bankTasks }) => (bankTasks ? bankTasks.length > 0 : name === (task ?? name)))
        .map((offered) => ({ ...offered, agents: offered.agents.filter((name) => name === (agent ?? name)) })),
      sessionsLeft: refusal ? 0 : invitation.sessionsLeft,
      sessions: await Promise.all(
        sessions.map(async ({ id, createdAt, task: played, request, files, bankTask }) => {
          const { title, takesFiles } = await catalog.listing(played);
          const awaitsFiles = takesFiles && request !== undefined && !(await store.lastEvent(id));
          return { id, title: bankTask?.title ?? title, createdAt, awaitsFiles, files: files.map(({ name }) => name) };
        }),
      ),
    };
  }

  /** Its sessions that are not yet rated. Until it expires, one that is used up also leads to its last result. */
  async resumable(invitation: StoredInvitation): Promise<StoredSession[]> {
    const { started = [], sessionsLeft } = invitation;
    const last = sessionsLeft === 0 && !this.#hasExpired(invitation) ? started[0] : undefined;
    const sessions = await Promise.all(started.map((id) => this.#services.store.session(id)));
    return sessions.flatMap((session) => (session && (!session.ratings || session.id === last) ? session : []));
  }

  /** Refuses what it does not open. It does not look at the bank, so that nobody learns what is there. */
  allow(invitation: Invitation, { task, agent }: NewLiveSession): void {
    const refusal = (field: 'task' | 'agent'): Refusal =>
      Refusal.of('forbidden', [{ field, message: `this invitation is for ${invitation[field]}` }]);
    if (invitation.task === undefined) this.#services.catalog.entry(task);
    else if (task !== invitation.task && (invitation.task !== SHARED_FOLDER || this.#services.catalog.find(task)))
      throw refusal('task');
    if (agent !== (invitation.agent ?? agent)) throw refusal('agent');
  }

  /** Stores the session, and counts it against the invitation. */
  async use(invitation: Invitation, session: StoredSession): Promise<void> {
    if (this.#hasExpired(invitation)) throw expired();
    if (!(await this.#services.store.addInvitedSession(session, invitation.id))) throw usedUp();
  }

  #hasExpired({ expiresAt }: Invitation): boolean {
    return expiresAt <= isoTime(this.#services.host.now());
  }

  #whyClosed(invitation: Invitation): Refusal | undefined {
    if (this.#hasExpired(invitation)) return expired();
    return invitation.sessionsLeft === 0 ? usedUp() : undefined;
  }
}
