import type { Answer, Body, Params, Query } from './endpoints.ts';
import { type ClientOptions, Transport } from './transport.ts';

type Journey = Answer<'getJourney'>;

/** What the study page calls. `key` is a worker's token or, for `welcome` and `enrol`, that of the open link. */
export class WorkerClient {
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
  }

  welcome(): Promise<Answer<'welcomeWorker'>> {
    return this.#transport.call('GET /api/v1/enrolment');
  }

  enrol(participant: string, version: string): Promise<Answer<'enrolWorker'>> {
    return this.#transport.call('POST /api/v1/enrolment', { body: { participant, version } });
  }

  journey(): Promise<Journey> {
    return this.#transport.call('GET /api/v1/worker');
  }

  consent(version: string): Promise<Journey> {
    return this.#transport.call('POST /api/v1/worker/consent', { body: { version } });
  }

  chooseShowing(showsFiles: boolean): Promise<Journey> {
    return this.#transport.call('PUT /api/v1/worker/showing', { body: { showsFiles } });
  }

  searchJobs(search: string): Promise<Answer<'searchJobs'>> {
    return this.#transport.call('GET /api/v1/worker/occupations', { query: { search } });
  }

  chooseOccupation(occupation: string): Promise<Journey> {
    return this.#transport.call('POST /api/v1/worker/occupation', { body: { occupation } });
  }

  answer(moment: Params<'answerSurvey'>['moment'], answers: Body<'answerSurvey'>['answers']): Promise<Journey> {
    return this.#transport.call('POST /api/v1/worker/surveys/{moment}', { params: { moment }, body: { answers } });
  }

  startTask(): Promise<Journey> {
    return this.#transport.call('POST /api/v1/worker/tasks');
  }

  async reference(position: number, name: string): Promise<Blob> {
    return (
      await this.#transport.send('GET /api/v1/worker/tasks/{position}/references', {
        params: { position },
        query: { name },
      })
    ).blob();
  }

  upload(position: number, query: Query<'addUpload'>, file: Blob): Promise<Journey> {
    return this.#transport.call('PUT /api/v1/worker/tasks/{position}/uploads', { params: { position }, query, file });
  }

  removeUpload(position: number, query: Query<'removeUpload'>): Promise<Journey> {
    return this.#transport.call('DELETE /api/v1/worker/tasks/{position}/uploads', { params: { position }, query });
  }

  openWorkspace(position: number): Promise<Answer<'openWorkspace'>> {
    return this.#transport.call('POST /api/v1/worker/tasks/{position}/workspace', { params: { position } });
  }

  submit(position: number, rating: Body<'submitTask'>): Promise<Journey> {
    return this.#transport.call('POST /api/v1/worker/tasks/{position}/submit', { params: { position }, body: rating });
  }

  skip(position: number, reason: string): Promise<Journey> {
    return this.#transport.call('POST /api/v1/worker/tasks/{position}/skip', {
      params: { position },
      body: { reason },
    });
  }

  stop(): Promise<Journey> {
    return this.#transport.call('POST /api/v1/worker/stop');
  }

  async withdraw(): Promise<void> {
    await this.#transport.call('DELETE /api/v1/worker');
  }
}
