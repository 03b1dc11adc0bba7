import type { Answer, Body, Params, Query } from './endpoints.ts';
import type { Transport } from './transport.ts';

type TaskRecord = Answer<'getTask'>;

/** A task's id, and a version if not the newest. */
type TaskVersion = Params<'getTask'> & Query<'getTask'>;

/**
 * Occupations, tasks and rubrics. Needs an operator key.
 *
 * @example
 * const { tasks } = await client.taskBank.tasks();
 * await client.taskBank.freezeRubric({ id: tasks[0].id });
 */
export class TaskBankClient {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  importOccupations(release: Body<'importOccupations'>): Promise<Answer<'importOccupations'>> {
    return this.#transport.call('PUT /api/v1/occupations', { body: release });
  }

  searchOccupations(search: string, limit?: number): Promise<Answer<'searchOccupations'>> {
    return this.#transport.call('GET /api/v1/occupations', { query: { search, limit } });
  }

  relatedOccupations(code: string): Promise<Answer<'relatedOccupations'>> {
    return this.#transport.call('GET /api/v1/occupations/{code}/related', { params: { code } });
  }

  tasks(): Promise<Answer<'listTasks'>> {
    return this.#transport.call('GET /api/v1/tasks');
  }

  task({ id, version }: TaskVersion): Promise<TaskRecord> {
    return this.#transport.call('GET /api/v1/tasks/{id}', { params: { id }, query: { version } });
  }

  /** Upload its reference files first. */
  putTask(id: string, content: Body<'putTask'>): Promise<Answer<'putTask'>> {
    return this.#transport.call('PUT /api/v1/tasks/{id}', { params: { id }, body: content });
  }

  /** A zip of task folders. */
  async samples(): Promise<Blob> {
    return (await this.#transport.send('GET /api/v1/sample-tasks.zip')).blob();
  }

  uploadFile(file: Blob): Promise<Answer<'uploadTaskFile'>> {
    return this.#transport.call('POST /api/v1/task-files', { file });
  }

  async file({ id, version }: TaskVersion, hash: string): Promise<Blob> {
    return (
      await this.#transport.send('GET /api/v1/tasks/{id}/files/{hash}', { params: { id, hash }, query: { version } })
    ).blob();
  }

  retireTask(id: string): Promise<TaskRecord> {
    return this.#transport.call('POST /api/v1/tasks/{id}/retire', { params: { id } });
  }

  reinstateTask(id: string): Promise<TaskRecord> {
    return this.#transport.call('POST /api/v1/tasks/{id}/reinstate', { params: { id } });
  }

  /** Lists its title and tags on every board, even where it has no episode. */
  publishTask(id: string): Promise<TaskRecord> {
    return this.#transport.call('POST /api/v1/tasks/{id}/publish', { params: { id } });
  }

  unpublishTask(id: string): Promise<TaskRecord> {
    return this.#transport.call('POST /api/v1/tasks/{id}/unpublish', { params: { id } });
  }

  /** With `basedOn`, the record's `revision` as it was read, an edit that would undo another is refused. */
  editRubric({ id, version }: TaskVersion, rubric: Body<'editRubric'>, basedOn?: string): Promise<TaskRecord> {
    return this.#transport.call('PUT /api/v1/tasks/{id}/rubric', {
      params: { id },
      query: { version, basedOn },
      body: rubric,
    });
  }

  generateRubric({ id, version }: TaskVersion, basedOn?: string): Promise<TaskRecord> {
    return this.#transport.call('POST /api/v1/tasks/{id}/rubric/generate', {
      params: { id },
      query: { version, basedOn },
    });
  }

  /** `fallback` is for a version that has no rubric. */
  freezeRubric(
    { id, version }: TaskVersion,
    fallback?: Body<'freezeRubric'>['fallback'],
    basedOn?: string,
  ): Promise<TaskRecord> {
    return this.#transport.call('POST /api/v1/tasks/{id}/rubric/freeze', {
      params: { id },
      query: { version, basedOn },
      body: { fallback },
    });
  }
}
