/** Like a condition variable: `notifyAll` wakes every waiter, and each checks again what it is waiting for. */
export class Notifier {
  readonly #waiting: (() => void)[] = [];

  wait(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  notifyAll(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
