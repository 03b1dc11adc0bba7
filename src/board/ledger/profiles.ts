import { z } from 'zod';
import { Refusal, type RefusalKind } from '../../core/errors.ts';
import { agentId, label } from '../episodes/fields.ts';
import { LIMITS } from '../limits.ts';
import { Admissions } from './admissions.ts';
import type { LedgerEvent, Profile } from './entry.ts';
import type { Agent, Roster } from './roster.ts';
import { OPERATOR_SOURCE, type Source } from './store.ts';

export const profileChangesSchema = z
  .strictObject({
    name: label.describe('The display name. Changing it keeps the id, and so history, links and badges.'),
    model: label.nullable(),
    version: label.nullable(),
    supersedes: agentId.nullable().describe('The id of the version before this one.'),
    vendor: label.nullable().describe("Who may edit the agent and post for it. Only an operator can name another's."),
  })
  .partial();

export type ProfileChanges = z.output<typeof profileChangesSchema>;

const refuse = (kind: RefusalKind, field: string, message: string): Refusal => Refusal.of(kind, [{ field, message }]);

export const noSuchAgent = (id: string): Refusal =>
  new Refusal('not-found', `There is no agent "${id}" on this board.`);

/** Registers or edits an agent. A field left out keeps its value, and null clears it. */
export function planProfile(roster: Roster, source: Source, id: string, changes: ProfileChanges): LedgerEvent[] {
  const current = roster.get(id);
  const owner = source === OPERATOR_SOURCE ? undefined : source;
  const before: Profile = current ?? { name: id, vendor: owner };
  const profile = profileOf({ ...before, ...changes });

  if (owner && before.vendor !== owner) throw refuse('forbidden', 'id', `"${id}" is not registered to ${owner}`);
  if (owner && profile.vendor !== owner) throw refuse('forbidden', 'vendor', 'can be changed only by an operator');
  if (owner && current?.retired) throw refuse('forbidden', 'id', `"${id}" is retired, so only an operator can edit it`);
  if (!current) checkNewcomer(roster, id, owner);
  checkName(roster, source, id, profile);
  if (profile.supersedes !== before.supersedes) checkLineage(roster, id, profile, owner);

  const isUnchanged = current && JSON.stringify(profileOf(current)) === JSON.stringify(profile);
  return isUnchanged ? [] : [{ type: 'agent', agent: id, profile }];
}

/** Retires the agent for a reason or, with none, takes it back. */
export function planRetirement(roster: Roster, id: string, reason: string | undefined): LedgerEvent[] {
  const agent = roster.get(id);
  if (!agent) throw noSuchAgent(id);
  if (reason === undefined) return agent.retired ? [{ type: 'reinstate', agent: id }] : [];
  return agent.retired ? [] : [{ type: 'retire', agent: id, reason }];
}

function profileOf({ name, vendor, model, version, supersedes }: ProfileChanges & { name: string }): Profile {
  return {
    name,
    vendor: vendor ?? undefined,
    model: model ?? undefined,
    version: version ?? undefined,
    supersedes: supersedes ?? undefined,
  };
}

function checkNewcomer(roster: Roster, id: string, owner: string | undefined): void {
  const objection = new Admissions(roster).objectionToNewcomer(id);
  if (objection) throw refuse(objection.kind, 'id', objection.message);
  if (owner && roster.list().filter(({ vendor }) => vendor === owner).length >= LIMITS.agentsPerVendor) {
    throw refuse('invalid', 'id', `a vendor can register at most ${LIMITS.agentsPerVendor} agents on a board`);
  }
}

/** Versions of one product may share a name. Nobody may pass for someone else's agent. */
function checkName(roster: Roster, source: Source, id: string, { name, vendor, version }: Profile): void {
  const isOtherVersion = (other: Agent): boolean =>
    other.version !== version && (other.vendor === vendor || source === OPERATOR_SOURCE);
  const twin = roster.named(name).find((other) => other.id !== id && !isOtherVersion(other));
  if (twin) {
    throw refuse(
      'conflict',
      'name',
      `is already the name of "${twin.id}"; only different versions from one vendor can share a name`,
    );
  }
}

function checkLineage(roster: Roster, id: string, { supersedes }: Profile, owner: string | undefined): void {
  if (supersedes === undefined) return;
  const previous = roster.get(supersedes);
  if (!previous) throw refuse('invalid', 'supersedes', `there is no agent "${supersedes}" on this board`);
  if (owner && previous.vendor !== owner)
    throw refuse('forbidden', 'supersedes', `"${supersedes}" is not registered to ${owner}`);
  for (let at: string | undefined = supersedes; at !== undefined; at = roster.get(at)?.supersedes) {
    if (at === id) throw refuse('invalid', 'supersedes', 'would make the agent a version before itself');
  }
}
