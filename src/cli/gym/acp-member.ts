import { SHARED_FOLDER } from '../../gym/folder/protocol.ts';
import type { Environment } from '../../gym/runtime/environment.ts';
import type { AcpPlan, TeamMember } from '../../gym/simulation/team-plan.ts';
import type { TokenBudget } from '../../llm/budget.ts';
import { nameOf, openAcpAgent } from '../../platform/agents/acp-agents.ts';
import type { SimulateOptions } from './simulate-options.ts';

/** So that a turn which the deadline cuts short loses little, at a cost of few steps. */
const SHARES_IN_A_SESSION = 10;

export interface AcpSetting {
  /** The tasks as they were named, and the folder of the results. */
  hidden: string[];
  environment: Pick<Environment, 'name' | 'baselines'>;
  options: Pick<SimulateOptions, 'turnTaking' | 'baseUrl' | 'agentMount' | 'db' | 'deadline'>;
  budget: TokenBudget;
}

export async function acpMember(
  { name, kind, label: given, acp, model, userControl, tokenLimit }: AcpPlan,
  { hidden, environment, options, budget }: AcpSetting,
): Promise<TeamMember> {
  const traits = [model, userControl && 'user control'].filter(Boolean).join(', ');
  const label = given ?? `${nameOf(acp)}${traits && ` (${traits})`}`;
  if (environment.name !== SHARED_FOLDER)
    throw new Error(
      `${label} works in a shared folder, so name a task's folder or its id. To give an agent ${environment.name}, use \`collabskill mcp\`.`,
    );
  if (userControl && options.turnTaking)
    throw new Error(`${label} asks for permission within its turn, so --user-control cannot go with --turn-taking.`);
  const { baseUrl, agentMount: mounts, db = '', deadline } = options;
  const agent = await openAcpAgent(acp, { model, baseUrl, mounts, hidden: [...hidden, db] });
  const sharesEveryMs = (deadline * 1000) / SHARES_IN_A_SESSION;
  return {
    name,
    kind,
    label,
    create: () => agent.create({ asksFirst: userControl, tokenLimit, budget, sharesEveryMs }),
  };
}
