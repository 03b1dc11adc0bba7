import type { Answer, Body, Query } from './endpoints.ts';
import type { Transport } from './transport.ts';

export type InvitationLink = Answer<'relinkWorker'>;
type Study = Answer<'getStudy'>;
type Submission = Answer<'getSubmission'>;

/**
 * Lists and creates studies. Needs an operator key.
 *
 * @example
 * const definition = await client.studies.readFile(await openAsBlob('study.toml'));
 * await client.studies.create(definition);
 */
export class StudiesClient {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  async list(): Promise<Study[]> {
    return (await this.#transport.call('GET /api/v1/studies')).studies;
  }

  /** The definition in a study file. Nothing is stored. */
  readFile(file: Blob): Promise<Answer<'readStudyFile'>> {
    return this.#transport.call('POST /api/v1/study-files', { file });
  }

  /** How many workers it takes to detect a gap, or which gap some workers can detect. */
  plan(query: Query<'planStudy'>): Promise<Answer<'planStudy'>> {
    return this.#transport.call('GET /api/v1/study-plan', { query });
  }

  create(definition: Body<'createStudy'>): Promise<Study> {
    return this.#transport.call('POST /api/v1/studies', { body: definition });
  }

  study(id: string): StudyClient {
    return new StudyClient(this.#transport, id);
  }
}

/**
 * The routes of one study. Needs an operator key.
 *
 * @example
 * const [{ link }] = await client.studies.study('pilot').invite(['w17']);
 */
export class StudyClient {
  readonly #transport: Transport<'study'>;

  constructor(transport: Transport, study: string) {
    this.#transport = transport.withParams({ study });
  }

  get(): Promise<Study> {
    return this.#transport.call('GET /api/v1/studies/{study}');
  }

  /** With `basedOn`, the study's `revision` as it was read, an edit that would undo another is refused. */
  update(definition: Body<'updateStudy'>, basedOn?: string): Promise<Study> {
    return this.#transport.call('PUT /api/v1/studies/{study}', { query: { basedOn }, body: definition });
  }

  setStatus(status: Body<'setStudyStatus'>): Promise<Study> {
    return this.#transport.call('PATCH /api/v1/studies/{study}', { body: status });
  }

  progress(): Promise<Answer<'getStudyProgress'>> {
    return this.#transport.call('GET /api/v1/studies/{study}/progress');
  }

  surveys(): Promise<Answer<'getSurveyReport'>> {
    return this.#transport.call('GET /api/v1/studies/{study}/surveys');
  }

  /** The links are shown only once. */
  async invite(names: string[]): Promise<InvitationLink[]> {
    return (await this.#transport.call('POST /api/v1/studies/{study}/invitations', { body: { names } })).invitations;
  }

  /** Any earlier open link stops working. */
  makeOpenLink(): Promise<Answer<'makeOpenLink'>> {
    return this.#transport.call('POST /api/v1/studies/{study}/open-link');
  }

  async workers(): Promise<Answer<'listStudyWorkers'>['workers']> {
    return (await this.#transport.call('GET /api/v1/studies/{study}/workers')).workers;
  }

  relink(worker: string): Promise<InvitationLink> {
    return this.#transport.call('POST /api/v1/studies/{study}/workers/{worker}/link', { params: { worker } });
  }

  async exclude(worker: string, reason: string): Promise<void> {
    await this.#transport.call('POST /api/v1/studies/{study}/workers/{worker}/exclude', {
      params: { worker },
      body: { reason },
    });
  }

  async withdraw(worker: string): Promise<void> {
    await this.#transport.call('DELETE /api/v1/studies/{study}/workers/{worker}', { params: { worker } });
  }

  async submissions(): Promise<Answer<'listSubmissions'>['submissions']> {
    return (await this.#transport.call('GET /api/v1/studies/{study}/submissions')).submissions;
  }

  submission(id: string): Promise<Submission> {
    return this.#transport.call('GET /api/v1/studies/{study}/submissions/{id}', { params: { id } });
  }

  async file(id: string, hash: string): Promise<Blob> {
    return (
      await this.#transport.send('GET /api/v1/studies/{study}/submissions/{id}/files/{hash}', { params: { id, hash } })
    ).blob();
  }

  /** The rubric to grade a submission by. Asking for it freezes it. */
  rubric(id: string): Promise<Answer<'openSubmissionRubric'>> {
    return this.#transport.call('POST /api/v1/studies/{study}/submissions/{id}/rubric', { params: { id } });
  }

  /** With `basedOn`, the submission's `revision` as it was read, a grade that would replace an unseen one is refused. */
  grade(id: string, grade: Body<'gradeSubmission'>, basedOn?: string): Promise<Submission> {
    return this.#transport.call('POST /api/v1/studies/{study}/submissions/{id}/grade', {
      params: { id },
      query: { basedOn },
      body: grade,
    });
  }

  retry(id: string): Promise<Submission> {
    return this.#transport.call('POST /api/v1/studies/{study}/submissions/{id}/retry', { params: { id } });
  }

  async researchData(query: Query<'exportResearchData'> = {}): Promise<Blob> {
    return (await this.#transport.send('GET /api/v1/studies/{study}/research.zip', { query })).blob();
  }

  async payments(): Promise<Blob> {
    return (await this.#transport.send('GET /api/v1/studies/{study}/payments.csv')).blob();
  }
}
