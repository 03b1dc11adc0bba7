import { z } from 'zod';
import type { Score } from '../gym/runtime/environment.ts';
import type { SessionEvent, StartEvent } from '../gym/runtime/events.ts';
import { replay } from '../gym/runtime/replay.ts';

/** How a scorer says that it needed a model to read these lines of the editor, and had none. */
const unreadSchema = z.object({ read_by: z.literal('nothing'), unread_lines: z.array(z.object({ line: z.int() })) });

const linesOf = (text: string): string[] => text.split(/\r\n?|[\n\v\f\u2028\u2029]/);

/** A person's text that nothing could read is no zero. An agent's is, so that writing nonsense dodges nothing. */
export function unlessUnread(score: Score, events: SessionEvent[]): Score {
  const { data } = unreadSchema.safeParse(score.status === 'scored' && score.details);
  if (!data) return score;
  const { editor, team } = events[0] as StartEvent;
  const people = team.filter(({ kind }) => kind === 'user').map(({ name }) => name);

  // A line belongs to whoever first wrote it, though the other carries it into later drafts.
  const isByPerson = new Map<string, boolean>();
  let text = '';
  for (const { event, state } of replay(events)) {
    if (state.shared[editor] === text) continue;
    text = String(state.shared[editor]);
    const isPerson = event.type === 'act' && people.includes(event.member);
    for (const line of linesOf(text)) if (!isByPerson.has(line)) isByPerson.set(line, isPerson);
  }
  const lines = linesOf(text);
  if (!data.unread_lines.every(({ line }) => isByPerson.get(lines[line - 1]))) return score;
  return { status: 'unscored', reason: 'Only a model can read what the person wrote. Serve with --live-judge.' };
}
