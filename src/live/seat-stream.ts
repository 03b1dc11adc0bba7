import type { MemberKind, SessionEvent } from '../gym/runtime/events.ts';

/** All that a stream holds while nobody reads it. One event may be 400 kB. */
export const EVENTS_AT_ONCE = 8;

export const HEARTBEAT = ':\n\n';

export const message = (name: 'briefing' | 'status', data: unknown): string =>
  `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;

/** The person follows what the agent does in private, but not what it finds. The agent sees neither. */
function asSeenBy(member: MemberKind, event: SessionEvent): SessionEvent | undefined {
  // A simulated user's failure may quote its prompt, which holds its brief.
  if (event.type === 'end' && member === 'agent' && event.member !== member) return { ...event, detail: undefined };
  if (event.type !== 'act' || event.member === member) return event;
  const { private: _, chat, ...rest } = event.patch;
  const patch = chat && chat.to === undefined ? { ...rest, chat } : rest;
  if (member === 'agent' && Object.keys(patch).length === 0) return undefined;
  const isErrorPrivate = event.error !== undefined && !('chat' in patch);
  return { ...event, patch, error: isErrorPrivate ? 'It failed.' : event.error };
}

export function eventMessages(member: MemberKind, events: SessionEvent[]): string {
  let text = '';
  for (const event of events) {
    const seen = asSeenBy(member, event);
    if (seen) text += `id: ${seen.index}\nevent: event\ndata: ${JSON.stringify(seen)}\n\n`;
  }
  return text;
}
