import { LOG_FORMAT, LOG_VERSION, type SessionEvent } from './events.ts';
import { SessionState } from './state.ts';

/** The events of a log's text. A last line that was cut off while being written is left out. */
export function parseLog(text: string): SessionEvent[] {
  const events = text
    .split('\n')
    .slice(0, -1)
    .map((line, index): SessionEvent => {
      try {
        return JSON.parse(line);
      } catch {
        throw new Error(`Line ${index + 1} of the log is not JSON.`);
      }
    });
  const [start] = events;
  if (start?.type !== 'start' || start.format !== LOG_FORMAT) throw new Error('This is not a session log.');
  if (start.version !== LOG_VERSION)
    throw new Error(`The log has version ${start.version}. Upgrade collabskill to read it.`);
  const gap = events.findIndex((event, index) => event?.index !== index);
  if (gap >= 0) throw new Error(`An event is missing before line ${gap + 1} of the log.`);
  return events;
}

/** Each event with the state after it, from patches alone. The same state object is updated each time. */
export function* replay(events: Iterable<SessionEvent>): Generator<{ event: SessionEvent; state: SessionState }> {
  let state: SessionState | undefined;
  for (const event of events) {
    if (event.type === 'start') state = new SessionState(event);
    if (!state) throw new Error('The log does not begin with a start event.');
    state.apply(event.patch);
    yield { event, state };
  }
}
