import pLimit from 'p-limit';
import type { Host } from '../core/host.ts';

/** For so many pages after another request, each page is followed by a rest of `REST_MS`. */
const PAGES_WITH_REST = 100;
const REST_MS = 3;

/** Makes the pages of all exports one at a time, so that any number of them cost other requests no more than one does. */
export class ExportPacer {
  readonly #oneAtATime = pLimit(1);
  #restsLeft = 0;

  /** Call it for every other request. Exports then leave most of the main thread's time unused for a while. */
  giveWay(): void {
    this.#restsLeft = PAGES_WITH_REST;
  }

  /** A client that is slow to take its page delays no other. */
  async *pace<Page>(pages: AsyncIterable<Page>, host: Pick<Host, 'nextTurn'>): AsyncGenerator<Page> {
    const iterator = pages[Symbol.asyncIterator]();
    try {
      for (;;) {
        const { done, value } = await this.#oneAtATime(() => this.#rest(host).then(() => iterator.next()));
        if (done) return;
        yield value;
      }
    } finally {
      await iterator.return?.();
    }
  }

  #rest(host: Pick<Host, 'nextTurn'>): Promise<void> {
    if (this.#restsLeft === 0) return host.nextTurn();
    this.#restsLeft--;
    return new Promise((resolve) => setTimeout(resolve, REST_MS));
  }
}
