import { sql } from 'kysely';
import { type Breakdown, type EvidenceRecord, type EvidenceStore, ownerOf } from '../src/evidence/store.ts';
import type { Database, Queries } from './database.ts';
import { releaseFiles } from './file-store.ts';

interface Row {
  record: string;
  breakdown: string | null;
}

const recordOf = ({ record, breakdown }: Row): EvidenceRecord => ({
  ...JSON.parse(record),
  breakdown: breakdown === null ? undefined : JSON.parse(breakdown),
});

async function find(db: Queries, board: string, number: number): Promise<EvidenceRecord | undefined> {
  const rows = db.selectFrom('evidence').select(['record', 'breakdown']);
  const row = await rows.where('board', '=', board).where('number', '=', number).executeTakeFirst();
  return row && recordOf(row);
}

export class SqlEvidenceStore implements EvidenceStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  get(board: string, number: number): Promise<EvidenceRecord | undefined> {
    return find(this.#database.read, board, number);
  }

  async page(board: string, limit: number, before = 2 ** 31): Promise<[number, EvidenceRecord][]> {
    const rows = await this.#database.read
      .selectFrom('evidence')
      .select(['number', 'record', 'breakdown'])
      .where('board', '=', board)
      .where('number', '<', before)
      .orderBy('number', 'desc')
      .limit(limit)
      .execute();
    return rows.map((row) => [row.number, recordOf(row)]);
  }

  async breakdowns(board: string, numbers: number[]): Promise<Map<number, Breakdown>> {
    const { read } = this.#database;
    const query = read.selectFrom('evidence').select(['number', 'breakdown']).where('board', '=', board);
    const rows = await this.#database.lookUp(read, query, 'number', numbers);
    return new Map(rows.flatMap(({ number, breakdown }) => (breakdown ? [[number, JSON.parse(breakdown)]] : [])));
  }

  async vendorBytes(board: string, vendor: string): Promise<number> {
    const rows = this.#database.read.selectFrom('evidence').where('board', '=', board).where('vendor', '=', vendor);
    return Number((await rows.select(sql<number>`sum(vendor_bytes)`.as('bytes')).executeTakeFirst())?.bytes ?? 0);
  }

  change(
    board: string,
    number: number,
    change: (record: EvidenceRecord) => EvidenceRecord,
  ): Promise<EvidenceRecord | undefined> {
    // The ledger's own topic, so that an erasure cannot come between the check and the write.
    return this.#database.write(`board ${board}`, async (db) => {
      const posted = db.selectFrom('private_episodes').select('number').where('board', '=', board);
      if (!(await posted.where('number', '=', number).executeTakeFirst())) return undefined;
      const changed = change((await find(db, board, number)) ?? { files: [] });
      const { breakdown, ...record } = changed;
      await db.deleteFrom('evidence').where('board', '=', board).where('number', '=', number).execute();
      if (record.files.length === 0 && !record.origin) return changed;

      const vendors = record.files.filter(({ attachedBy }) => attachedBy);
      const row = {
        board,
        number,
        session: record.session ?? null,
        vendor: vendors[0]?.attachedBy ?? null,
        vendor_bytes: vendors.reduce((sum, { size }) => sum + size, 0),
        breakdown: breakdown ? JSON.stringify(breakdown) : null,
        record: JSON.stringify(record),
      };
      await db.insertInto('evidence').values(row).execute();
      return changed;
    });
  }

  async erase(board: string, numbers: number[]): Promise<void> {
    const { listOf } = this.#database;
    // The files go first, so that a repeat after a crash still finds the row that leads to them.
    await releaseFiles(
      this.#database,
      numbers.map((number) => ownerOf(board, number)),
    );
    await this.#database.write(`board ${board}`, (db) =>
      db.deleteFrom('evidence').where('board', '=', board).where('number', 'in', listOf(numbers)).execute(),
    );
  }

  async eraseSession(session: string): Promise<void> {
    const rows = this.#database.read.selectFrom('evidence').select(['board', 'number']);
    for (const { board, number } of await rows.where('session', '=', session).execute())
      await this.erase(board, [number]);
  }
}
