import { z } from 'zod';
import { Refusal, type RefusalKind } from '../../core/errors.ts';
import { IdIndex } from '../../rating/id-index.ts';
import { agentId, label, prose, webAddress } from '../episodes/fields.ts';
import { lookAlikeMessage, normalizeName } from '../episodes/names.ts';
import { LIMITS } from '../limits.ts';
import { type Dated, valueAt } from './columns.ts';
import type { LedgerEvent, Profile } from './entry.ts';
import { OPERATOR_SOURCE, type Source } from './store.ts';

export interface Agent extends Profile {
  id: string;
  retired?: { at: string; reason: string };
}

/** A board's agents, each with the history of its profile. */
export class AgentRegistry {
  /** The ids that a vendor has registered, and whose claim no operator has approved. */
  readonly unapproved = new Set<string>();
  readonly #index = new IdIndex();
  readonly #histories: Dated<Agent>[][] = [];
  /** By index: each agent's present name, normalized. */
  readonly #normalizedNames: string[] = [];
  readonly #idsByNormalizedId = new Map<string, string>();

  /** By index. */
  get ids(): string[] {
    return this.#index.ids;
  }

  indexOf(id: string): number | undefined {
    return this.#index.find(id);
  }

  get(id: string, sequence = Number.POSITIVE_INFINITY): Agent | undefined {
    const index = this.#index.find(id);
    return index === undefined ? undefined : valueAt(this.#histories[index], sequence);
  }

  list(sequence = Number.POSITIVE_INFINITY): Agent[] {
    return this.#histories.flatMap((history) => valueAt(history, sequence) ?? []);
  }

  /** The registered id that looks like `id`. */
  lookAlike(id: string): string | undefined {
    return this.#idsByNormalizedId.get(normalizeName(id));
  }

  /** The agents whose present name looks like `name`. */
  named(name: string): Agent[] {
    const normalized = normalizeName(name);
    return this.ids
      .filter((_, index) => this.#normalizedNames[index] === normalized)
      .map((id) => this.get(id) as Agent);
  }

  /** By index. */
  get histories(): Dated<Agent>[][] {
    return this.#histories;
  }

  /** Fills an empty registry from another's `histories`. */
  load(histories: Dated<Agent>[][]): void {
    for (const [first, ...later] of histories) {
      this.register(first.value.id, first.sequence);
      for (const { sequence, value } of later) this.change(value.id, sequence, () => value);
    }
  }

  /** The agent's index. An agent that nobody has described is named by its id. */
  register(id: string, sequence: number): number {
    const index = this.#index.intern(id);
    if (index === this.#histories.length) {
      this.#histories.push([{ sequence, value: { id, name: id } }]);
      this.#normalizedNames.push(normalizeName(id));
      this.#idsByNormalizedId.set(normalizeName(id), id);
    }
    return index;
  }

  change(id: string, sequence: number, change: (agent: Agent) => Agent): void {
    const index = this.register(id, sequence);
    const value = change(this.get(id) as Agent);
    this.#histories[index].push({ sequence, value });
    this.#normalizedNames[index] = normalizeName(value.name);
  }
}

/** Why an agent cannot be added, or cannot gain an episode. */
export interface AgentFault {
  kind: 'forbidden' | 'invalid' | 'conflict';
  message: string;
}

/** Checks that agents may join a board or gain episodes. It remembers the new agents that it has let through. */
export class AgentChecker {
  readonly #agents: AgentRegistry;
  /** By normalized id. */
  readonly #newAgents: Map<string, string>;

  constructor(agents: AgentRegistry, newAgents: Map<string, string> = new Map()) {
    this.#agents = agents;
    this.#newAgents = newAgents;
  }

  /** A copy to try a post on, and to throw away if the post is refused. */
  copy(): AgentChecker {
    return new AgentChecker(this.#agents, new Map(this.#newAgents));
  }

  checkEpisode(id: string, source: Source, allowsRetired = false): AgentFault | undefined {
    const agent = this.#agents.get(id);
    if (source !== OPERATOR_SOURCE && agent?.vendor !== source) {
      return {
        kind: 'forbidden',
        message: `"${id}" is not registered to ${source}; a vendor posts only for its own agents`,
      };
    }
    if (agent?.retired && !allowsRetired)
      return { kind: 'conflict', message: `"${id}" is retired and takes no new episodes` };
    if (source === OPERATOR_SOURCE && this.#agents.unapproved.has(id))
      return {
        kind: 'conflict',
        message: `"${id}" was registered by ${agent?.vendor}, and you have not approved that. To approve it, set the agent's vendor to ${agent?.vendor} or accept one of its episodes. Otherwise clear its vendor, or use another id`,
      };
    if (agent) return undefined;
    // A new agent is named by its id, and would be shown as a second row of that name.
    const namesake = this.#agents.named(id)[0];
    if (namesake && !this.#agents.lookAlike(id))
      return {
        kind: 'conflict',
        message: `"${id}" is the display name of "${namesake.id}"; use that id, or a clearly different one`,
      };
    return this.checkNewAgent(id);
  }

  checkNewAgent(id: string): AgentFault | undefined {
    const lookAlike = this.#agents.lookAlike(id) ?? this.#newAgents.get(normalizeName(id));
    if (lookAlike !== undefined)
      return lookAlike === id ? undefined : { kind: 'conflict', message: lookAlikeMessage(id, lookAlike) };
    if (this.#agents.ids.length + this.#newAgents.size >= LIMITS.agentsPerBoard) {
      return { kind: 'invalid', message: `a board holds at most ${LIMITS.agentsPerBoard} agents` };
    }
    this.#newAgents.set(normalizeName(id), id);
    return undefined;
  }
}

export const profileChangesSchema = z
  .strictObject({
    name: label.describe('The display name. Changing it keeps the id, and so history, links and badges.'),
    model: label.nullable(),
    version: label.nullable(),
    supersedes: agentId.nullable().describe('The id of the version before this one.'),
    description: prose
      .nullable()
      .describe('Plain text for its page. Like the rest, it is public and stays in the ledger.'),
    link: webAddress.nullable().describe('Its home page. The service never fetches it.'),
    licence: label.nullable().describe('Such as `MIT` or `Proprietary`.'),
    vendor: label.nullable().describe("Who may edit the agent and post for it. Only an operator can name another's."),
  })
  .partial();

export type ProfileChanges = z.output<typeof profileChangesSchema>;

const refuse = (kind: RefusalKind, field: string, message: string): Refusal => Refusal.of(kind, [{ field, message }]);

export const noSuchAgent = (id: string): Refusal =>
  new Refusal('not-found', `There is no agent "${id}" on this board.`);

/** Registers or edits an agent. A field left out keeps its value, and null clears it. */
export function planProfile(agents: AgentRegistry, source: Source, id: string, changes: ProfileChanges): LedgerEvent[] {
  const current = agents.get(id);
  const owner = source === OPERATOR_SOURCE ? undefined : source;
  const before: Profile = current ?? { name: id, vendor: owner };
  const profile = profileOf({ ...before, ...changes });

  if (owner && before.vendor !== owner) throw refuse('forbidden', 'id', `"${id}" is not registered to ${owner}`);
  if (owner && profile.vendor !== owner) throw refuse('forbidden', 'vendor', 'can be changed only by an operator');
  if (owner && current?.retired) throw refuse('forbidden', 'id', `"${id}" is retired, so only an operator can edit it`);
  if (!current) checkRegistration(agents, id, owner);
  checkName(agents, source, id, profile);
  if (profile.supersedes !== before.supersedes) checkLineage(agents, id, profile, owner);

  // An operator settles a vendor's claim by saying whose the agent is.
  const wasUnapproved = agents.unapproved.has(id);
  const isUnapproved = owner ? wasUnapproved || !current : wasUnapproved && changes.vendor === undefined;
  const isUnchanged =
    current && isUnapproved === wasUnapproved && JSON.stringify(profileOf(current)) === JSON.stringify(profile);
  return isUnchanged ? [] : [{ type: 'agent', agent: id, profile, unapproved: isUnapproved || undefined }];
}

/** Retires the agent for a reason or, with none, takes it back. */
export function planRetirement(agents: AgentRegistry, id: string, reason: string | undefined): LedgerEvent[] {
  const agent = agents.get(id);
  if (!agent) throw noSuchAgent(id);
  if (reason === undefined) return agent.retired ? [{ type: 'reinstate', agent: id }] : [];
  return agent.retired ? [] : [{ type: 'retire', agent: id, reason }];
}

function profileOf(fields: ProfileChanges & { name: string }): Profile {
  const { name, vendor, model, version, supersedes, description, link, licence } = fields;
  return {
    name,
    vendor: vendor ?? undefined,
    model: model ?? undefined,
    version: version ?? undefined,
    supersedes: supersedes ?? undefined,
    description: description ?? undefined,
    link: link ?? undefined,
    licence: licence ?? undefined,
  };
}

function checkRegistration(agents: AgentRegistry, id: string, owner: string | undefined): void {
  const fault = new AgentChecker(agents).checkNewAgent(id);
  if (fault) throw refuse(fault.kind, 'id', fault.message);
  if (owner && agents.list().filter(({ vendor }) => vendor === owner).length >= LIMITS.agentsPerVendor) {
    throw refuse('invalid', 'id', `a vendor can register at most ${LIMITS.agentsPerVendor} agents on a board`);
  }
}

/** Versions of one product may share a name. Nobody may pass for someone else's agent. */
function checkName(agents: AgentRegistry, source: Source, id: string, { name, vendor, version }: Profile): void {
  const isOtherVersion = (other: Agent): boolean =>
    other.version !== version && (other.vendor === vendor || source === OPERATOR_SOURCE);
  const lookAlike = agents.named(name).find((other) => other.id !== id && !isOtherVersion(other));
  if (lookAlike) {
    throw refuse(
      'conflict',
      'name',
      `is already the name of "${lookAlike.id}"; only different versions from one vendor can share a name`,
    );
  }
}

function checkLineage(agents: AgentRegistry, id: string, { supersedes }: Profile, owner: string | undefined): void {
  if (supersedes === undefined) return;
  const previous = agents.get(supersedes);
  if (!previous) throw refuse('invalid', 'supersedes', `there is no agent "${supersedes}" on this board`);
  if (owner && previous.vendor !== owner)
    throw refuse('forbidden', 'supersedes', `"${supersedes}" is not registered to ${owner}`);
  for (let at: string | undefined = supersedes; at !== undefined; at = agents.get(at)?.supersedes) {
    if (at === id) throw refuse('invalid', 'supersedes', 'would make the agent a version before itself');
  }
}
