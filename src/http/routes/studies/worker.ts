import { z } from 'zod';
import { label, occupation, prose } from '../../../board/episodes/fields.ts';
import { Refusal } from '../../../core/errors.ts';
import { assignNext } from '../../../study/participation/assign.ts';
import { withdraw } from '../../../study/participation/departure.ts';
import { admitNewcomer, admitWorker, checkPlace, enrol, recruitedId } from '../../../study/participation/enrolment.ts';
import { consentSchema, type Journey, journeyOf, journeySchema } from '../../../study/participation/journey.ts';
import { collectSession, openWorkspace } from '../../../study/participation/live-sessions.ts';
import { assignmentId, openTask } from '../../../study/participation/situation.ts';
import {
  answer,
  chooseOccupation,
  chooseShowing,
  consent,
  skip,
  stop,
  submit,
} from '../../../study/participation/steps.ts';
import { addUpload, removeUpload, uploadName } from '../../../study/participation/uploads.ts';
import type { StudyContext } from '../../../study/studies/context.ts';
import { MB, STUDY_LIMITS } from '../../../study/studies/limits.ts';
import { type Participant, type Study, UPLOAD_KINDS } from '../../../study/studies/store.ts';
import { answersSchema, MOMENTS } from '../../../study/studies/surveys.ts';
import { checkedKey } from '../../idempotency.ts';
import { API, ATTACHMENT, Attachment, Created, route } from '../../route.ts';

const WORKER = `${API}/worker` as const;
const TASK = `${WORKER}/tasks/{position}` as const;
const OCCUPATIONS_SHOWN = 8;

const welcomeSchema = z.object({ title: z.string(), quota: z.int(), consent: consentSchema });
const jobsSchema = z.object({
  occupations: z.array(z.object({ code: z.string(), title: z.string() })),
  credit: z.string(),
});
const handInSchema = z.strictObject({
  satisfaction: z.int('must be from 1 to 5').min(1).max(5),
  comment: prose.optional(),
});

const taskParams = z.object({ position: z.coerce.number().int().min(1) });
// In the query, which is never logged, since a file's name can name its author.
const uploadQuery = z.strictObject({ kind: z.enum(UPLOAD_KINDS), name: uploadName });

/** For the token in a study's open link. */
function newcomerRoutes(context: StudyContext) {
  const asNewcomer = {
    role: 'worker',
    authenticate: (token: string): Promise<Study> => admitNewcomer(context, token),
  } as const;
  return [
    route({
      ...asNewcomer,
      name: 'welcomeWorker',
      method: 'get',
      path: `${API}/enrolment`,
      summary: "Read a study's consent form, with the token of its open link",
      returns: welcomeSchema,
      async handle({ principal: study }) {
        checkPlace(study, await context.store.participants.where('study', study.id));
        const { title, quota, consent: form } = study.definition;
        return { title, quota, consent: form };
      },
    }),
    route({
      ...asNewcomer,
      name: 'enrolWorker',
      keptReply: 'none',
      method: 'post',
      path: `${API}/enrolment`,
      summary: 'Consent and enrol, once for each id',
      body: z.strictObject({ participant: recruitedId, version: label }),
      returns: z.object({ token: z.string().describe("The worker's own, for all their other routes.") }),
      creates: true,
      async handle({ principal: study, body: { participant: name, version }, header }) {
        const idempotencyKey = checkedKey(header('idempotency-key'));
        return new Created({ token: await enrol(context, study.id, { name, version, idempotencyKey }) });
      },
    }),
  ];
}

export function workerRoutes(context: StudyContext) {
  const authenticate = (token: string): Promise<Participant> => admitWorker(context, token);
  const asWorker = { role: 'worker', authenticate } as const;
  /** Every step answers with the worker's new state. */
  const step = { ...asWorker, method: 'post', returns: journeySchema } as const;
  const after = async (worker: Participant, change: Promise<void>): Promise<Journey> => {
    await change;
    return journeyOf(context, worker);
  };
  /** A live session that has been played to its end counts, whatever the worker asks for next. */
  const collect = ({ id, assigned }: Participant): Promise<void> => collectSession(context, assignmentId(id, assigned));

  return [
    ...newcomerRoutes(context),
    route({
      ...step,
      name: 'getJourney',
      method: 'get',
      path: WORKER,
      summary: "The worker's next step",
      handle: ({ principal: worker }) => journeyOf(context, worker),
    }),
    route({
      ...step,
      name: 'giveConsent',
      path: `${WORKER}/consent`,
      summary: 'Agree to a version of the consent form',
      body: z.strictObject({ version: label }),
      handle: ({ principal: worker, body }) => after(worker, consent(context, worker, body.version)),
    }),
    route({
      ...step,
      name: 'chooseShowing',
      keptReply: 'none',
      method: 'put',
      path: `${WORKER}/showing`,
      summary: "Say whether the operator may show the worker's files to an agent's vendor and the public",
      body: z.strictObject({ showsFiles: z.boolean() }),
      handle: ({ principal: worker, body }) => after(worker, chooseShowing(context, worker, body.showsFiles)),
    }),
    route({
      ...asWorker,
      name: 'searchJobs',
      method: 'get',
      path: `${WORKER}/occupations`,
      summary: 'Find an occupation by job title, or list the groups',
      query: z.strictObject({ search: z.string().max(200).optional() }),
      returns: jobsSchema,
      handle: async ({ query: { search } }) => ({
        occupations: await (search
          ? context.occupations.search(search, OCCUPATIONS_SHOWN)
          : context.occupations.search('')),
        credit: await context.occupations.credit(),
      }),
    }),
    route({
      ...step,
      name: 'chooseOccupation',
      path: `${WORKER}/occupation`,
      summary: 'Choose an occupation, until the first task',
      body: z.strictObject({ occupation }),
      handle: ({ principal: worker, body }) => after(worker, chooseOccupation(context, worker, body.occupation)),
    }),
    route({
      ...step,
      name: 'answerSurvey',
      path: `${WORKER}/surveys/{moment}`,
      summary: 'Answer the first survey, or the closing one',
      params: z.object({ moment: z.enum(MOMENTS) }),
      body: z.strictObject({ answers: answersSchema }),
      handle: ({ principal: worker, params, body }) =>
        after(worker, answer(context, worker, params.moment, body.answers)),
    }),
    route({
      ...step,
      name: 'startTask',
      keptReply: 'none',
      path: `${WORKER}/tasks`,
      summary: 'Be given a task and an agent',
      description: 'With a task open, the answer is that same task and agent.',
      handle: ({ principal: worker }) => after(worker, assignNext(context, worker)),
    }),
    route({
      ...asWorker,
      name: 'downloadReference',
      method: 'get',
      path: `${TASK}/references`,
      summary: 'Download a reference file of the open task',
      params: taskParams,
      query: z.strictObject({ name: z.string() }),
      returns: ATTACHMENT,
      async handle({ principal: worker, params, query }) {
        const { task, taskVersion } = await openTask(context, worker, params.position);
        const file = (await context.tasks.get(task, taskVersion)).referenceFiles.find(
          ({ name }) => name === query.name,
        );
        if (!file) throw new Refusal('not-found', 'The task has no such file.');
        return new Attachment(file.name, context.files.read(file.hash));
      },
    }),
    route({
      ...step,
      name: 'addUpload',
      method: 'put',
      path: `${TASK}/uploads`,
      summary: 'Upload a deliverable or a log',
      description: 'Another file of the same name is kept under a number. The same file again changes nothing.',
      params: taskParams,
      query: uploadQuery,
      uploadBytes: STUDY_LIMITS.fileMegabytes * MB,
      handle: ({ principal: worker, params, query, upload }) =>
        after(worker, addUpload(context, worker, params.position, query, upload())),
    }),
    route({
      ...step,
      name: 'removeUpload',
      keptReply: 'none',
      method: 'delete',
      path: `${TASK}/uploads`,
      summary: 'Remove an upload',
      params: taskParams,
      query: uploadQuery,
      handle: ({ principal: worker, params, query }) =>
        after(worker, removeUpload(context, worker, params.position, query)),
    }),
    route({
      ...asWorker,
      name: 'openWorkspace',
      keptReply: 'none',
      method: 'post',
      path: `${TASK}/workspace`,
      summary: 'Open the workspace of a live task, or of one with a hosted agent',
      params: taskParams,
      returns: z.object({ path: z.string() }),
      handle: async ({ principal: worker, params }) => ({
        path: await openWorkspace(context, worker, params.position),
      }),
    }),
    route({
      ...step,
      name: 'submitTask',
      path: `${TASK}/submit`,
      summary: 'Hand in the open task',
      params: taskParams,
      body: handInSchema,
      handle: ({ principal: worker, params, body }) => after(worker, submit(context, worker, params.position, body)),
    }),
    route({
      ...step,
      name: 'skipTask',
      path: `${TASK}/skip`,
      summary: 'Skip the open task, and keep its agent',
      params: taskParams,
      body: z.strictObject({ reason: prose }),
      async handle({ principal: worker, params, body }) {
        await collect(worker);
        return after(worker, skip(context, worker, params.position, body.reason));
      },
    }),
    route({
      ...step,
      name: 'stopTasks',
      path: `${WORKER}/stop`,
      summary: 'Take no more tasks, and go on to the closing survey',
      async handle({ principal: worker }) {
        await collect(worker);
        return after(worker, stop(context, worker));
      },
    }),
    route({
      ...asWorker,
      name: 'withdraw',
      erases: true,
      keptReply: 'anonymous',
      method: 'delete',
      path: WORKER,
      summary: 'Withdraw from the study',
      description: "Erases the worker's identity, answers and files, and voids their episodes.",
      returns: z.object({}),
      async handle({ principal: worker }) {
        await withdraw(context, worker.study, worker.id);
        return {};
      },
    }),
  ];
}
