import { contentIds } from '../board/episodes/digest.ts';
import type { PostedEpisode } from '../board/episodes/episode.ts';
import type { Field } from '../board/episodes/files/columns.ts';
import type { EpisodeFile } from '../board/episodes/files/read-episodes.ts';
import type { RowProblem } from '../board/episodes/files/row-reader.ts';
import { LIMITS } from '../board/limits.ts';
import { ApiError, type BoardClient } from '../client/index.ts';
import { sha256 } from '../core/hash.ts';
import { importedWithoutIds, type LookAlike, lookAlikesIn } from './look-alikes.ts';

/** Small, so that a server that shares the database never waits long for the write lock. */
const BATCH_EPISODES = 1_000;

type Source = Pick<EpisodeFile, 'episodes' | 'rows' | 'mapping'>;

interface Item {
  row: number;
  episode: PostedEpisode;
  hasOwnId: boolean;
}

/** Where a row's episode is on the board. */
export interface Recorded {
  number: number;
  isNew: boolean;
}

export interface Outcome {
  counted: number;
  pending: number;
  duplicate: number;
  /** Rows that the board refused. */
  problems: RowProblem[];
  sequence: number;
}

export const badRows = (problems: RowProblem[]): number => new Set(problems.map(({ row }) => row)).size;

/** Sends a file's episodes to a board, in batches. */
export class Upload {
  /** By row, once it has been sent. An episode whose worker has been erased has no entry. */
  readonly recorded = new Map<number, Recorded>();
  readonly #board: BoardClient;
  readonly #file: Source;
  #items: Item[];
  /** The rows whose ids the board has said that it knows. */
  readonly #duplicates = new Set<number>();

  constructor(board: BoardClient, file: Source) {
    const contentId = contentIds();
    this.#board = board;
    this.#file = file;
    this.#items = file.episodes.map((episode, index) => ({
      row: file.rows[index],
      episode: { ...episode, id: episode.id ?? contentId(episode) },
      hasOwnId: Boolean(episode.id),
    }));
  }

  /** The rows with no id that may or may not be on the board already. */
  async findLookAlikes(): Promise<LookAlike[]> {
    const withoutIds = this.#items.filter(({ hasOwnId }) => !hasOwnId);
    const recorded = withoutIds.length > 0 ? await importedWithoutIds(this.#board) : [];
    if (recorded.length === 0) return [];
    await this.send(true, () => {});
    const rows = withoutIds.map((item) => ({ ...item, isDuplicate: this.#duplicates.has(item.row) }));
    return lookAlikesIn(rows, recorded);
  }

  leaveOut(rows: Set<number>): void {
    this.#items = this.#items.filter(({ row }) => !rows.has(row));
  }

  /** Ties the rows with no id to this file's content, so that they match no other file's, and a retry still counts once. */
  treatAsNew(): void {
    const fileHash = sha256(this.#items.map(({ episode }) => episode.id).join()).slice(0, 12);
    for (const { episode, hasOwnId } of this.#items) if (!hasOwnId) episode.id += `-${fileHash}`;
  }

  /** The number of rows that `send` sends. */
  get size(): number {
    return this.#items.length;
  }

  /** Finds what `send` would do and every row that the board would refuse, and records nothing. */
  async check(onProgress: (done: number) => void): Promise<Outcome> {
    const outcome = await this.send(true, onProgress);
    return outcome.problems.length > 0 ? outcome : { ...outcome, problems: await this.#checkRoomForAgents() };
  }

  /** Sends every batch, less the rows that the board refuses. */
  async send(dryRun: boolean, onProgress: (done: number) => void): Promise<Outcome> {
    const outcome: Outcome = { counted: 0, pending: 0, duplicate: 0, problems: [], sequence: 0 };
    let done = 0;
    for (const batch of batchesOf(this.#items)) {
      await this.#post(batch, dryRun, outcome);
      done += batch.length;
      onProgress(done);
    }
    return outcome;
  }

  /** Each batch may fit the board's limit on agents when the file as a whole does not. */
  async #checkRoomForAgents(): Promise<RowProblem[]> {
    const oneForEachAgent = new Map(this.#items.map((item) => [item.episode.agent, item]));
    const outcome: Outcome = { counted: 0, pending: 0, duplicate: 0, problems: [], sequence: 0 };
    await this.#post([...oneForEachAgent.values()].slice(0, LIMITS.agentsPerBoard + 1), true, outcome);
    return outcome.problems;
  }

  async #post(batch: Item[], dryRun: boolean, outcome: Outcome): Promise<void> {
    try {
      const { sequence, episodes } = await this.#board.post(
        batch.map(({ episode }) => episode),
        { dryRun },
      );
      for (const [index, { status, number }] of episodes.entries()) {
        outcome[status]++;
        if (!dryRun && number !== null) this.recorded.set(batch[index].row, { number, isNew: status !== 'duplicate' });
        if (status === 'duplicate') this.#duplicates.add(batch[index].row);
      }
      outcome.sequence = sequence;
    } catch (error) {
      const faults = error instanceof ApiError ? error.problem.errors.filter(({ index }) => index !== undefined) : [];
      if (faults.length === 0) throw error;
      for (const { index, field, message } of faults) {
        outcome.problems.push({
          row: batch[index as number].row,
          column: this.#file.mapping[field as Field],
          cause: message,
        });
      }
      const refused = new Set(faults.map(({ index }) => index));
      await this.#post(
        batch.filter((_, index) => !refused.has(index)),
        dryRun,
        outcome,
      );
    }
  }
}

function* batchesOf(items: Item[]): Generator<Item[]> {
  const encoder = new TextEncoder();
  let [batch, bytes]: [Item[], number] = [[], 0];
  for (const item of items) {
    batch.push(item);
    bytes += encoder.encode(JSON.stringify(item.episode)).length;
    if (batch.length < BATCH_EPISODES && bytes < LIMITS.bodyBytes / 2) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
