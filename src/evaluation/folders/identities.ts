import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { sha256 } from '../../core/hash.ts';
import { readJsonFile } from '../../files/json-records.ts';
import type { MemberKind, Teammate } from '../../gym/runtime/events.ts';
import type { Run } from './run.ts';

const RULE_BASED = 'rule-based baseline';

const infoSchema = z
  .object({
    lm: z.string(),
    planning_lm: z.string(),
    agent_version: z.string().max(200).optional().catch(undefined),
    persona: z.object({
      proactive_feedback: z.boolean(),
      proactive_action: z.boolean(),
      description: z.string().optional(),
    }),
    token_usage: z.object({ prompt_tokens: z.int(), completion_tokens: z.int() }).optional().catch(undefined),
  })
  .partial()
  .catch({});

interface Played {
  path: string;
  team: Teammate[];
  isSolo: boolean;
  ratings?: object;
}

interface Member extends Teammate {
  info: z.output<typeof infoSchema>;
  plan?: NonNullable<Run['conditions']>['team'][number];
}

function membersOf({ conditions }: Run, { path, team }: Played, side: MemberKind): Member[] {
  return team
    .filter(({ kind }) => kind === side)
    .map((teammate) => {
      const file = join(path, teammate.name, 'info.json');
      const plan = conditions?.team.find(({ name }) => name === teammate.name);
      return { ...teammate, plan, info: existsSync(file) ? readJsonFile(file, infoSchema) : {} };
    });
}

function withTraits(name: string, traits: (string | false | undefined)[]): string {
  const listed = traits.filter(Boolean).join(', ');
  return listed ? `${name} (${listed})` : name;
}

export const agentModelOf = (run: Run, session: Played): string | undefined =>
  membersOf(run, session, 'agent')[0]?.info.lm;

/** For a real agent's episode. Its id names neither, so that an update does not start its rating afresh. */
export function agentReleaseOf(run: Run, session: Played): { agentVersion?: string; model?: string } {
  const { plan, info } = membersOf(run, session, 'agent')[0] ?? {};
  return plan?.acp ? { agentVersion: info.agent_version, model: info.lm } : {};
}

export const agentTokensOf = (run: Run, session: Played): number =>
  membersOf(run, session, 'agent').reduce(
    (sum, { info: { token_usage: usage } }) => sum + (usage ? usage.prompt_tokens + usage.completion_tokens : 0),
    0,
  );

/** A model's plain collaborative agent and its autonomous one share an id, so that the one is the other's solo baseline. */
function idOfPlan(plan: Member['plan'], label: string, isSolo: boolean): string {
  if (!plan?.agent) return label;
  const isPlain = plan.agent === (isSolo ? 'autonomous' : 'collaborative');
  return withTraits(plan.model ?? RULE_BASED, [
    !isPlain && plan.agent,
    plan.showExample && 'with example',
    plan.userControl && 'user control',
  ]);
}

export function agentIdOf(run: Run, session: Played): string {
  const idOf = ({ name, label, plan, info }: Member): string =>
    !run.conditions && label === name
      ? withTraits(info.lm ?? run.name, ['Co-Gym', !/^basic_collaborative|auto/.test(name) && name])
      : idOfPlan(plan, label, session.isSolo);
  return run.conditions?.agentId ?? membersOf(run, session, 'agent').map(idOf).join(' + ');
}

/** The id that `agentIdOf` would give a team's agents once they have played with a user. */
export const plannedAgentId = (plans: Member['plan'][], team: Teammate[]): string =>
  team.flatMap(({ kind, label }, at) => (kind === 'agent' ? idOfPlan(plans[at], label, false) : [])).join(' + ');

const PERSONAS = ['passive', 'feedback', 'action', 'proactive'];

/** The worker id of a user that a model plays with a persona, from its `info` record. */
export function modelWorkerOf(info: unknown): string | undefined {
  const { lm, planning_lm, persona } = infoSchema.parse(info);
  const model = lm ?? planning_lm;
  if (!model || !persona) return undefined;
  if (persona.description) return withTraits(model, [`persona ${sha256(persona.description).slice(0, 8)}`]);
  return withTraits(model, [PERSONAS[Number(persona.proactive_feedback) + 2 * Number(persona.proactive_action)]]);
}

/** The simulated user's model and persona. Undefined unless the folder shows that every user was simulated. */
export function simulatedWorkerOf(run: Run, session: Played): string | undefined {
  const ids = membersOf(run, session, 'user').map(
    ({ label, plan, info }) =>
      modelWorkerOf(info) ?? (plan && ('persona' in plan || 'module' in plan) ? label : undefined),
  );
  return ids.length > 0 && !ids.includes(undefined) ? ids.join(' + ') : undefined;
}
