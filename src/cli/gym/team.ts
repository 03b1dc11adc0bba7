import { basename, resolve } from 'node:path';
import { parse as splitWords } from 'shell-quote';
import { isAcpAgent } from '../../gym/acp/presets.ts';
import { type AgentKind, isAgentKind } from '../../gym/members/agent-kinds.ts';
import { lineAgent, type Program } from '../../gym/members/line-agent.ts';
import type { MemberFactory } from '../../gym/runtime/member.ts';
import { checkTeam } from '../../gym/runtime/team.ts';
import { readTeamFile } from '../../gym/simulation/team-file.ts';
import { builtInMember, type MemberPlan, type TeamMember } from '../../gym/simulation/team-plan.ts';
import { launchProgram, programName } from '../../platform/agent-program.ts';
import { importMember } from '../../platform/user-module.ts';
import { tell } from '../output.ts';
import type { AcpSetting } from './acp-member.ts';
import { PERSONAS, SCRIPTED_USER, type SimulateOptions } from './simulate-options.ts';

/** The flags that say who plays. All are optional. */
type TeamOptions = Partial<SimulateOptions>;

/** An agent that plays from another process. */
export type ExternalAgent = Pick<TeamMember, 'label' | 'create'> & {
  /** The words of its command, if it has one. */
  words?: string[];
};

export function externalAgentIn({ agentCmd, agentName }: TeamOptions): ExternalAgent | undefined {
  if (agentCmd === undefined) return undefined;
  const launch = (): Program => launchProgram(agentCmd);
  const create: MemberFactory = ({ folder }) => lineAgent(launch, folder && resolve(folder));
  const words = splitWords(agentCmd, process.env).filter((word) => typeof word === 'string');
  return { label: agentName ?? programName(agentCmd), create, words };
}

/** Flags override a team file. A user with no model of its own has the first agent's. */
export function planTeam(options: TeamOptions, external?: ExternalAgent): MemberPlan[] {
  const plans = options.team ? readTeamFile(options.team, tell) : plansFromFlags(options, external);
  checkTeam(plans);
  const agentModel = options.model ?? plans.find(({ model }) => model)?.model;
  const userModel = options.userModel === null ? undefined : (options.userModel ?? agentModel);
  const persona = personaOf(options);
  const isScripted = (!userModel || options.user === SCRIPTED_USER) && plans.some((plan) => 'persona' in plan);
  if (isScripted && typeof persona === 'object' && persona.description)
    throw new Error('The scripted user cannot follow a --persona. Let a model play the user, with --user-model.');
  return plans.map((plan) => {
    const model = plan.kind === 'agent' ? (options.model ?? plan.model) : userModel;
    if ('persona' in plan && options.user === SCRIPTED_USER) return plan;
    if ('persona' in plan) return { ...plan, model, persona: persona ?? plan.persona };
    if ('acp' in plan) return { ...plan, model, userControl: options.userControl, tokenLimit: options.agentTokens };
    if (!('agent' in plan)) return { ...plan, model };
    const { showExample = plan.showExample, userControl = plan.userControl } = options;
    return { ...plan, model, showExample, userControl: plan.agent !== 'autonomous' && userControl };
  });
}

function personaOf({ persona }: TeamOptions): Extract<MemberPlan, { persona: unknown }>['persona'] | undefined {
  if (persona === undefined || persona === 'random') return persona;
  if (!PERSONAS.some((name) => name === persona))
    return { proactiveFeedback: true, proactiveAction: false, description: persona };
  return {
    proactiveFeedback: persona === 'feedback' || persona === 'proactive',
    proactiveAction: persona === 'action' || persona === 'proactive',
  };
}

/** Co-Gym's scripts tell members' kinds from their names, so these names hold "agent" and "user". */
function plansFromFlags(
  { agent: agents = ['collaborative'], agentAcp, agentName, user }: TeamOptions,
  external?: ExternalAgent,
): MemberPlan[] {
  const plans = agents.map((agent, at): MemberPlan => {
    const name = agents.length > 1 ? `agent_${at + 1}` : 'agent';
    if (external) return { name, kind: 'agent', outsider: external.label };
    if (agentAcp !== undefined) return { name, kind: 'agent', acp: { command: agentAcp }, label: agentName };
    if (isAcpAgent(agent)) return { name, kind: 'agent', acp: { preset: agent }, label: agentName };
    return isAgentKind(agent) ? { name, kind: 'agent', agent } : { name, kind: 'agent', module: agent };
  });
  const isAlone =
    user === undefined ? agents.every((agent) => agent === ('autonomous' satisfies AgentKind)) : user === 'none';
  if (isAlone) return plans;
  const seat = { name: 'simulated_user', kind: 'user' } as const;
  return [
    ...plans,
    user && user !== SCRIPTED_USER
      ? { ...seat, module: user }
      : { ...seat, persona: { proactiveFeedback: false, proactiveAction: false } },
  ];
}

export function buildTeam(plans: MemberPlan[], setting: AcpSetting, external?: ExternalAgent): Promise<TeamMember[]> {
  return Promise.all(
    plans.map(async (plan): Promise<TeamMember> => {
      if ('outsider' in plan)
        return { name: plan.name, kind: plan.kind, model: plan.model, ...(external as ExternalAgent) };
      if ('acp' in plan) return (await import('./acp-member.ts')).acpMember(plan, setting);
      if (!('module' in plan)) return builtInMember(plan, setting.environment.baselines);
      const { name, kind, model, module } = plan;
      return {
        name,
        kind,
        model,
        label: `${basename(module)}${model ? ` (${model})` : ''}`,
        create: await importMember(module),
      };
    }),
  );
}
