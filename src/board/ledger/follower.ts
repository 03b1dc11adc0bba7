import type { Host } from '../host.ts';
import { BoardState } from './board-state.ts';
import { type Entry, parseLine } from './entry.ts';
import type { LedgerStore } from './store.ts';

export const PAGE_LINES = 2_000;

/** Keeps a board's state level with its ledger, whichever process writes to it. */
export class Follower {
  readonly state = new BoardState();
  #reading: Promise<void> | undefined;

  constructor(
    readonly board: string,
    readonly store: LedgerStore,
    readonly host: Host,
  ) {}

  /** Resolves once the state has every entry up to `sequence`. */
  async reach(sequence: number): Promise<void> {
    while (this.state.head.sequence < sequence) {
      this.#reading ??= this.#read(sequence).finally(() => {
        this.#reading = undefined;
      });
      await this.#reading;
    }
  }

  /** Takes in entries that this process has just appended, which saves reading them back. */
  adopt(entries: Entry[], lines: string[]): void {
    if (entries[0].sequence === this.state.head.sequence + 1) this.state.apply(entries, lines[lines.length - 1]);
  }

  async #read(until: number): Promise<void> {
    this.state.reserve(until);
    while (this.state.head.sequence < until) {
      const after = this.state.head.sequence;
      const last = Math.min(until, after + PAGE_LINES);
      const lines = await this.store.lines(this.board, after, last);
      if (lines.length !== last - after)
        throw new Error(`The ledger of "${this.board}" has a gap after entry ${after}`);
      this.adopt(lines.map(parseLine), lines);
      if (last < until) await this.host.nextTurn();
    }
  }
}
