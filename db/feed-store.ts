import type { FeedStore, RankMove, SeenRanks } from '../src/board/ledger/feed-store.ts';
import type { Database, Queries } from './database.ts';

export class SqlFeedStore implements FeedStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  seen(board: string): Promise<SeenRanks | undefined> {
    return seenIn(this.#database.read, board);
  }

  record(board: string, expected: number | undefined, seen: SeenRanks, moves: RankMove[]): Promise<boolean> {
    const rows = moves.map(({ from, to, vendorPosted, vendorRun, ...move }) => ({
      board,
      ...move,
      from_rank: from,
      to_rank: to,
      vendor_posted: vendorPosted,
      vendor_run: vendorRun,
    }));
    const state = { sequence: seen.sequence, ranks: JSON.stringify(seen.ranks) };
    return this.#database.write(`feed ${board}`, async (db) => {
      if ((await seenIn(db, board))?.sequence !== expected) return false;
      await this.#database.insertAll(db, 'rank_moves', rows);
      await db
        .insertInto('seen_ranks')
        .values({ board, ...state })
        .onConflict((conflict) => conflict.column('board').doUpdateSet(state))
        .execute();
      return true;
    });
  }

  moves(board: string, { until, commits, agent }: Parameters<FeedStore['moves']>[1]): Promise<RankMove[]> {
    const all = this.#database.read
      .selectFrom('rank_moves')
      .where('board', '=', board)
      .where('sequence', '<=', until)
      .orderBy('sequence', 'desc');
    const wanted = agent === undefined ? all : all.where('agent', '=', agent);
    return wanted
      .select(['sequence', 'agent', 'from_rank as from', 'to_rank as to', 'episodes', 'vendor_posted as vendorPosted'])
      .select('vendor_run as vendorRun')
      .where('sequence', 'in', wanted.select('sequence').distinct().limit(commits))
      .execute();
  }
}

async function seenIn(db: Queries, board: string): Promise<SeenRanks | undefined> {
  const row = await db.selectFrom('seen_ranks').selectAll().where('board', '=', board).executeTakeFirst();
  return row && { sequence: row.sequence, ranks: JSON.parse(row.ranks) };
}
