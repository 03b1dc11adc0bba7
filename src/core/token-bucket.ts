/** Holds `size` tokens, and gains one every `intervalMs`. It is kept as the time at which it will be full again. */
export class TokenBucket {
  #fullAt = 0;

  constructor(
    readonly size: number,
    readonly intervalMs: number,
  ) {}

  /** False if it is empty. */
  take(now: number): boolean {
    const fullAt = Math.max(this.#fullAt, now) + this.intervalMs;
    if (fullAt - now > this.size * this.intervalMs) return false;
    this.#fullAt = fullAt;
    return true;
  }
}
