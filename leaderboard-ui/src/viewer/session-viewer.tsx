import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { SessionEvent, StartEvent } from '../../../src/gym/runtime/events.ts';
import { SessionState } from '../../../src/gym/runtime/state.ts';
import { Scrubber } from './stepping.tsx';
import { Timeline } from './timeline.tsx';
import { Workspace } from './workspace.tsx';
import './viewer.css';

export interface SessionViewerProps {
  /** A whole log, from its start event. Give the viewer another `key` for another session. */
  events: readonly SessionEvent[];
  /** The score after each round, from 0 to 100, as in an episode's `effort.utility`. */
  utility?: readonly number[];
  /** The position of the event to show first. By default the last. */
  at?: number;
}

/** A timeline of chat and actions, beside the workspace as it stood at the chosen event. */
export function SessionViewer({ events, utility, at }: SessionViewerProps): JSX.Element {
  const start = events[0] as StartEvent;
  const last = events.length - 1;
  const [wanted, choose] = useState(at);
  const chosen = Math.min(wanted ?? last, last);

  const state = useMemo(() => {
    const replayed = new SessionState(start);
    for (const { patch } of events.slice(0, chosen + 1)) replayed.apply(patch);
    return replayed;
  }, [events, start, chosen]);

  return (
    <div class="viewer">
      <Scrubber label="Event" last={last} chosen={chosen} onChoose={choose} />
      <Timeline events={events} utility={utility} chosen={chosen} onChoose={choose} />
      <Workspace start={start} state={state} event={events[chosen]} />
    </div>
  );
}
