import type { PrivateWorker, Source } from './store.ts';

const BYTES_A_WORKER = 120;

/**
 * The pseudonyms of a board's workers by their private ids, in memory: asking the store is a tenth of a batch's cost.
 * It answers only while it has all of them, so that a miss means a new worker. An erasure replaces it with an empty one.
 */
export class Directory {
  readonly #everyone: string[];
  readonly #bytes: number;
  readonly #bySource = new Map<Source, Map<string, string>>();
  /** How many of `everyone`, from the first, it has. */
  #covered = 0;

  /** `everyone` is the board's growing list of pseudonyms. Once they outgrow `bytes`, the store has to be asked. */
  constructor(everyone: string[], bytes = 24 * 2 ** 20) {
    this.#everyone = everyone;
    this.#bytes = bytes;
  }

  emptied(): Directory {
    return new Directory(this.#everyone, this.#bytes);
  }

  /** Nothing, if workers have joined that it has not heard of. */
  of(source: Source): ReadonlyMap<string, string> | undefined {
    return this.#covered === this.#everyone.length ? (this.#bySource.get(source) ?? new Map()) : undefined;
  }

  /** Takes in the board's latest workers, unless it lacks some from before them. */
  adopt(workers: PrivateWorker[]): void {
    const { length } = this.#everyone;
    if (this.#covered + workers.length === length && this.#hasRoom) this.#add(workers, length);
  }

  /** Fetches up to `most` of the workers that it lacks. */
  async catchUp(most: number, fetch: (pseudonyms: string[]) => Promise<PrivateWorker[]>): Promise<void> {
    const end = Math.min(this.#everyone.length, this.#covered + most);
    if (end > this.#covered && this.#hasRoom) this.#add(await fetch(this.#everyone.slice(this.#covered, end)), end);
  }

  get #hasRoom(): boolean {
    return this.#everyone.length * BYTES_A_WORKER <= this.#bytes;
  }

  #add(workers: PrivateWorker[], covered: number): void {
    for (const { source, id, pseudonym } of workers) {
      if (!this.#bySource.has(source)) this.#bySource.set(source, new Map());
      this.#bySource.get(source)?.set(id, pseudonym);
    }
    this.#covered = Math.max(this.#covered, covered);
  }
}
