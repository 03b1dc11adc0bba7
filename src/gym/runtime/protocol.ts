import { type Action, actionFault, EDIT, type EnvironmentAction, LIMITS, type Unreadable } from './action.ts';
import type { ActionRunner, Effect } from './action-runner.ts';
import { USE_TOOL } from './activity.ts';
import { type ActEvent, type Confirmation, ENVIRONMENT, type Patch, type Teammate } from './events.ts';
import type { Receipt } from './member.ts';
import type { SessionState } from './state.ts';

export type Act = Omit<ActEvent, 'index' | 'at' | 'type'>;

export interface ProtocolHost {
  team: readonly Teammate[];
  state: SessionState;
  actions: ActionRunner;
  signal: AbortSignal;
  now(): number;
  /** Logs the act, applies its patch, and notifies those of its audience who are awake. */
  record(act: Act): Receipt;
  replacesProposals?: boolean;
}

/** The notification table: what each act changes, and who hears of it. */
export class Protocol {
  readonly #host: ProtocolHost;
  readonly #everyone: string[];
  /** Requests whose accepted action is still running. */
  readonly #underWay = new Set<string>();

  constructor(host: ProtocolHost) {
    this.#host = host;
    this.#everyone = host.team.map(({ name }) => name);
  }

  perform({ name: member, kind }: Teammate, action: Exclude<Action, { type: 'wait' }>): Receipt | Promise<Receipt> {
    const { state, actions, record, now } = this.#host;
    const others = this.#everyone.filter((name) => name !== member);
    const succeed = (audience: string[], patch: Patch): Receipt => record({ member, action, audience, patch });

    switch (action.type) {
      case 'task':
        return this.#run(member, action, (act) => record(act));
      case 'finish':
        return succeed([], {});
      case 'message':
        return succeed(others, { chat: { from: member, text: action.text, at: now() } });
      case 'request': {
        const error =
          actionFault(action.action, [...actions.offers, USE_TOOL]) ?? this.#whyNotRequest(member, action.id);
        if (error) return this.refuse(member, action, error);
        const requested = { id: action.id, requester: member, action: action.action };
        const answered = this.#replacedBy(requested);
        return succeed(others, { requested, ...(answered !== undefined && { answered }) });
      }
      case 'accept':
      case 'reject': {
        const { id } = action;
        const request = state.pending.get(id);
        if (!request || this.#underWay.has(id)) return this.refuse(member, action, `No request "${id}" is pending.`);
        const isOwnTool = request.action.name === USE_TOOL.name;
        if (request.requester === member && !(isOwnTool && action.type === 'reject'))
          return this.refuse(member, action, 'Only a teammate can answer your request.');
        if (action.type === 'reject' || isOwnTool) return succeed(this.#everyone, { answered: id });

        this.#underWay.add(id);
        return this.#run(request.requester, request.action, (act) => {
          this.#underWay.delete(id);
          // Only the requester is shown the error of a private action.
          const error = act.error && (act.audience.includes(member) ? act.error : 'The requested action failed.');
          const receipt = record({ member, action, error, audience: act.audience, patch: { answered: id } });
          record(act);
          return receipt;
        });
      }
      case 'interrupt':
        return kind === 'user' ? succeed(others, {}) : this.refuse(member, action, 'Only a user can interrupt.');
      case 'sleep':
      case 'wake': {
        if (kind !== 'user') return this.refuse(member, action, 'Only a user can pause or wake the agents.');
        const asleep = action.type === 'sleep';
        return asleep === state.asleep ? { ok: true } : succeed(this.#everyone, { asleep });
      }
    }
  }

  refuse(member: string, action: Action | Unreadable, error: string): Receipt {
    return this.#host.record(this.#actOf(member, action, { isShared: false, error }));
  }

  #run(member: string, action: EnvironmentAction, commit: (act: Act) => Receipt): Receipt | Promise<Receipt> {
    const { actions, state, signal } = this.#host;
    return actions.run(action, { member, state, signal }, (effect) => commit(this.#actOf(member, action, effect)));
  }

  #actOf(member: string, action: Action | Unreadable, effect: Effect): Act {
    const audience = effect.isShared ? this.#everyone : [member];
    if (effect.error === undefined) return { member, action, audience, patch: effect.patch };
    const text = `An action by ${member} failed. ${effect.error}`;
    const chat = { from: ENVIRONMENT, text, at: this.#host.now(), to: effect.isShared ? undefined : member };
    return { member, action, audience, error: effect.error, patch: { chat } };
  }

  #replacedBy({ requester, action }: Confirmation): string | undefined {
    const { replacesProposals, state } = this.#host;
    if (!replacesProposals || action.name !== EDIT) return undefined;
    return [...state.pending.values()].find((older) => older.requester === requester && older.action.name === EDIT)?.id;
  }

  /** An id cannot be reused while it is pending, or a teammate might accept something other than what they read. */
  #whyNotRequest(member: string, id: string): string | undefined {
    const { pending } = this.#host.state;
    if (pending.has(id)) return `Request "${id}" is still pending. Wait for its answer, or choose another id.`;
    const own = [...pending.values()].filter(({ requester }) => requester === member);
    return own.length < LIMITS.pendingRequests
      ? undefined
      : `At most ${LIMITS.pendingRequests} requests may be pending.`;
  }
}
