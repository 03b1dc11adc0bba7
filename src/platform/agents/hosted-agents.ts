import { tmpdir } from 'node:os';
import { type AcpAgentChoice, AGENT_TOKENS } from '../../gym/acp/presets.ts';
import type { SandboxedAgent } from '../../live/sandboxed-agent.ts';

/** An agent that the operator has named. Its model is written as PROVIDER/NAME. */
export type HostedAgentChoice = AcpAgentChoice & { name?: string; model?: string };

export interface HostedAgentSettings {
  hostedAgent?: HostedAgentChoice[];
  hostedAcp?: HostedAgentChoice[];
  agentMount?: string[];
  agentTokens?: number;
  liveBaseUrl?: string;
  db?: string;
  /** Further paths that no agent may read, such as a task's folder. */
  hidden?: string[];
}

/** Throws, saying what to do, if a program, a key or the sandbox is missing. */
export async function openHostedAgents(settings: HostedAgentSettings): Promise<SandboxedAgent[]> {
  const { hostedAgent = [], hostedAcp = [], agentMount: mounts, agentTokens: tokenLimit = AGENT_TOKENS } = settings;
  // Other sessions' folders are in the temporary one.
  const hidden = [settings.db ?? '', tmpdir(), ...(settings.hidden ?? [])];
  const agents: SandboxedAgent[] = [];
  for (const choice of [...hostedAgent, ...hostedAcp]) {
    const { nameOf, openAcpAgent } = await import('./acp-agents.ts');
    const { model, name = nameOf(choice) } = choice;
    const installed = await openAcpAgent(choice, { model, baseUrl: settings.liveBaseUrl, mounts, hidden });
    agents.push({
      name: model ? `${name}:${model}` : name,
      tokenLimit,
      create: (session, options) => installed.create({ ...options, session, tokenLimit }),
    });
  }
  return agents;
}
