/** Numbers ids 0, 1, 2, … in order of first sight, so that the mathematics can work on typed arrays. */
export class IdIndex {
  readonly ids: string[] = [];
  readonly #indexes = new Map<string, number>();

  constructor(ids: Iterable<string> = []) {
    for (const id of ids) this.intern(id);
  }

  find(id: string): number | undefined {
    return this.#indexes.get(id);
  }

  intern(id: string): number {
    let index = this.#indexes.get(id);
    if (index === undefined) {
      index = this.ids.push(id) - 1;
      this.#indexes.set(id, index);
    }
    return index;
  }
}
