import type { AcpAgentChoice } from '../acp/presets.ts';
import type { AgentKind } from '../members/agent-kinds.ts';
import { modelAgent } from '../members/model-agent.ts';
import { type Persona, simulatedUser } from '../members/simulated-user.ts';
import type { Baselines } from '../runtime/environment.ts';
import type { MemberKind, Teammate } from '../runtime/events.ts';
import type { MemberFactory } from '../runtime/member.ts';

/** A member as the command line or a team file describes it. Plain data, so that a run can store it. */
export type MemberPlan = { name: string; model?: string } & (
  | { kind: 'agent'; agent: AgentKind; showExample?: boolean; userControl?: boolean }
  | { kind: 'user'; persona: Persona | 'random' }
  | { kind: MemberKind; module: string }
  | { kind: 'agent'; outsider: string }
  | { kind: 'agent'; acp: AcpAgentChoice; label?: string; userControl?: boolean; tokenLimit?: number }
);

export type AcpPlan = Extract<MemberPlan, { acp: unknown }>;

export interface TeamMember extends Teammate {
  model?: string;
  create: MemberFactory;
}

/** A built-in member is played by its model or, where it has none, by the environment's baseline. */
export function builtInMember(
  plan: Exclude<MemberPlan, { module: string } | { outsider: string } | AcpPlan>,
  baselines: Baselines | undefined,
): TeamMember {
  const { name, kind, model: id } = plan;
  if (!id) {
    const create = baselines?.[kind];
    if (!create)
      throw new Error(
        `This task has no rule-based ${kind}. Name a model with --${kind === 'user' ? 'user-' : ''}model.`,
      );
    if (plan.kind === 'agent' && (plan.agent === 'situational-planning' || plan.userControl))
      throw new Error('The rule-based agent is autonomous or collaborative, and edits without asking. Name a --model.');
    return {
      name,
      kind,
      label: `rule-based baseline${plan.kind === 'agent' ? ` (${plan.agent})` : ''}`,
      create,
    };
  }

  const create: MemberFactory = ({ model, random }) => {
    if (!model) throw new Error(`${name} was given no model.`);
    if (plan.kind === 'agent') return modelAgent(model, { ...plan, kind: plan.agent });
    const tossed = { proactiveFeedback: random() < 0.5, proactiveAction: random() < 0.5 };
    return simulatedUser(model, plan.persona === 'random' ? tossed : plan.persona);
  };
  return { name, kind, model: id, label: `${plan.kind === 'agent' ? plan.agent : 'simulated user'} (${id})`, create };
}
