import type { z } from 'zod';
import type { invitationSchema } from '../http/routes/studies/participants.ts';
import type { operatorGradeSchema, SubmissionDetail, SubmissionSummary } from '../study/queue/review.ts';
import type { StudyProgress, StudyWorker } from '../study/reports/progress.ts';
import type { SurveyReport } from '../study/reports/survey-report.ts';
import type { NewStudy, StudyDefinition } from '../study/studies/definition.ts';
import type { StudyStatus, StudyView } from '../study/studies/studies.ts';
import type { TaskRubric } from '../task-bank/rubric.ts';
import type { Transport } from './transport.ts';

export type InvitationLink = z.output<typeof invitationSchema>;

/** For an operator's key. */
export class StudiesClient {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  async list(): Promise<StudyView[]> {
    return (await this.#transport.json<{ studies: StudyView[] }>('GET', '/studies')).studies;
  }

  /** The definition in a study file. Nothing is stored. */
  readFile(file: Blob): Promise<StudyDefinition> {
    return this.#transport.json('POST', '/study-files', { file });
  }

  create(definition: NewStudy): Promise<StudyView> {
    return this.#transport.json('POST', '/studies', { body: definition });
  }

  study(id: string): StudyClient {
    return new StudyClient(this.#transport, id);
  }
}

export class StudyClient {
  readonly #transport: Transport;
  readonly #path: string;

  constructor(transport: Transport, id: string) {
    this.#transport = transport;
    this.#path = `/studies/${encodeURIComponent(id)}`;
  }

  get(): Promise<StudyView> {
    return this.#json('GET', []);
  }

  update(definition: NewStudy): Promise<StudyView> {
    return this.#json('PUT', [], definition);
  }

  setStatus(status: StudyStatus): Promise<StudyView> {
    return this.#json('PATCH', [], status);
  }

  progress(): Promise<StudyProgress> {
    return this.#json('GET', ['progress']);
  }

  surveys(): Promise<SurveyReport> {
    return this.#json('GET', ['surveys']);
  }

  /** The links cannot be had again. */
  async invite(names: string[]): Promise<InvitationLink[]> {
    return (await this.#json<{ invitations: InvitationLink[] }>('POST', ['invitations'], { names })).invitations;
  }

  /** The open link before it stops working. */
  makeOpenLink(): Promise<{ link: string }> {
    return this.#json('POST', ['open-link']);
  }

  async workers(): Promise<StudyWorker[]> {
    return (await this.#json<{ workers: StudyWorker[] }>('GET', ['workers'])).workers;
  }

  relink(worker: string): Promise<InvitationLink> {
    return this.#json('POST', ['workers', worker, 'link']);
  }

  async exclude(worker: string, reason: string): Promise<void> {
    await this.#json('POST', ['workers', worker, 'exclude'], { reason });
  }

  async withdraw(worker: string): Promise<void> {
    await this.#json('DELETE', ['workers', worker]);
  }

  async submissions(): Promise<SubmissionSummary[]> {
    return (await this.#json<{ submissions: SubmissionSummary[] }>('GET', ['submissions'])).submissions;
  }

  submission(id: string): Promise<SubmissionDetail> {
    return this.#json('GET', ['submissions', id]);
  }

  file(submission: string, hash: string): Promise<Blob> {
    return this.#download(['submissions', submission, 'files', hash]);
  }

  /** It is frozen from now on. */
  rubric(submission: string): Promise<TaskRubric> {
    return this.#json('POST', ['submissions', submission, 'rubric']);
  }

  grade(submission: string, grade: z.input<typeof operatorGradeSchema>): Promise<SubmissionDetail> {
    return this.#json('POST', ['submissions', submission, 'grade'], grade);
  }

  retry(submission: string): Promise<SubmissionDetail> {
    return this.#json('POST', ['submissions', submission, 'retry']);
  }

  researchData(query: { withText?: boolean } = {}): Promise<Blob> {
    return this.#download(['research.zip'], query);
  }

  payments(): Promise<Blob> {
    return this.#download(['payments.csv']);
  }

  #at(parts: string[]): string {
    return [this.#path, ...parts.map(encodeURIComponent)].join('/');
  }

  #json<Answer>(method: string, parts: string[], body?: unknown): Promise<Answer> {
    return this.#transport.json(method, this.#at(parts), { body });
  }

  async #download(parts: string[], query?: object): Promise<Blob> {
    return (await this.#transport.send('GET', this.#at(parts), { query })).blob();
  }
}
