import type { ActEvent, SessionEvent, StartEvent } from '../../gym/runtime/events.ts';
import { deliveredText } from '../../gym/runtime/files.ts';
import { isHandOff } from '../../gym/runtime/hand-off.ts';
import { replay } from '../../gym/runtime/replay.ts';
import { changedNames } from '../../gym/runtime/state.ts';
import type { Components } from '../../gym/runtime/workspace.ts';

/** A session's events, of which the first is its start. */
export type SessionLog = readonly [StartEvent, ...SessionEvent[]];

export interface RoundDraft {
  /** For files, a list of those delivered, with their hashes. */
  text: string;
  /** The shared workspace that a scorer is given. */
  shared: Components;
}

export interface Round {
  opening: StartEvent | ActEvent;
  /** What followed the opening, whoever did it. */
  acts: ActEvent[];
  /** The deliverable as the round left it, if the round wrote to it. */
  draft?: RoundDraft;
}

/** A session with n hand-offs has n + 1 rounds. */
export function splitRounds(log: SessionLog): Round[] {
  const [start] = log;
  const rounds: Round[] = [{ opening: start, acts: [] }];
  let { shared } = start;

  for (const { event, state } of replay(log)) {
    if (event.type !== 'act') continue;
    if (isHandOff(event, start.team)) rounds.push({ opening: event, acts: [] });
    else rounds[rounds.length - 1].acts.push(event);

    shared = state.shared;
    const round = rounds[rounds.length - 1];
    if (changedNames(event.patch.shared).includes(start.editor))
      round.draft = { text: deliveredText(start.shared[start.editor], shared[start.editor]), shared };
    else if (round.draft) round.draft.shared = shared;
  }
  // The last draft is the session's result, so it is scored with all that the workspace gained later.
  const last = rounds.findLast(({ draft }) => draft)?.draft;
  if (last) last.shared = shared;
  return rounds;
}
