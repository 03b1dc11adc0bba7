import { Buffer } from 'node:buffer';
import { type Compilable, type SelectQueryBuilder, sql } from 'kysely';
import type { BoardSettings } from '../src/board/ledger/board.ts';
import type {
  Erasure,
  LedgerStore,
  PrivateEpisode,
  PrivateRows,
  PrivateWorker,
  SnapshotKind,
  Source,
  StoredBoard,
} from '../src/board/ledger/store.ts';
import type { Database, Key, Queries } from './database.ts';
import { SqlDisputeStore, settleDispute } from './dispute-store.ts';
import { SqlEvidenceStore } from './evidence-store.ts';
import { SqlFeedStore } from './feed-store.ts';
import type { Tables } from './tables/index.ts';

/** A Durable Object refuses a value over 2 MB. */
const CHUNK_BYTES = 2 ** 20;

export class SqlLedgerStore implements LedgerStore {
  readonly feeds: SqlFeedStore;
  readonly disputes: SqlDisputeStore;
  readonly #database: Database;
  readonly #db: Queries;

  constructor(database: Database) {
    this.#database = database;
    this.#db = database.read;
    this.feeds = new SqlFeedStore(database);
    this.disputes = new SqlDisputeStore(database);
  }

  boards(): Promise<StoredBoard[]> {
    return this.#boards().orderBy('id').execute();
  }

  board(id: string): Promise<StoredBoard | undefined> {
    return this.#boards().where('id', '=', id).executeTakeFirst();
  }

  createBoard(settings: BoardSettings, line: string): Promise<boolean> {
    return this.#database.write(`board ${settings.id}`, async (db) => {
      if ((await headOf(db, settings.id)) > 0) return false;
      await db.insertInto('boards').values(settings).execute();
      await db.insertInto('entries').values({ board: settings.id, sequence: 1, line }).execute();
      return true;
    });
  }

  async updateBoard(id: string, changes: Partial<BoardSettings>): Promise<void> {
    await this.#database.write(`board ${id}`, (db) =>
      db.updateTable('boards').set(changes).where('id', '=', id).execute(),
    );
  }

  append(board: string, expectedHead: number, lines: string[], rows: PrivateRows): Promise<boolean> {
    const append = (): Promise<boolean> => this.#append(board, expectedHead, lines, rows);
    return rows.erasure ? this.#erasingEvidence(board, rows.erasure.episodes, append) : append();
  }

  /** Before, so that a crash leaves none behind an erased worker. After, for a file that arrived meanwhile. */
  async #erasingEvidence(board: string, episodes: number[], append: () => Promise<boolean>): Promise<boolean> {
    const evidence = new SqlEvidenceStore(this.#database);
    await evidence.erase(board, episodes);
    const isAppended = await append();
    await evidence.erase(board, episodes);
    return isAppended;
  }

  #append(board: string, expectedHead: number, lines: string[], rows: PrivateRows): Promise<boolean> {
    const workers = (rows.workers ?? []).map((worker) => ({ board, ...worker }));
    const episodes = (rows.episodes ?? []).map(({ completedAt, ...row }) => ({
      board,
      completed_at: completedAt,
      ...row,
    }));
    const entries = lines.map((line, index) => ({ board, sequence: expectedHead + index + 1, line }));
    const { insertAll } = this.#database;
    return this.#database.write(`board ${board}`, async (db) => {
      if ((await headOf(db, board)) !== expectedHead) return false;
      await insertAll(db, 'private_workers', workers);
      await insertAll(db, 'private_episodes', episodes);
      await insertAll(db, 'entries', entries);
      if (rows.erasure) await erase(db, this.#database, board, rows.erasure);
      if (rows.settledDispute) await settleDispute(db, rows.settledDispute);
      return true;
    });
  }

  scrub(): Promise<void> {
    return this.#database.scrub();
  }

  async lines(board: string, after: number, until: number): Promise<string[]> {
    const ledger = this.#db.selectFrom('entries').select('line').where('board', '=', board).orderBy('sequence');
    const rows = await ledger.where('sequence', '>', after).where('sequence', '<=', until).execute();
    return rows.map(({ line }) => line);
  }

  async linesAt(board: string, sequences: number[]): Promise<string[]> {
    const query = this.#db.selectFrom('entries').select(['sequence', 'line']).where('board', '=', board);
    const rows = await this.#lookUp(query, 'sequence', sequences);
    return rows.sort((a, b) => a.sequence - b.sequence).map(({ line }) => line);
  }

  episodesById(board: string, source: Source, ids: string[]): Promise<PrivateEpisode[]> {
    return this.#lookUp(this.#episodes(board).where('source', '=', source), 'id', ids);
  }

  episodesByNumber(board: string, numbers: number[]): Promise<PrivateEpisode[]> {
    return this.#lookUp(this.#episodes(board), 'number', numbers);
  }

  workersById(board: string, source: Source, ids: string[]): Promise<PrivateWorker[]> {
    return this.#lookUp(this.#workers(board).where('source', '=', source), 'id', ids);
  }

  workersByPseudonym(board: string, pseudonyms: string[]): Promise<PrivateWorker[]> {
    return this.#lookUp(this.#workers(board), 'pseudonym', pseudonyms);
  }

  async tombstones(board: string, tombstones: string[]): Promise<string[]> {
    const query = this.#db.selectFrom('tombstones').select('tombstone').where('board', '=', board);
    return (await this.#lookUp(query, 'tombstone', tombstones)).map(({ tombstone }) => tombstone);
  }

  async snapshot(board: string, kind: SnapshotKind): Promise<Map<string, Uint8Array[]>> {
    const query = this.#db.selectFrom('board_snapshots').where('board', '=', board).where('kind', '=', kind);
    const parts = new Map<string, Uint8Array[]>();
    // A Durable Object gives an ArrayBuffer. Wrapping a Buffer in the same way would copy it.
    for (const { part, bytes } of await query.select(['part', 'bytes']).orderBy('position').execute())
      parts.set(part, [...(parts.get(part) ?? []), ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes)]);
    return parts;
  }

  saveSnapshot(board: string, kind: SnapshotKind, parts: Record<string, Uint8Array>): Promise<void> {
    return this.#database.write(`snapshot ${board}`, async (db) => {
      await db.deleteFrom('board_snapshots').where('board', '=', board).where('kind', '=', kind).execute();
      let position = 0;
      for (const [part, whole] of Object.entries(parts)) {
        for (let at = 0; at < whole.length; at += CHUNK_BYTES) {
          const bytes = Buffer.from(whole.subarray(at, at + CHUNK_BYTES));
          await db.insertInto('board_snapshots').values({ board, kind, position: position++, part, bytes }).execute();
        }
      }
    });
  }

  #lookUp<Row>(query: Compilable<Row>, key: keyof Row & string, values: Key[]): Promise<Row[]> {
    return this.#database.lookUp(this.#db, query, key, [...new Set(values)]);
  }

  #boards(): SelectQueryBuilder<Tables, 'boards', StoredBoard> {
    const head = sql<number>`(select max(sequence) from entries where entries.board = boards.id)`;
    return this.#db.selectFrom('boards').selectAll().select(head.as('head'));
  }

  #episodes(board: string): SelectQueryBuilder<Tables, 'private_episodes', PrivateEpisode> {
    return this.#db
      .selectFrom('private_episodes')
      .select(['number', 'source', 'id', 'digest', 'completed_at as completedAt', 'metadata'])
      .where('board', '=', board);
  }

  #workers(board: string): SelectQueryBuilder<Tables, 'private_workers', PrivateWorker> {
    return this.#db.selectFrom('private_workers').select(['pseudonym', 'source', 'id']).where('board', '=', board);
  }
}

async function headOf(db: Queries, board: string): Promise<number> {
  const query = db.selectFrom('entries').select(db.fn.max('sequence').as('head')).where('board', '=', board);
  return (await query.executeTakeFirst())?.head ?? 0;
}

async function erase(
  db: Queries,
  { listOf, insertAll }: Database,
  board: string,
  { pseudonym, episodes, tombstones }: Erasure,
): Promise<void> {
  await db.deleteFrom('private_workers').where('board', '=', board).where('pseudonym', '=', pseudonym).execute();
  await db.deleteFrom('private_episodes').where('board', '=', board).where('number', 'in', listOf(episodes)).execute();
  const disputes = db.updateTable('disputes').where('board', '=', board).where('episode', 'in', listOf(episodes));
  await disputes.set({ reason: null }).execute();
  await insertAll(
    db,
    'tombstones',
    tombstones.map((tombstone) => ({ board, tombstone })),
  );
}
