import { Refusal } from '../core/errors.ts';
import { systemClock } from '../gym/runtime/clock.ts';
import { runSession } from '../gym/runtime/session.ts';
import { History } from './history.ts';
import { LIVE_LIMITS } from './limits.ts';
import { type LiveServices, noSession } from './rooms.ts';
import type { Preference } from './schema.ts';
import { SessionBudget } from './session-budget.ts';
import type { StoredSession } from './store.ts';

const RULES = { maxSteps: LIVE_LIMITS.simulatedSteps, deadlineMs: 15 * 60_000, idleMs: 1000, turnTaking: false };

export type Side = 'first' | 'second';

/** The team's result beside that of an agent alone on the same request, in an order that the person is not told. */
export class Comparisons {
  readonly #services: LiveServices;
  readonly #stopping: AbortSignal;
  readonly #underWay = new Map<string, Promise<StoredSession | undefined>>();

  constructor(services: LiveServices, stopping: AbortSignal) {
    this.#services = services;
    this.#stopping = stopping;
  }

  /** The agent works once, however often this is asked. */
  async pair(id: string): Promise<Record<Side, string>> {
    const preparing = this.#underWay.get(id) ?? this.#prepare(id).finally(() => this.#underWay.delete(id));
    this.#underWay.set(id, preparing);
    const comparison = (await preparing)?.comparison;
    if (!comparison) throw noSession();
    const { autonomous, isTeamFirst } = comparison;
    const team = new History(await this.#services.store.events(id)).text;
    return isTeamFirst ? { first: team, second: autonomous } : { first: autonomous, second: team };
  }

  async choose(id: string, side: Side | 'tie'): Promise<void> {
    await this.#services.store.change(id, ({ comparison }) => {
      if (!comparison) throw new Refusal('conflict', 'Ask for the two results first.');
      const isTeam = (side === 'first') === comparison.isTeamFirst;
      const preferred: Preference = side === 'tie' ? side : isTeam ? 'team' : 'autonomous';
      if ((comparison.preferred ?? preferred) !== preferred) throw new Refusal('conflict', 'The choice is made.');
      return { comparison: { ...comparison, preferred } };
    });
  }

  async #prepare(id: string): Promise<StoredSession | undefined> {
    const { store, host } = this.#services;
    const session = await store.session(id);
    if (!session || session.comparison) return session;
    if (!session.ratings)
      throw new Refusal('conflict', 'Rate the session first, so that the other result cannot sway you.');
    const comparison = { autonomous: await this.#workAlone(session), isTeamFirst: host.randomHex(1) < '80' };
    return store.change(id, (stored) => ({ comparison: stored.comparison ?? comparison }));
  }

  async #workAlone(session: StoredSession): Promise<string> {
    const { catalog, limits } = this.#services;
    const solo = await catalog.soloAgent(session);
    if (!solo) throw new Refusal('conflict', 'No agent here can do this task alone.');
    const model = new SessionBudget(limits.tokens).model(solo.connection);
    const { environment } = await catalog.load(session.task);
    const workspace = await catalog.open(session, model);
    const { ending, state } = await runSession({
      environment,
      workspace,
      team: [{ name: 'agent', kind: 'agent', label: solo.name, member: solo.create({ random: Math.random, model }) }],
      rules: RULES,
      clock: systemClock,
      sink: () => {},
      signal: this.#stopping,
    }).finally(() => workspace.close?.());
    if (ending.reason === 'outage' || ending.reason === 'interrupted')
      throw new Refusal('unavailable', `The other result could not be made. ${ending.detail ?? 'Try again.'}`);
    return String(state.shared[environment.editor]);
  }
}
