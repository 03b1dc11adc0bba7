import { sha256 } from '../../core/hash.ts';
import type { BoardState, SavedState } from './board-state.ts';
import { allocateColumns, type LedgerData } from './columns.ts';
import type { LedgerStore, SnapshotStore } from './store.ts';

/** Raise it whenever `SavedState` or the meaning of a column changes. Snapshots of any other format are ignored. */
const FORMAT = 2;
/** The most entries that a restart has to replay, give or take one commit. */
const SNAPSHOT_EVERY = 5_000;

const SUMMARY = 'summary';

interface Summary extends SavedState {
  format: number;
  curvesLength: number;
}

/** Saves a board's state now and then, so that a restart replays few entries. A snapshot is only a cache. */
export class Snapshots {
  readonly #board: string;
  readonly #store: LedgerStore;
  readonly #snapshots: SnapshotStore;
  #savedAt = 0;

  constructor(board: string, store: LedgerStore, snapshots: SnapshotStore) {
    this.#board = board;
    this.#store = store;
    this.#snapshots = snapshots;
  }

  saveIfDue(state: BoardState): void {
    const { sequence } = state.head;
    if (sequence - this.#savedAt < SNAPSHOT_EVERY) return;
    this.#savedAt = sequence;
    const summary = new TextEncoder().encode(
      JSON.stringify({ format: FORMAT, curvesLength: state.data.curves.length, ...state.save() } satisfies Summary),
    );
    this.#snapshots.put(this.#board, { [SUMMARY]: summary, ...bytesOf(state.data, sequence) });
  }

  /** Fills an empty state from the snapshot, if that is complete and matches the stored chain. */
  async restore(state: BoardState): Promise<void> {
    const saved = this.#summary();
    if (saved?.format !== FORMAT) return;
    const { sequence, hash } = saved.head;
    const [line] = await this.#store.linesAt(this.#board, [sequence]);
    if (line === undefined || sha256(line) !== hash) return;

    const columns = allocateColumns(sequence + 2 * SNAPSHOT_EVERY);
    const curves = new Int32Array(saved.curvesLength);
    for (const [name, bytes] of Object.entries(bytesOf({ columns, curves }, sequence))) {
      const part = this.#snapshots.get(this.#board, name);
      if (part.length !== bytes.length) return;
      bytes.set(part);
    }
    state.load(saved, columns, curves);
    this.#savedAt = sequence;
  }

  #summary(): Summary | undefined {
    try {
      return JSON.parse(new TextDecoder().decode(this.#snapshots.get(this.#board, SUMMARY)));
    } catch {
      return undefined;
    }
  }
}

/** Views of the curves, and of each column up to `sequence`. They are not copies. */
function bytesOf(
  { columns, curves }: Pick<LedgerData, 'columns' | 'curves'>,
  sequence: number,
): Record<string, Uint8Array> {
  const parts: Record<string, Uint8Array> = { curves: new Uint8Array(curves.buffer) };
  for (const [name, { buffer, BYTES_PER_ELEMENT }] of Object.entries(columns))
    parts[name] = new Uint8Array(buffer, 0, (sequence + 1) * BYTES_PER_ELEMENT);
  return parts;
}
