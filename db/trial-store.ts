import type { StoredTrial, TrialStore } from '../src/trials/store.ts';
import type { Database, Queries } from './database.ts';

export class SqlTrialStore implements TrialStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add(board: string, choose: (earlier: StoredTrial[]) => StoredTrial): Promise<StoredTrial> {
    return this.#database.write(`trials ${board}`, async (db) => {
      const earlier = await trialsIn(db, board);
      const trial = choose(earlier);
      if (earlier.includes(trial)) return trial;
      const row = { id: trial.id, board, began_at: trial.beganAt, due_at: trial.dueAt, data: JSON.stringify(trial) };
      await db.insertInto('trials').values(row).execute();
      return trial;
    });
  }

  get(id: string): Promise<StoredTrial | undefined> {
    return trialIn(this.#database.read, id);
  }

  list(board: string): Promise<StoredTrial[]> {
    return trialsIn(this.#database.read, board);
  }

  async change(id: string, change: (trial: StoredTrial) => Partial<StoredTrial>): Promise<void> {
    await this.#database.write(`trial ${id}`, async (db) => {
      const current = await trialIn(db, id);
      if (!current) return;
      const trial = { ...current, ...change(current) };
      const row = { due_at: trial.dueAt, data: JSON.stringify(trial) };
      await db.updateTable('trials').set(row).where('id', '=', id).execute();
    });
  }

  async due(now: number, boards: string[]): Promise<string[]> {
    const due = this.#database.read.selectFrom('trials').select('id').where('due_at', '<=', now);
    const rows = await due.where('board', 'in', this.#database.listOf(boards)).orderBy('due_at').execute();
    return rows.map(({ id }) => id);
  }
}

async function trialIn(db: Queries, id: string): Promise<StoredTrial | undefined> {
  const row = await db.selectFrom('trials').select('data').where('id', '=', id).executeTakeFirst();
  return row && JSON.parse(row.data);
}

async function trialsIn(db: Queries, board: string): Promise<StoredTrial[]> {
  const all = db.selectFrom('trials').select('data').where('board', '=', board);
  return (await all.orderBy('began_at', 'desc').orderBy('id').execute()).map(({ data }) => JSON.parse(data));
}
