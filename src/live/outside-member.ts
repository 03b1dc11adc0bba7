import type { Member, Seat } from '../gym/runtime/member.ts';
import { Notifier } from './notifier.ts';

/**
 * Keeps a seat for someone who acts in their own time. They count as busy, and so are never nudged, until they
 * say that they wait and have read every event.
 */
export class OutsideMember implements Member {
  readonly seat: Promise<Seat>;
  readonly #changes = new Notifier();
  #sit: (seat: Seat) => void = () => {};
  #restsAfter = -1;

  constructor() {
    this.seat = new Promise((resolve) => {
      this.#sit = resolve;
    });
  }

  async play(seat: Seat): Promise<void> {
    this.#sit(seat);
    seat.signal.addEventListener('abort', () => this.#changes.notifyAll());
    for await (const { events } of seat.notifications)
      while (this.#restsAfter < events[events.length - 1].index && !seat.signal.aborted) await this.#changes.wait();
  }

  rest(seen: number): void {
    this.#restsAfter = seen;
    this.#changes.notifyAll();
  }
}
