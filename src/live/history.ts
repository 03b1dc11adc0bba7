import { isDeepStrictEqual } from 'node:util';
import type { Action, Unreadable } from '../gym/runtime/action.ts';
import type { Merge } from '../gym/runtime/action-runner.ts';
import type { ActEvent, SessionEvent, StartEvent } from '../gym/runtime/events.ts';
import type { Receipt } from '../gym/runtime/member.ts';
import { merge, mergeKeepingBoth } from '../gym/runtime/merge.ts';

/** A session's log so far, with the editor's text at each revision. */
export class History {
  readonly events: SessionEvent[] = [];
  /** In characters, as it is stored. */
  length = 0;
  /** By the index of an event: the revision that it left. */
  readonly #revisions: number[] = [];
  readonly #texts: string[] = [];

  constructor(events: SessionEvent[]) {
    for (const event of events) this.add(event);
  }

  add(event: SessionEvent): void {
    this.events.push(event);
    this.length += JSON.stringify(event).length;
    const { editor, shared } = this.events[0] as StartEvent;
    if (event.type === 'start') this.#texts.push(String(shared[editor]));
    if (event.patch.shared) this.#texts.push(String(event.patch.shared.set?.[editor] ?? this.text));
    this.#revisions.push(this.#texts.length - 1);
  }

  get text(): string {
    return this.#texts[this.#texts.length - 1];
  }

  revisionAt(index: number): number {
    return this.#revisions[index];
  }

  /** A slow rewrite, such as a model's polish, is never refused, since typing could overtake every try. */
  merge: Merge = (edited, basedOn, isOvertaken) =>
    isOvertaken
      ? mergeKeepingBoth(this.#texts[basedOn], this.text, edited)
      : merge(this.#texts[basedOn], edited, this.text);

  /** Of the member's act since event `after`, if it was this action. */
  receiptOf(member: string, action: Action, after: number): Receipt | undefined {
    const isIt = (event: SessionEvent): event is ActEvent =>
      event.type === 'act' && event.member === member && isDeepStrictEqual(unwrapped(event.action), unwrapped(action));
    const act = this.events.slice(after + 1).find(isIt);
    return act && (act.error === undefined ? { ok: true } : { ok: false, error: act.error });
  }
}

/** An edit may have been logged as a request to edit. */
const unwrapped = (action: Action | Unreadable): unknown => (action.type === 'request' ? action.action : action);
