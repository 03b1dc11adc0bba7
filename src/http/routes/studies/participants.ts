import { z } from 'zod';
import { label, prose } from '../../../board/episodes/fields.ts';
import { exclude, withdraw } from '../../../study/participation/departure.ts';
import { type Invitation, invite, makeOpenLink, relink } from '../../../study/participation/enrolment.ts';
import { listWorkers, workerSchema } from '../../../study/reports/progress.ts';
import { snapshotOf } from '../../../study/reports/snapshot.ts';
import type { StudyContext } from '../../../study/studies/context.ts';
import { STUDY_LIMITS } from '../../../study/studies/limits.ts';
import { Created, route } from '../../route.ts';
import { STUDY, studyParams } from './studies.ts';

const WORKER = `${STUDY}/workers/{worker}` as const;
const SHOWN_ONCE = 'The link is in this answer and nowhere else: only its hash is stored.';

const invitationSchema = z.object({ id: z.string(), name: z.string(), link: z.string() });

/** The token is in the URL fragment, so that no proxy logs it. */
const withLink = ({ id, name, token }: Invitation, origin: string): z.output<typeof invitationSchema> => ({
  id,
  name,
  link: `${origin}/study#${token}`,
});

export function participantRoutes(context: StudyContext) {
  const ofStudy = { role: 'operator', params: studyParams } as const;
  const ofWorker = { role: 'operator', params: studyParams.extend({ worker: label }) } as const;
  return [
    route({
      ...ofStudy,
      name: 'inviteWorkers',
      method: 'post',
      path: `${STUDY}/invitations`,
      summary: 'Make a personal link for each name',
      description: SHOWN_ONCE,
      body: z.strictObject({ names: z.array(label).min(1, 'is empty').max(STUDY_LIMITS.invitationsAtOnce) }),
      returns: z.object({ invitations: z.array(invitationSchema) }),
      creates: true,
      async handle({ params, body, origin }) {
        const invitations = await invite(context, params.study, body.names);
        return new Created({ invitations: invitations.map((invitation) => withLink(invitation, origin())) });
      },
    }),
    route({
      ...ofStudy,
      name: 'makeOpenLink',
      keptReply: 'anonymous',
      method: 'post',
      path: `${STUDY}/open-link`,
      summary: "Make the study's one open link, in place of any before",
      description: `Add &participant=ID for each worker. ${SHOWN_ONCE}`,
      returns: z.object({ link: z.string() }),
      creates: true,
      handle: async ({ params, origin }) =>
        new Created({ link: `${origin()}/study?join=${await makeOpenLink(context, params.study)}` }),
    }),
    route({
      ...ofStudy,
      name: 'listStudyWorkers',
      method: 'get',
      path: `${STUDY}/workers`,
      summary: "List a study's workers",
      returns: z.object({ workers: z.array(workerSchema) }),
      handle: async ({ params }) => ({ workers: await listWorkers(context, await snapshotOf(context, params.study)) }),
    }),
    route({
      ...ofWorker,
      name: 'relinkWorker',
      method: 'post',
      path: `${WORKER}/link`,
      summary: "Replace a worker's personal link",
      description: SHOWN_ONCE,
      returns: invitationSchema,
      handle: async ({ params, origin }) => withLink(await relink(context, params.study, params.worker), origin()),
    }),
    route({
      ...ofWorker,
      name: 'excludeWorker',
      method: 'post',
      path: `${WORKER}/exclude`,
      summary: 'Exclude a worker, and void their episodes',
      body: z.strictObject({ reason: prose.describe('For the operator alone.') }),
      returns: z.object({}),
      async handle({ params, body }) {
        await exclude(context, params.study, params.worker, body.reason);
        return {};
      },
    }),
    route({
      ...ofWorker,
      name: 'withdrawWorker',
      erases: true,
      keptReply: 'anonymous',
      method: 'delete',
      path: WORKER,
      summary: 'Withdraw a worker at their request, or take back an invitation',
      description: 'Erases their identity, answers and files, and voids their episodes.',
      returns: z.object({}),
      async handle({ params }) {
        await withdraw(context, params.study, params.worker);
        return {};
      },
    }),
  ];
}
