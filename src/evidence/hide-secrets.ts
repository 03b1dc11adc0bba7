import { LOG_FORMAT, type SessionEvent, type StartEvent } from '../gym/runtime/events.ts';

/** What a task keeps from its agent, as texts. */
export interface TaskSecrets {
  /** The rubric's criteria, and what graders are told. */
  marking: string[];
  /** What only the user knows, until they say it. */
  brief: string[];
}

const WITHHELD = '[withheld]';
/** A shorter line, such as a heading, could stand in any text by chance. */
const SHORTEST_SECRET = 16;

/**
 * A transcript as someone other than the operator may read it. One of our own logs loses all that the user did out of
 * the agent's sight, such as a search for what their brief asks. Any log loses the lines that it quotes of the task's secrets.
 */
export function hideSecrets(text: string, { marking, brief }: TaskSecrets): string {
  const events = sessionLogIn(text);
  const shown = events ? withoutPrivateActs(events) : [];
  const said = shown.flatMap((event) => (event.type === 'start' ? event.query : (userMessage(events, event) ?? [])));
  const unsaid = linesOf(brief).filter((line) => !said.some((message) => message.includes(line)));
  let copy = events ? shown.map((event, index) => `${JSON.stringify({ ...event, index })}\n`).join('') : text;
  for (const line of [...linesOf(marking), ...unsaid].sort((a, b) => b.length - a.length))
    for (const spelling of spellingsOf(line)) copy = copy.replaceAll(spelling, WITHHELD);
  return copy;
}

const linesOf = (texts: string[]): string[] =>
  texts
    .flatMap((text) => text.split('\n'))
    .map((line) => line.replace(/^\s*(?:[-*+#]+|\d+[.)])\s+/, '').trim())
    .filter((line) => line.length >= SHORTEST_SECRET);

/** As it is, in a JSON string, in one that Python wrote, and in JSON within JSON. */
function spellingsOf(line: string): Set<string> {
  const quote = (text: string): string => JSON.stringify(text).slice(1, -1);
  const ascii = quote(line).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return new Set([quote(quote(line)), ascii, quote(line), line]);
}

/** A line that cannot be read is dropped, since it may be a private one. */
function sessionLogIn(text: string): SessionEvent[] | undefined {
  if (!text.includes(LOG_FORMAT)) return undefined;
  const events = text.split('\n').flatMap((line) => {
    try {
      return JSON.parse(line) ?? [];
    } catch {
      return [];
    }
  });
  return events[0]?.format === LOG_FORMAT && Array.isArray(events[0].team) ? events : undefined;
}

const isAgent = (events: SessionEvent[] = [], member: string): boolean =>
  (events[0] as StartEvent).team.some((one) => one?.name === member && one.kind === 'agent');

const userMessage = (events: SessionEvent[] | undefined, event: SessionEvent): string | undefined =>
  event.type === 'act' && event.action?.type === 'message' && !isAgent(events, event.member)
    ? String(event.action.text)
    : undefined;

function withoutPrivateActs(events: SessionEvent[]): SessionEvent[] {
  return events.flatMap((event): SessionEvent | [] => {
    // The detail of a failure can quote a prompt.
    if (event.type === 'end') return { ...event, detail: undefined };
    if (event.type === 'start' || event.type === 'nudge' || isAgent(events, event.member)) return event;
    if (event.type !== 'act') return [];
    const { private: _, chat, ...rest } = event.patch ?? {};
    const patch = chat && chat.to === undefined ? { ...rest, chat } : rest;
    const isSeen = Object.keys(patch).length > 0 || ['finish', 'interrupt'].includes(event.action?.type);
    return isSeen ? { ...event, patch, error: 'chat' in patch ? event.error : event.error && 'It failed.' } : [];
  });
}
