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

  constructor(start: Pick<StartEvent, 'shared' | 'private' | 'team'>) {
    this.shared = start.shared;
    this.private = new Map(start.team.map(({ name }) => [name, start.private]));
  }

  apply(patch: Patch): void {
    if (patch.shared) {
      this.shared = changed(this.shared, patch.shared);
      this.revision++;
      for (const name of Object.keys({ ...patch.shared.set, ...patch.shared.append }))
        this.#changedAt.set(name, this.revision);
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
}

function changed(components: Components, { set, append = {} }: Changes): Components {
  const next = { ...components, ...set } as Record<string, Json>;
  for (const [name, items = []] of Object.entries(append))
    next[name] = Object.freeze([...(next[name] as Json[]), ...items]);
  return Object.freeze(next);
}
