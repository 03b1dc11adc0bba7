import type { z } from 'zod';
import type { StoredFile } from '../files/store.ts';
import type { foundOccupationsSchema, importedOccupationsSchema } from '../http/routes/task-bank/occupations.ts';
import type { taskListSchema } from '../http/routes/task-bank/tasks.ts';
import type { Release } from '../occupations/release.ts';
import type { DraftRubric, rubricSchema } from '../task-bank/rubric.ts';
import type { taskContentSchema } from '../task-bank/task.ts';
import type { SavedTask, TaskRecord } from '../task-bank/task-bank.ts';
import type { Transport } from './transport.ts';

type FoundOccupations = z.output<typeof foundOccupationsSchema>;

/** A task, at its newest version unless one is named. */
interface Which {
  id: string;
  version?: number;
}

const pathOf = (id: string): string => `/tasks/${encodeURIComponent(id)}`;

/** Occupations, tasks and rubrics. All of it needs an operator key. */
export class TaskBankClient {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  importOccupations(release: Release): Promise<z.output<typeof importedOccupationsSchema>> {
    return this.#transport.json('PUT', '/occupations', { body: release });
  }

  searchOccupations(search: string, limit?: number): Promise<FoundOccupations> {
    return this.#transport.json('GET', '/occupations', { query: { search, limit } });
  }

  relatedOccupations(code: string): Promise<FoundOccupations> {
    return this.#transport.json('GET', `/occupations/${encodeURIComponent(code)}/related`);
  }

  tasks(): Promise<z.output<typeof taskListSchema>> {
    return this.#transport.json('GET', '/tasks');
  }

  task({ id, version }: Which): Promise<TaskRecord> {
    return this.#transport.json('GET', pathOf(id), { query: { version } });
  }

  /** Upload its reference files first. */
  putTask(id: string, content: z.input<typeof taskContentSchema>): Promise<SavedTask> {
    return this.#transport.json('PUT', pathOf(id), { body: content });
  }

  uploadFile(file: Blob): Promise<StoredFile> {
    return this.#transport.json('POST', '/task-files', { file });
  }

  async file({ id, version }: Which, hash: string): Promise<Blob> {
    return (await this.#transport.send('GET', `${pathOf(id)}/files/${hash}`, { query: { version } })).blob();
  }

  retireTask(id: string): Promise<TaskRecord> {
    return this.#transport.json('POST', `${pathOf(id)}/retire`);
  }

  reinstateTask(id: string): Promise<TaskRecord> {
    return this.#transport.json('POST', `${pathOf(id)}/reinstate`);
  }

  editRubric({ id, version }: Which, rubric: z.input<typeof rubricSchema>): Promise<TaskRecord> {
    return this.#transport.json('PUT', `${pathOf(id)}/rubric`, { query: { version }, body: rubric });
  }

  generateRubric({ id, version }: Which): Promise<TaskRecord> {
    return this.#transport.json('POST', `${pathOf(id)}/rubric/generate`, { query: { version } });
  }

  /** `fallback` is for a version that has no rubric. */
  freezeRubric({ id, version }: Which, fallback?: DraftRubric): Promise<TaskRecord> {
    return this.#transport.json('POST', `${pathOf(id)}/rubric/freeze`, { query: { version }, body: { fallback } });
  }
}
