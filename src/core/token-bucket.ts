/** Holds `size` tokens, and gains one every `intervalMs`. Only time that moves forward counts, so a clock may be set back. */
export class TokenBucket {
  /** How long it would take to be full again. */
  #refillMs = 0;
  #lastAt = 0;

  constructor(
    readonly size: number,
    readonly intervalMs: number,
  ) {}

  /** False if it is empty. */
  take(now: number): boolean {
    this.#refillMs = Math.max(0, this.#refillMs - Math.max(0, now - this.#lastAt));
    this.#lastAt = now;
    if (this.#refillMs + this.intervalMs > this.size * this.intervalMs) return false;
    this.#refillMs += this.intervalMs;
    return true;
  }
}
