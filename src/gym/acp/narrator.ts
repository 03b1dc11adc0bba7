import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { structuredPatch } from 'diff';
import { LIMITS } from '../runtime/action.ts';
import type { Activity, ToolActivity } from '../runtime/activity.ts';

const LONGEST = { title: 300, output: 2_000, thought: 4_000, plan: 50 };
/** Activity costs no step, so it has a limit of its own. The agent works on past it. */
const MOST_CHARACTERS = 2_000_000;
const FULL = 'The rest of what this agent does between its messages is left out of the log.';

/** Keeps the end as well as the start, since that is where a question or a result stands. */
export function shortened(text: string, length: number): string {
  const half = Math.floor(length / 2) - 3;
  return text.length <= length ? text : `${text.slice(0, half)} […] ${text.slice(-half)}`;
}

/** As a unified diff. A new file, or one that has changed too much to compare quickly, is given whole. */
function changedLines(before: string | null | undefined, after: string): string {
  const patch = before && structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: 500 });
  return patch ? patch.hunks.map(({ lines }) => lines.join('\n')).join('\n…\n') : after;
}

/** What a tool call would do or has done, as text. */
export const contentOf = ({ content }: Pick<ToolCallUpdate, 'content'>): string =>
  (content ?? [])
    .flatMap((part) => {
      if (part.type === 'diff') return `${part.path}\n${changedLines(part.oldText, part.newText)}`;
      return part.type === 'content' && part.content.type === 'text' ? part.content.text : [];
    })
    .join('\n');

/** Turns an agent's stream of small updates into whole activities. */
export class Narrator {
  readonly #report: (activity: Activity) => void;
  readonly #tools = new Map<string, ToolActivity>();
  #passage: { kind: 'text' | 'thought'; text: string } = { kind: 'text', text: '' };
  #room = MOST_CHARACTERS;

  constructor(report: (activity: Activity) => void) {
    this.#report = report;
  }

  take(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk': {
        const kind = update.sessionUpdate === 'agent_message_chunk' ? 'text' : 'thought';
        if (kind !== this.#passage.kind) this.#flush();
        const text = this.#passage.text + (update.content.type === 'text' ? update.content.text : '');
        this.#passage = { kind, text: shortened(text, kind === 'text' ? LIMITS.messageLength : LONGEST.thought) };
        return;
      }
      case 'tool_call':
        this.#flush();
        this.#takeTool(update);
        return;
      case 'tool_call_update':
        this.#takeTool(update);
        return;
      case 'plan': {
        const entries = update.entries.slice(0, LONGEST.plan);
        this.#log({
          kind: 'plan',
          entries: entries.map(({ content, status }) => ({ text: shortened(content, LONGEST.title), status })),
        });
      }
    }
  }

  titleOf({ toolCallId, title }: ToolCallUpdate): string {
    return shortened(title ?? this.#tools.get(toolCallId)?.title ?? 'A tool', LONGEST.title);
  }

  /** Gives the agent's last words, which are not logged here. A tool that it has left running counts as failed. */
  endTurn(): string {
    if (this.#passage.kind === 'thought') this.#flush();
    const words = this.#passage.text.trim();
    this.#passage.text = '';
    for (const tool of this.#tools.values()) if (tool.status === 'running') this.#log({ ...tool, status: 'failed' });
    this.#tools.clear();
    return words;
  }

  #takeTool(update: ToolCallUpdate): void {
    if (this.#room < 0) return;
    const before = this.#tools.get(update.toolCallId);
    const isOver = update.status === 'completed' || update.status === 'failed';
    const tool: ToolActivity = {
      kind: 'tool',
      id: shortened(update.toolCallId, LONGEST.title),
      title: this.titleOf(update),
      tool: update.kind ?? before?.tool ?? 'other',
      status: isOver ? (update.status as 'completed' | 'failed') : (before?.status ?? 'running'),
      output: shortened(contentOf(update), LONGEST.output) || before?.output,
    };
    this.#tools.set(update.toolCallId, tool);
    // Output may come a line at a time, so it is logged only with the result.
    if (tool.title !== before?.title || tool.status !== before.status)
      this.#log(tool.status === 'running' ? { ...tool, output: undefined } : tool);
  }

  #flush(): void {
    const { kind, text } = this.#passage;
    if (text.trim() !== '') this.#log({ kind, text: text.trim() });
    this.#passage.text = '';
  }

  #log(activity: Activity): void {
    if (this.#room < 0) return;
    // With the event around it.
    this.#room -= JSON.stringify(activity).length + 100;
    this.#report(this.#room < 0 ? { kind: 'text', text: FULL } : activity);
  }
}
