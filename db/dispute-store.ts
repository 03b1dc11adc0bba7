import { type RawBuilder, type SelectQueryBuilder, sql } from 'kysely';
import type {
  DisputeFilter,
  DisputeStatus,
  DisputeStore,
  SettledDispute,
  StoredDispute,
} from '../src/board/ledger/dispute-store.ts';
import { Refusal } from '../src/core/errors.ts';
import type { Database, Queries } from './database.ts';
import type { Tables } from './tables/index.ts';

type Page = Parameters<DisputeStore['list']>[2];

/** It writes under the board's own topic, so that a settlement can share a transaction with a ledger entry. */
export class SqlDisputeStore implements DisputeStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  list(board: string, filter: DisputeFilter, page: Page): Promise<StoredDispute[]> {
    return list(this.#database.read, board, filter, page);
  }

  count(board: string, filter: DisputeFilter): Promise<Record<DisputeStatus, number>> {
    return count(this.#database.read, board, filter);
  }

  open(...[board, dispute, sequence, check]: Parameters<DisputeStore['open']>): Promise<StoredDispute> {
    const { openedAt, settlement: _settlement, ...fields } = dispute;
    return this.#database.write(`board ${board}`, async (db) => {
      const [latest] = await list(db, board, { episode: dispute.episode }, { offset: 0, limit: 1 });
      const earlier = check(latest, (await count(db, board, { vendor: dispute.vendor })).open);
      if (earlier) return earlier;
      await db
        .insertInto('disputes')
        .values({ board, ...fields, opened_at: openedAt, opened_before: sequence })
        .execute();
      return dispute;
    });
  }

  settle(board: string, settled: SettledDispute): Promise<void> {
    return this.#database.write(`board ${board}`, (db) => settleDispute(db, settled));
  }
}

/** Its refusal undoes the rest of the transaction. */
export async function settleDispute(db: Queries, { id, status, settlement, sequence }: SettledDispute): Promise<void> {
  const changed = await db
    .updateTable('disputes')
    .set({ status, settlement: JSON.stringify(settlement), settled_by: sequence })
    .where('id', '=', id)
    .where('status', '=', 'open')
    .returning('id')
    .execute();
  if (changed.length === 0) throw new Refusal('conflict', 'Someone else has just settled this dispute.');
}

const statusAsOf = (sequence: number | undefined): RawBuilder<DisputeStatus> =>
  sequence === undefined ? sql.ref('status') : sql`case when settled_by <= ${sequence} then status else 'open' end`;

function matching(db: Queries, board: string, filter: DisputeFilter): SelectQueryBuilder<Tables, 'disputes', object> {
  const { asOf, status, id, episode, agent, vendor } = filter;
  let query = db.selectFrom('disputes').where((eb) => eb.and({ board, id, episode, agent, vendor }));
  if (asOf !== undefined) query = query.where('opened_before', '<=', asOf);
  return status ? query.where(statusAsOf(asOf), '=', status) : query;
}

async function list(db: Queries, board: string, filter: DisputeFilter, page: Page): Promise<StoredDispute[]> {
  const rows = await matching(db, board, filter)
    .select(['id', 'episode', 'agent', 'vendor', 'reason', 'opened_at as openedAt', 'settlement'])
    .select(statusAsOf(filter.asOf).as('status'))
    .orderBy('opened_before', 'desc')
    .orderBy('opened_at', 'desc')
    .orderBy('episode', 'desc')
    .limit(page.limit)
    .offset(page.offset)
    .execute();
  return rows.map((row) => ({ ...row, settlement: row.status === 'open' ? null : JSON.parse(String(row.settlement)) }));
}

async function count(db: Queries, board: string, filter: DisputeFilter): Promise<Record<DisputeStatus, number>> {
  const rows = await matching(db, board, filter)
    .select([statusAsOf(filter.asOf).as('shown'), db.fn.countAll<number>().as('total')])
    .groupBy('shown')
    .execute();
  const counts = { open: 0, regraded: 0, voided: 0, upheld: 0 };
  for (const { shown, total } of rows) counts[shown] = Number(total);
  return counts;
}
