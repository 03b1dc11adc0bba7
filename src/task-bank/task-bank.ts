import { z } from 'zod';
import { Refusal } from '../core/errors.ts';
import type { Host } from '../core/host.ts';
import { checkRevision, revisionOf } from '../core/revision.ts';
import { isoTime } from '../core/time.ts';
import type { Bytes, FileStore, StoredFile } from '../files/store.ts';
import {
  type DraftRubric,
  ownRubric,
  type Rubric,
  STANDARD_RUBRIC,
  type TaskRubric,
  taskRubricSchema,
} from './rubric.ts';
import type { StoredTask, StoredVersion, TaskStore } from './store.ts';
import { FILE_LISTS, type Task, type TaskContent, type TaskSummary, taskSchema } from './task.ts';

/** No version is ever deleted, so one owner serves for all their files. */
const OWNER = 'task bank';

export const taskRecordSchema = z
  .object({
    task: taskSchema,
    rubric: taskRubricSchema.nullable().describe('What this version is graded by. Null until there is one.'),
    revision: z.string().describe('Changes with the rubric.'),
    versions: z.array(z.object({ version: z.int(), createdAt: z.string() })),
  })
  .meta({ id: 'TaskRecord' });

export const savedTaskSchema = z.object({
  id: z.string(),
  version: z.int(),
  status: z.enum(['new', 'changed', 'unchanged']),
});

export type TaskRecord = z.output<typeof taskRecordSchema>;
export type SavedTask = z.output<typeof savedTaskSchema>;
export type TaskVersion = Pick<Task, 'id' | 'version'>;

export class TaskBank {
  readonly #store: TaskStore;
  readonly #files: FileStore;
  readonly #host: Host;

  constructor(store: TaskStore, files: FileStore, host: Host) {
    this.#store = store;
    this.#files = files;
    this.#host = host;
  }

  /** The newest version of every task, retired ones too, by id. */
  list(): Promise<TaskSummary[]> {
    return this.#store.list();
  }

  /** The newest version unless one is named. Refuses one that does not exist. */
  async get(id: string, version?: number): Promise<Task> {
    return taskOf(id, existing(await this.#store.find(id, version), id, version));
  }

  async record(id: string, version?: number): Promise<TaskRecord> {
    const found = existing(await this.#store.find(id, version), id, version);
    const { rubric } = found;
    return { task: taskOf(id, found), rubric, revision: revisionOf(rubric), versions: await this.#store.versions(id) };
  }

  addFile(bytes: Bytes): Promise<StoredFile> {
    return this.#files.put(OWNER, bytes);
  }

  readFile(hash: string): AsyncIterable<Uint8Array> {
    return this.#files.read(hash);
  }

  /** Makes a version, unless the newest has the same content. */
  async put(id: string, content: TaskContent): Promise<SavedTask> {
    for (const field of FILE_LISTS) {
      const hashes = content[field]?.map(({ hash }) => hash);
      if (hashes && !(await this.#files.share(OWNER, hashes)))
        throw Refusal.of('invalid', [{ field, message: 'names a file that has not been uploaded' }]);
    }
    const { version, status } = await this.#store.change(id, undefined, (found) =>
      found && JSON.stringify(found.content) === JSON.stringify(content)
        ? { ...found, status: 'unchanged' as const }
        : {
            ...this.#after(found, content, ownRubric(content)),
            status: found ? ('changed' as const) : ('new' as const),
          },
    );
    return { id, version, status };
  }

  /** A retired task is handed out and listed no more. Its episodes stay. */
  async setRetired(id: string, retired: boolean): Promise<void> {
    await this.#store.setRetired(id, retired);
  }

  /** A published task's title and tags are public before it has episodes. Nothing else of it ever is. */
  async setPublished(id: string, published: boolean): Promise<void> {
    await this.#store.setPublished(id, published);
  }

  async rubricOf({ id, version }: TaskVersion): Promise<TaskRubric | null> {
    return existing(await this.#store.find(id, version), id, version).rubric;
  }

  /** The rubric to grade this version by, from now on: the one that it has, or else `fallback`. */
  async freezeRubric(
    task: TaskVersion,
    fallback: DraftRubric = STANDARD_RUBRIC,
    basedOn?: string,
  ): Promise<TaskRubric> {
    const current = await this.rubricOf(task);
    if (current?.frozen) return current;
    const { rubric } = await this.#change(task, (found) => {
      checkRevision('the rubric', found.rubric, basedOn);
      return { ...found, rubric: { ...(found.rubric ?? fallback), frozen: true } };
    });
    return rubric;
  }

  /** Replaces the version's draft. If its rubric is frozen, the draft goes into a new version. Returns the version that has it. */
  async draftRubric(task: TaskVersion, draft: DraftRubric, basedOn?: string): Promise<number> {
    const rubric = { ...draft, frozen: false };
    const { version } = await this.#change(task, (found) => {
      checkRevision('the rubric', found.rubric, basedOn);
      if (!found.rubric?.frozen) return { ...found, rubric };
      if (found.version === found.newest) return this.#after(found, found.content, rubric);
      throw new Refusal(
        'conflict',
        `The rubric of version ${found.version} is frozen. Edit that of version ${found.newest}.`,
      );
    });
    return version;
  }

  /** An operator's edit. One that changes nothing makes no version. */
  async editRubric(task: TaskVersion, { partialCredit, criteria }: Rubric, basedOn?: string): Promise<number> {
    const current = await this.rubricOf(task);
    if (current?.partialCredit === partialCredit && JSON.stringify(current.criteria) === JSON.stringify(criteria))
      return task.version;
    return this.draftRubric(task, { partialCredit, criteria, origin: 'operator', model: current?.model }, basedOn);
  }

  #change<Next extends StoredVersion>(
    { id, version }: TaskVersion,
    decide: (found: StoredTask) => Next,
  ): Promise<Next> {
    return this.#store.change(id, version, (found) => decide(existing(found, id, version)));
  }

  #after(last: StoredVersion | undefined, content: TaskContent, rubric: TaskRubric | null): StoredVersion {
    return { version: (last?.version ?? 0) + 1, createdAt: isoTime(this.#host.now()), content, rubric };
  }
}

function existing(found: StoredTask | undefined, id: string, version: number | undefined): StoredTask {
  if (!found) throw new Refusal('not-found', `There is no ${version ? `version ${version} of the ` : ''}task "${id}".`);
  return found;
}

const taskOf = (id: string, { version, content, createdAt, retired, published }: StoredTask): Task => ({
  id,
  version,
  ...content,
  createdAt,
  retired,
  published,
});
