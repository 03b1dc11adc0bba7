export const AGENT_KINDS = ['autonomous', 'collaborative', 'situational-planning'] as const;

export type AgentKind = (typeof AGENT_KINDS)[number];

export const isAgentKind = (name: string): name is AgentKind => AGENT_KINDS.some((kind) => kind === name);
