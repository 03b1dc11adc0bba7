import type { Parameters } from './workspace.ts';

export interface ToolActivity {
  kind: 'tool';
  /** A later activity with the same id replaces this one. */
  id: string;
  title: string;
  /** The Agent Client Protocol's word for it, such as `read`, `edit` or `execute`. */
  tool: string;
  status: 'running' | 'completed' | 'failed';
  /** The start of its result. */
  output?: string;
}

/**
 * What an agent does inside its own program, between its actions. It is logged for people to follow, but costs no step,
 * changes nothing and notifies nobody. All of its text is the agent's own, and is untrusted.
 */
export type Activity =
  /** What it says or thinks while it works. Its last words in a turn are an ordinary message instead. */
  | { kind: 'text' | 'thought'; text: string }
  | ToolActivity
  /** Replaces the last plan. */
  | { kind: 'plan'; entries: { text: string; status: 'pending' | 'in_progress' | 'completed' }[] };

/**
 * What an agent requests when it wants leave to use a tool of its own. Accepting runs nothing in the session, and the
 * agent may withdraw the request by rejecting it. The name is in lower case, so that it is no environment's action.
 */
export const USE_TOOL: { name: string; parameters: Parameters } = {
  name: 'use_tool',
  parameters: { title: 'text', detail: 'text' },
};
