import type { TaskTags } from '../src/board/task-catalogue.ts';
import type { StoredTask, StoredVersion, TaskStore } from '../src/task-bank/store.ts';
import type { TaskSummary } from '../src/task-bank/task.ts';
import type { Database, Queries } from './database.ts';

export class SqlTaskStore implements TaskStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async list(): Promise<TaskSummary[]> {
    const rows = await this.#database.read.selectFrom('tasks').selectAll().orderBy('id').execute();
    return rows.map(({ id, summary, version, retired }) => ({
      id,
      published: false,
      ...JSON.parse(summary),
      version,
      retired: retired === 1,
    }));
  }

  async tagsOf(ids: string[]): Promise<Map<string, TaskTags>> {
    const { read, listOf } = this.#database;
    const rows = await read
      .selectFrom('tasks')
      .select(['id', 'occupation', 'sector'])
      .where('id', 'in', listOf(ids))
      .execute();
    return new Map(rows.map((row) => [row.id, row]));
  }

  find(id: string, version?: number): Promise<StoredTask | undefined> {
    return find(this.#database.read, id, version);
  }

  versions(id: string): ReturnType<TaskStore['versions']> {
    return this.#database.read
      .selectFrom('task_versions')
      .select(['version', 'created_at as createdAt'])
      .where('task', '=', id)
      .orderBy('version')
      .execute();
  }

  change<Next extends StoredVersion>(
    id: string,
    version: number | undefined,
    decide: (found: StoredTask | undefined) => Next,
  ): Promise<Next> {
    return this.#database.write(`task ${id}`, async (db) => {
      const found = await find(db, id, version);
      const next = decide(found);
      if (next.version !== found?.version) await addVersion(db, id, next, found?.published);
      if (next.version !== found?.version || next.rubric !== found.rubric) {
        const versions = db.updateTable('task_versions').set({ rubric: next.rubric && JSON.stringify(next.rubric) });
        await versions.where('task', '=', id).where('version', '=', next.version).execute();
      }
      return next;
    });
  }

  async setRetired(id: string, retired: boolean): Promise<void> {
    await this.#database.write(`task ${id}`, (db) =>
      db
        .updateTable('tasks')
        .set({ retired: Number(retired) })
        .where('id', '=', id)
        .execute(),
    );
  }

  setPublished(id: string, published: boolean): Promise<void> {
    return this.#database.write(`task ${id}`, async (db) => {
      const row = await db.selectFrom('tasks').select('summary').where('id', '=', id).executeTakeFirst();
      if (!row) return;
      const summary = JSON.stringify({ ...JSON.parse(row.summary), published });
      await db.updateTable('tasks').set({ summary }).where('id', '=', id).execute();
    });
  }
}

async function find(db: Queries, id: string, version: number | undefined): Promise<StoredTask | undefined> {
  const row = await db
    .selectFrom('tasks')
    .innerJoin('task_versions', 'task', 'id')
    .select([
      'task_versions.version',
      'created_at as createdAt',
      'content',
      'rubric',
      'retired',
      'summary',
      'tasks.version as newest',
    ])
    .where('id', '=', id)
    .where((eb) => eb('task_versions.version', '=', version ?? eb.ref('tasks.version')))
    .executeTakeFirst();
  if (!row) return undefined;
  const { content, rubric, retired, summary, ...plain } = row;
  return {
    ...plain,
    content: JSON.parse(content),
    rubric: JSON.parse(rubric ?? 'null'),
    retired: retired === 1,
    published: JSON.parse(summary).published ?? false,
  };
}

async function addVersion(
  db: Queries,
  id: string,
  { version, createdAt, content }: StoredVersion,
  published = false,
): Promise<void> {
  const { title, occupations, sector, missingFiles, live, synthetic } = content;
  const summary = JSON.stringify({ title, occupations, sector, missingFiles, live, synthetic, published });
  const newest = { version, summary, occupation: occupations[0] ?? null, sector };
  await db
    .insertInto('tasks')
    .values({ id, retired: 0, ...newest })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(newest))
    .execute();
  await db
    .insertInto('task_versions')
    .values({ task: id, version, created_at: createdAt, content: JSON.stringify(content) })
    .execute();
}
