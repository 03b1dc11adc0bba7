import { Refusal } from '../../core/errors.ts';
import type { Host } from '../../core/host.ts';
import { BoardState } from './board-state.ts';
import { type Entry, parseLine } from './entry.ts';
import { Snapshots } from './snapshots.ts';
import type { LedgerStore } from './store.ts';

export const PAGE_LINES = 2_000;

/** The store is behind this process, so a further write would fork the chain. */
export const lostEntries = (board: string): Refusal =>
  new Refusal(
    'unavailable',
    `The database has lost entries of "${board}" that this node has seen, as after a restore. Restart the node.`,
  );

/** Keeps a board's state up to date with its ledger, whichever process writes to it. */
export class Follower {
  readonly state: BoardState;
  readonly snapshots: Snapshots;
  readonly #listeners: (() => void)[] = [];
  #reading: Promise<void> | undefined;

  constructor(
    readonly board: string,
    readonly store: LedgerStore,
    readonly host: Host,
  ) {
    this.state = new BoardState();
    this.snapshots = new Snapshots(board, store, host);
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** Resolves once the state has every entry up to `sequence`. */
  async catchUpTo(sequence: number): Promise<void> {
    while (this.state.head.sequence < sequence) {
      this.#reading ??= this.#read(sequence).finally(() => {
        this.#reading = undefined;
      });
      await this.#reading;
    }
    this.snapshots.saveStateIfDue(this.state);
  }

  /** Applies entries that follow the head, and ignores ones that it has. A writer calls it to save reading them back. */
  apply(entries: Entry[], lines: string[]): void {
    const [{ sequence, previous }] = entries;
    if (sequence !== this.state.head.sequence + 1) return;
    if (previous !== this.state.head.hash) throw lostEntries(this.board);
    this.state.apply(entries, lines[lines.length - 1]);
    for (const listener of this.#listeners) listener();
  }

  async #read(until: number): Promise<void> {
    if (this.state.head.sequence === 0) await this.snapshots.restoreState(this.state);
    this.state.reserve(until);
    while (this.state.head.sequence < until) {
      const after = this.state.head.sequence;
      const last = Math.min(until, after + PAGE_LINES);
      const lines = await this.store.lines(this.board, after, last);
      if (lines.length !== last - after)
        throw new Error(`The ledger of "${this.board}" has a gap after entry ${after}`);
      this.apply(lines.map(parseLine), lines);
      if (last < until) await this.host.nextTurn();
    }
  }
}
