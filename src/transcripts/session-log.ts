import { z } from 'zod';
import { actionSchema } from '../gym/runtime/action.ts';
import { formatAction } from '../gym/runtime/action-string.ts';
import { LOG_FORMAT, LOG_VERSION, type SessionEvent } from '../gym/runtime/events.ts';
import { isHandOff } from '../gym/runtime/hand-off.ts';
import {
  anything,
  argumentsOf,
  lenient,
  optionalText,
  type ReadOptions,
  resultOf,
  spanOf,
  type TranscriptFormat,
} from './format.ts';
import type { ToolCall, TranscriptStep } from './transcript.ts';

/*
 * Our own session logs, as the agents could see them. A user's private and failed actions are left out, since they may
 * show a hidden brief. An uploaded log can hold anything, so each event is checked.
 */

const at = z.number().min(0).max(Date.UTC(3000, 0));
const changes = lenient(z.object({ set: anything, append: anything, entries: anything }));
const patch = lenient(
  z.object({ shared: changes, private: changes, chat: lenient(z.object({ text: z.string(), to: optionalText })) }),
);

const startSchema = z.object({
  type: z.literal('start'),
  format: z.literal(LOG_FORMAT),
  version: z.literal(LOG_VERSION),
  at,
  description: z.string(),
  query: z.string(),
  team: z.array(z.object({ name: z.string(), kind: z.enum(['agent', 'user']), label: z.string() })).max(100),
  actions: z.array(z.object({ name: z.string(), scope: z.string() })),
});

const actSchema = z.object({
  type: z.literal('act'),
  at,
  member: z.string(),
  action: z.union([actionSchema, z.object({ type: z.literal('unreadable'), text: z.string() })]),
  error: optionalText,
  patch,
});

const activitySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), text: z.string() }),
  z.object({ kind: z.literal('thought'), text: z.string() }),
  z.object({ kind: z.literal('plan'), entries: z.array(z.object({ text: z.string(), status: z.string() })) }),
  z.object({
    kind: z.literal('tool'),
    id: z.string(),
    title: z.string(),
    tool: z.string(),
    status: z.string(),
    output: optionalText,
  }),
]);

const eventSchema = z.discriminatedUnion('type', [
  startSchema,
  actSchema,
  z.object({ type: z.literal('activity'), at, member: z.string(), activity: activitySchema }),
  z.object({ type: z.literal('nudge'), at, patch }),
  z.object({ type: z.literal('end'), at, reason: z.string() }),
]);

type Start = z.output<typeof startSchema>;
type Act = z.output<typeof actSchema>;

/** Is shown each event in turn, and builds the steps. */
class Conversation {
  readonly steps: TranscriptStep[];
  readonly #team: Start['team'];
  readonly #sharedActions: Set<string>;
  readonly #options: ReadOptions;
  /** Agents' own tools that have not ended, by member and id. */
  readonly #running = new Map<string, ToolCall>();

  constructor({ at, description, query, team, actions }: Start, options: ReadOptions) {
    this.#team = team;
    this.#sharedActions = new Set(actions.flatMap(({ name, scope }) => (scope === 'shared' ? name : [])));
    this.#options = options;
    this.steps = [
      { source: 'system', text: description, at },
      { source: 'user', text: query, at, member: team.find(({ kind }) => kind === 'user')?.name },
    ];
  }

  add(event: z.output<typeof eventSchema>): void {
    const { at } = event;
    if (event.type === 'act') {
      const step = this.#isAgent(event.member) ? this.#agentStep(event) : this.#userStep(event);
      if (step) this.steps.push({ ...step, at, member: event.member });
    } else if (event.type === 'activity' && this.#isAgent(event.member)) {
      const step = this.#activityStep(event.member, event.activity);
      if (step) this.steps.push({ ...step, at, member: event.member });
    } else if (event.type === 'nudge' && event.patch?.chat) {
      const { text, to } = event.patch.chat;
      if (to === undefined || this.#isAgent(to)) this.steps.push({ source: 'system', text, at });
    } else if (event.type === 'end') {
      this.steps.push({ source: 'system', text: `The session ended: ${event.reason}.`, at });
    }
  }

  #isAgent(member: string): boolean {
    return this.#team.some(({ name, kind }) => name === member && kind === 'agent');
  }

  #userStep(event: Act): TranscriptStep | undefined {
    const { action, error } = event;
    const isTurn = isHandOff(event as SessionEvent, this.#team);
    if (error !== undefined) return isTurn ? { source: 'user', text: '[an action that failed]' } : undefined;
    if (action.type === 'wait' || action.type === 'unreadable') return undefined;
    if (action.type === 'task' && !this.#sharedActions.has(action.name)) return undefined;
    const text = action.type === 'message' ? action.text : formatAction(action);
    return { source: 'user', text, ...(!isTurn && { isOwnWork: true }) };
  }

  /** An action on the workspace is a tool call. Its result is what it changed. */
  #agentStep({ action, error, patch }: Act): TranscriptStep | undefined {
    if (action.type === 'wait' && error === undefined) return undefined;
    if (action.type !== 'task') {
      const text = action.type === 'message' || action.type === 'unreadable' ? action.text : formatAction(action);
      return { source: 'agent', text: error === undefined ? text : `${text}\n\n[failed: ${error}]` };
    }
    const { set, append, entries } = patch?.private ?? patch?.shared ?? {};
    const changed = [set, append, entries].filter((part) => part !== undefined);
    const call: ToolCall = {
      id: `call ${this.steps.length}`,
      name: action.name,
      arguments: argumentsOf(action.args, this.#options),
      result: resultOf(error ?? (changed.length > 1 ? { set, append, entries } : changed[0]), this.#options),
      ...(error !== undefined && { hasFailed: true }),
    };
    return { source: 'agent', text: '', toolCalls: [call] };
  }

  #activityStep(member: string, activity: z.output<typeof activitySchema>): TranscriptStep | undefined {
    if (activity.kind === 'text') return { source: 'agent', text: activity.text };
    if (activity.kind === 'thought') return { source: 'agent', text: '', reasoning: activity.text };
    if (activity.kind === 'plan') {
      const reasoning = activity.entries.map(({ text, status }) => `- ${text} (${status})`).join('\n');
      return { source: 'agent', text: '', reasoning };
    }
    const { id, title, tool, status, output } = activity;
    const key = `${member} ${id}`;
    const earlier = this.#running.get(key);
    const call = Object.assign(earlier ?? { id: `call ${this.steps.length}` }, {
      name: tool,
      arguments: argumentsOf({ title }, this.#options),
      result: resultOf(output, this.#options),
      ...(status === 'failed' && { hasFailed: true }),
    });
    if (status === 'running') this.#running.set(key, call);
    else this.#running.delete(key);
    return earlier ? undefined : { source: 'agent', text: '', toolCalls: [call] };
  }
}

export const sessionLog: TranscriptFormat = {
  name: 'collabskill',
  title: 'collabskill',
  header: startSchema.transform(() => ({ isSubagent: false })),

  read(records, _header, options) {
    const times: number[] = [];
    let conversation: Conversation | undefined;
    let name = '';

    for (const record of records) {
      const { data: event } = eventSchema.safeParse(record);
      if (!event) continue;
      times.push(event.at);
      if (event.type === 'start' && !conversation) {
        conversation = new Conversation(event, options);
        name = event.team.flatMap(({ kind, label }) => (kind === 'agent' ? label : [])).join(' + ');
      }
      conversation?.add(event);
    }
    return { agent: { name }, steps: conversation?.steps ?? [], ...spanOf(times) };
  },
};
