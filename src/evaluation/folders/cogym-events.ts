import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { EDIT, type EnvironmentAction, type Unreadable } from '../../gym/runtime/action.ts';
import { parseAction } from '../../gym/runtime/action-string.ts';
import {
  type ActEvent,
  ENVIRONMENT,
  LOG_FORMAT,
  LOG_VERSION,
  type Patch,
  type StartEvent,
  type Teammate,
} from '../../gym/runtime/events.ts';

import type { Components } from '../../gym/runtime/workspace.ts';
import type { SessionLog } from '../rounds/rounds.ts';

const components = z.custom<Components>((value) => typeof value === 'object' && value !== null).catch({});

const lineSchema = z.object({
  role: z.string(),
  action: z.string(),
  timestamp: z.string().catch(''),
  action_type: z.string().catch(''),
  action_status: z.string().catch('succeeded'),
  current_observation: z
    .object({ public: components, private: z.record(z.string(), components).catch({}) })
    .catch({ public: {}, private: {} }),
});

type Line = z.output<typeof lineSchema>;

/** Co-Gym writes local times with no zone. They are read as UTC. */
const timeOf = ({ timestamp }: Line): number => Date.parse(`${timestamp.replace(' ', 'T')}Z`) || 0;

/** The values stay as they were written, quotes and all, so that formatting the action gives the same string. */
function taskActionOf(text: string): EnvironmentAction | Unreadable {
  const [, name, inside] = /^\s*([A-Z][A-Z\d_]*)\(((?:\w+=.*)?)\)\s*$/s.exec(text) ?? [];
  if (!name) return { type: 'unreadable', text };
  const parts = name === EDIT || inside.includes('\n') ? [inside] : inside.split(/, (?=[a-z_]+=)/);
  const args = parts
    .filter(Boolean)
    .map((part) => [part.slice(0, part.indexOf('=')), part.slice(part.indexOf('=') + 1)]);
  return { type: 'task', name, args: Object.fromEntries(args) };
}

function actionOf({ action: text, action_type: type }: Line): ActEvent['action'] {
  if (text.trim() === 'FINISH()') return { type: 'finish' };
  if (type !== 'collaborative') return taskActionOf(text);
  const [, id, pending] = /^REQUEST_TEAMMATE_CONFIRM\(request_id=(.{1,100}?), pending_action=(.*)\)$/s.exec(text) ?? [];
  const action = id ? taskActionOf(pending) : undefined;
  return action?.type === 'task'
    ? { type: 'request', id, action }
    : (parseAction(text, []) ?? { type: 'message', text });
}

function changesIn(before: Components, now: Components): Components | undefined {
  const changed = Object.entries(now).filter(([name, value]) => !isDeepStrictEqual(before[name], value));
  return changed.length === 0 ? undefined : Object.fromEntries(changed);
}

function protocolPatch(member: string, action: ActEvent['action'], at: number): Patch {
  switch (action.type) {
    case 'message':
      return { chat: { from: member, text: action.text, at } };
    case 'request':
      return { requested: { id: action.id, requester: member, action: action.action } };
    case 'accept':
    case 'reject':
      return { answered: action.id };
    case 'sleep':
    case 'wake':
      return { asleep: action.type === 'sleep' };
    default:
      return {};
  }
}

function actOf(line: Line, index: number, previous: Line, editor: string): ActEvent {
  const { role: member, action_status: status, current_observation: now } = line;
  const [action, at, before] = [actionOf(line), timeOf(line), previous.current_observation];
  const act = { type: 'act', index, at, audience: [] as string[], member, action } as const;
  if (status.startsWith('failed'))
    return { ...act, error: status.replace(/^failed \(action_error: (.*)\)$/s, '$1'), patch: {} };

  // Writing the same text again is still a draft.
  const written = action.type === 'task' &&
    action.name === EDIT && { [editor]: now.public[editor] ?? action.args.text };
  const shared = changesIn(before.public, now.public);
  const own = changesIn(before.private[member] ?? {}, now.private[member] ?? {});
  const patch = protocolPatch(member, action, at);
  if (shared || written) patch.shared = { set: { ...shared, ...written } };
  if (own) patch.private = { member, set: own };
  return { ...act, patch };
}

/**
 * Turns Co-Gym's lines, each of which repeats the whole state, into our events. Records of other kinds are passed over.
 * `members` names those who may have neither acted nor had anything private.
 */
export function eventsOfCogym(records: unknown[], task: string, members: string[]): SessionLog {
  const [first, ...rest] = records.flatMap((record) => lineSchema.safeParse(record).data ?? []);
  if (!first?.action.startsWith('START(')) throw new Error('The log does not begin with a start event.');
  const lines = rest.filter(({ role }) => role !== ENVIRONMENT);
  const { public: shared, private: own } = first.current_observation;

  const names = new Set([...Object.keys(own), ...lines.map(({ role }) => role), ...members]);
  const team = [...names].map(
    (name): Teammate => ({ name, kind: name.includes('agent') ? 'agent' : 'user', label: name }),
  );
  const [, description = '', query = ''] = /^START\(task_description=(.*), query=(.*?)\)?$/s.exec(first.action) ?? [];
  const editor = Object.keys(shared).find((name) => name.endsWith('editor')) ?? 'editor';
  const [at, from] = [timeOf(first), team.find(({ kind }) => kind === 'user')?.name ?? ENVIRONMENT];

  const start: StartEvent = {
    type: 'start',
    format: LOG_FORMAT,
    version: LOG_VERSION,
    index: 0,
    at,
    task,
    description,
    query,
    editor,
    team,
    actions: [],
    shared: { [editor]: '', ...shared },
    private: Object.values(own)[0] ?? {},
    audience: [],
    patch: { chat: { from, text: query, at } },
  };
  return [start, ...lines.map((line, position) => actOf(line, position + 1, lines[position - 1] ?? first, editor))];
}
