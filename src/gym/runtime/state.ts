import type { ChatLine, Confirmation, Patch, StartEvent } from './events.ts';
import type { Json } from './json.ts';
import type { Changes, Components } from './workspace.ts';

/** Everything that patches change. A session and a replay both advance by `apply`, so they cannot disagree. */
export class SessionState {
  shared: Components;
  readonly private: Map<string, Components>;
  readonly chat: ChatLine[] = [];
  readonly pending = new Map<string, Confirmation>();
  asleep = false;
  /** The number of changes to the shared components. */
  revision = 0;
  readonly #changedAt = new Map<string, number>();
  readonly #first: Components;
  readonly #changes: Changes[] = [];

  constructor(start: Pick<StartEvent, 'shared' | 'private' | 'team'>) {
    this.shared = start.shared;
    this.#first = start.shared;
    this.private = new Map(start.team.map(({ name }) => [name, start.private]));
  }

  apply(patch: Patch): void {
    if (patch.shared) {
      this.shared = changed(this.shared, patch.shared);
      this.revision = this.#changes.push(patch.shared);
      for (const name of changedNames(patch.shared)) this.#changedAt.set(name, this.revision);
    }
    if (patch.private) this.private.set(patch.private.member, changed(this.own(patch.private.member), patch.private));
    if (patch.chat) this.chat.push(patch.chat);
    if (patch.requested) this.pending.set(patch.requested.id, patch.requested);
    if (patch.answered !== undefined) this.pending.delete(patch.answered);
    this.asleep = patch.asleep ?? this.asleep;
  }

  own(member: string): Components {
    return this.private.get(member) ?? {};
  }

  changedSince(component: string, revision: number): boolean {
    return (this.#changedAt.get(component) ?? 0) > revision;
  }

  sharedAt(revision: number): Components {
    return revision === this.revision ? this.shared : this.#changes.slice(0, revision).reduce(changed, this.#first);
  }
}

export const changedNames = ({ set, append, entries }: Changes = {}): string[] =>
  Object.keys({ ...set, ...append, ...entries });

function withEntries(component: Json, change: object = {}): Json {
  const all = new Map(Object.entries(component as object));
  for (const [key, value] of Object.entries(change)) {
    if (value === null) all.delete(key);
    else all.set(key, value);
  }
  return Object.freeze(Object.fromEntries(all));
}

function changed(components: Components, { set, append = {}, entries = {} }: Changes): Components {
  const next = { ...components, ...set } as Record<string, Json>;
  for (const [name, items = []] of Object.entries(append))
    next[name] = Object.freeze([...(next[name] as Json[]), ...items]);
  for (const [name, change] of Object.entries(entries)) next[name] = withEntries(next[name], change);
  return Object.freeze(next);
}
