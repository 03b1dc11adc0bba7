import type { z } from 'zod';
import { Refusal } from '../core/errors.ts';
import { hashOfToken, newSecret } from '../core/secrets.ts';
import { DAY, isoTime } from '../core/time.ts';
import type { LiveServices } from './rooms.ts';
import type { Invitation, InvitedSession, LiveCatalog, newInvitationSchema } from './schema.ts';

const usedUp = (): Refusal => new Refusal('forbidden', 'This invitation has been used up. Ask for another.');

/** Lets someone with no key start a few sessions. */
export class Invitations {
  readonly #services: LiveServices;

  constructor(services: LiveServices) {
    this.#services = services;
  }

  async create(asked: z.output<typeof newInvitationSchema>): Promise<{ invitation: Invitation; path: string }> {
    const { store, host, catalog } = this.#services;
    const { worker, task, agent, sessions, days } = asked;
    if (task) catalog.entry(task);
    const [id, now] = [host.randomHex(6), host.now()];
    const { token, hash } = newSecret(host, 'invitation');
    const times = { createdAt: isoTime(now), expiresAt: isoTime(now + days * DAY) };
    const invitation = { id, worker: worker ?? `invitation-${id}`, task, agent, sessionsLeft: sessions, ...times };
    await store.addInvitation(hash, invitation);
    return { invitation, path: `/live#invitation=${token}` };
  }

  list(): Promise<Invitation[]> {
    return this.#services.store.invitations();
  }

  async revoke(id: string): Promise<void> {
    if (!(await this.#services.store.removeInvitation(id)))
      throw new Refusal('not-found', 'There is no such invitation.');
  }

  async admit(token: string): Promise<Invitation> {
    const { store, host } = this.#services;
    const invitation = await store.invitation(hashOfToken(token));
    if (!invitation) throw new Refusal('unauthenticated', 'This invitation is unknown, or has been withdrawn.');
    if (invitation.expiresAt <= isoTime(host.now()))
      throw new Refusal('forbidden', 'This invitation has expired. Ask for another.');
    if (invitation.sessionsLeft === 0) throw usedUp();
    return invitation;
  }

  async offer({ task, agent }: Invitation): Promise<LiveCatalog> {
    const { tasks } = await this.#services.catalog.describe();
    return {
      tasks: tasks
        .filter(({ name }) => name === (task ?? name))
        .map((offered) => ({ ...offered, agents: offered.agents.filter((name) => name === (agent ?? name)) })),
    };
  }

  async use(invitation: Invitation, plan: InvitedSession): Promise<void> {
    for (const field of ['task', 'agent'] as const)
      if (plan[field] !== (invitation[field] ?? plan[field]))
        throw Refusal.of('forbidden', [{ field, message: `this invitation is for ${invitation[field]}` }]);
    if (!(await this.#services.store.useInvitation(invitation.id))) throw usedUp();
  }
}
