import type { Member, Seat } from '../gym/runtime/member.ts';
import { Notifier } from './notifier.ts';

/**
 * Holds the seat of a person or a remote agent. They count as busy, and so are never nudged, until they
 * say that they wait and have read every event.
 */
export class ExternalMember implements Member {
  readonly seat: Promise<Seat>;
  readonly #changes = new Notifier();
  #resolveSeat: (seat: Seat) => void = () => {};
  #waitsAfter = -1;

  constructor() {
    this.seat = new Promise((resolve) => {
      this.#resolveSeat = resolve;
    });
  }

  async play(seat: Seat): Promise<void> {
    this.#resolveSeat(seat);
    seat.signal.addEventListener('abort', () => this.#changes.notifyAll());
    for await (const { events } of seat.notifications)
      while (this.#waitsAfter < events[events.length - 1].index && !seat.signal.aborted) await this.#changes.wait();
  }

  waitAfter(seen: number): void {
    this.#waitsAfter = seen;
    this.#changes.notifyAll();
  }
}
