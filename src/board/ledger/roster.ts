import { IdIndex } from '../../rating/id-index.ts';
import { lookOf } from '../episodes/names.ts';
import { type Dated, valueAt } from './columns.ts';
import type { Profile } from './entry.ts';

export interface Agent extends Profile {
  id: string;
  retired?: { at: string; reason: string };
}

/** A board's agents, each with everything it has been called. */
export class Roster {
  readonly #index = new IdIndex();
  readonly #histories: Dated<Agent>[][] = [];
  /** By index: the look of each agent's present name. */
  readonly #nameLooks: string[] = [];
  readonly #idByLook = new Map<string, string>();

  /** By index. */
  get ids(): string[] {
    return this.#index.ids;
  }

  indexOf(id: string): number | undefined {
    return this.#index.find(id);
  }

  get(id: string, sequence = Number.POSITIVE_INFINITY): Agent | undefined {
    const index = this.#index.find(id);
    return index === undefined ? undefined : valueAt(this.#histories[index], sequence);
  }

  list(sequence = Number.POSITIVE_INFINITY): Agent[] {
    return this.#histories.flatMap((history) => valueAt(history, sequence) ?? []);
  }

  /** The known id that a reader would take for `id`. */
  lookAlike(id: string): string | undefined {
    return this.#idByLook.get(lookOf(id));
  }

  /** The agents whose present name a reader would take for `name`. */
  named(name: string): Agent[] {
    const look = lookOf(name);
    return this.ids.filter((_, index) => this.#nameLooks[index] === look).map((id) => this.get(id) as Agent);
  }

  /** By index. */
  get histories(): Dated<Agent>[][] {
    return this.#histories;
  }

  /** Fills an empty roster from another's `histories`. */
  load(histories: Dated<Agent>[][]): void {
    for (const [first, ...later] of histories) {
      this.enrol(first.value.id, first.sequence);
      for (const { sequence, value } of later) this.change(value.id, sequence, () => value);
    }
  }

  /** The agent's index. An agent that nobody has described is named by its id. */
  enrol(id: string, sequence: number): number {
    const index = this.#index.intern(id);
    if (index === this.#histories.length) {
      this.#histories.push([{ sequence, value: { id, name: id } }]);
      this.#nameLooks.push(lookOf(id));
      this.#idByLook.set(lookOf(id), id);
    }
    return index;
  }

  change(id: string, sequence: number, change: (agent: Agent) => Agent): void {
    const index = this.enrol(id, sequence);
    const value = change(this.get(id) as Agent);
    this.#histories[index].push({ sequence, value });
    this.#nameLooks[index] = lookOf(value.name);
  }
}
