/** Wakes all who wait for a change, so that each can look for itself. */
export class Notifier {
  readonly #waiting: (() => void)[] = [];

  wait(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  notifyAll(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
