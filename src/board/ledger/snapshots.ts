import { Buffer } from 'node:buffer';
import { sha256 } from '../../core/hash.ts';
import type { Host } from '../../core/host.ts';
import type { BoardState, SavedState } from './board-state.ts';
import { allocateColumns, type LedgerData } from './columns.ts';
import type { Head } from './entry.ts';
import type { LedgerStore, SnapshotKind } from './store.ts';

/** Raise it whenever `SavedState` or the meaning of a column changes. Snapshots of any other format are ignored. */
const FORMAT = 4;
/** A restart may have to replay this many entries, or this share of a long ledger. */
const [MOST_REPLAYED, MOST_SHARE_REPLAYED] = [5_000, 0.2];

/** Says which ledger a snapshot is of. */
interface Summary {
  head: Pick<Head, 'sequence' | 'hash'>;
}

interface StateSummary extends SavedState {
  curvesLength: number;
}

/** What a restart would otherwise compute again. A snapshot is only a cache, so one that fails to save is no error. */
export class Snapshots {
  readonly #board: string;
  readonly #store: LedgerStore;
  readonly #shareReplayed: number;
  #stateSavedAt = 0;
  #saving: Promise<unknown> = Promise.resolve();

  constructor(board: string, store: LedgerStore, { restartsOften }: Pick<Host, 'restartsOften'>) {
    this.#board = board;
    this.#store = store;
    this.#shareReplayed = restartsOften ? 0 : MOST_SHARE_REPLAYED;
  }

  /** In the background. */
  save<T extends Summary>(kind: SnapshotKind, summary: T, parts: Record<string, Uint8Array>): void {
    const all = { summary: Buffer.from(JSON.stringify({ format: FORMAT, ...summary })), ...parts };
    this.#saving = this.#saving.then(() => this.#store.saveSnapshot(this.#board, kind, all)).catch(() => {});
  }

  /** Undefined unless the snapshot is of the stored chain. */
  async load<T extends Summary>(
    kind: SnapshotKind,
  ): Promise<{ summary: T; parts: Map<string, Uint8Array[]> } | undefined> {
    const parts = await this.#store.snapshot(this.#board, kind);
    const summary = parseSummary<T>(parts.get('summary') ?? []);
    if (!summary) return undefined;
    const [line] = await this.#store.linesAt(this.#board, [summary.head.sequence]);
    return line !== undefined && sha256(line) === summary.head.hash ? { summary, parts } : undefined;
  }

  /** Resolves when the saves under way are over. */
  async saved(): Promise<void> {
    await this.#saving;
  }

  saveStateIfDue(state: BoardState): void {
    const { sequence } = state.head;
    if (sequence - this.#stateSavedAt < Math.max(MOST_REPLAYED, this.#shareReplayed * sequence)) return;
    this.#stateSavedAt = sequence;
    const parts = bytesOf(state.data, sequence);
    // Later entries write into these while the save is under way.
    for (const name of ['countedAt', 'droppedAt', 'regradedAt', 'curves']) parts[name] = parts[name].slice();
    this.save<StateSummary>('state', { curvesLength: state.data.curves.length, ...state.save() }, parts);
  }

  /** Fills an empty state from its snapshot, if that is complete. */
  async restoreState(state: BoardState): Promise<void> {
    const saved = await this.load<StateSummary>('state');
    if (!saved) return;
    const { summary, parts } = saved;
    const { sequence } = summary.head;
    const columns = allocateColumns(Math.ceil(sequence * (1 + this.#shareReplayed) * 1.1) + 2 * MOST_REPLAYED);
    const curves = new Int32Array(summary.curvesLength);
    for (const [name, bytes] of Object.entries(bytesOf({ columns, curves }, sequence))) {
      const chunks = parts.get(name) ?? [];
      if (chunks.reduce((total, { length }) => total + length, 0) !== bytes.length) return;
      let at = 0;
      for (const chunk of chunks) {
        bytes.set(chunk, at);
        at += chunk.length;
      }
    }
    state.load(summary, columns, curves);
    this.#stateSavedAt = sequence;
  }
}

function parseSummary<T>(chunks: Uint8Array[]): T | undefined {
  try {
    const summary = JSON.parse(Buffer.concat(chunks).toString());
    return summary.format === FORMAT ? summary : undefined;
  } catch {
    return undefined;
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
