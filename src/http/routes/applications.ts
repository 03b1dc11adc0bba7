import { z } from 'zod';
import { label, prose } from '../../board/episodes/fields.ts';
import {
  applicationSchema,
  applicationStatus,
  approvalSchema,
  newApplicationSchema,
  ownApplicationSchema,
} from '../../board/vendors/applications.ts';
import { checkedKey } from '../idempotency.ts';
import { applicationPath } from '../pages.ts';
import { API, BOARD, Created, route } from '../route.ts';
import { checkBoardsExist, keyOfCall } from './keys.ts';

const onOneApplication = { role: 'operator', keptReply: 'none', params: z.object({ id: label }) } as const;

export const applicationRoutes = [
  route({
    name: 'applyToBoard',
    keptReply: 'none',
    method: 'post',
    path: `${BOARD}/applications`,
    role: 'public',
    summary: 'Apply to enter agents on a board',
    description:
      'Keep the link: it shows the decision, and gives the key. A repeat with the same `Idempotency-Key` and body gets ' +
      'the same link at any later time. A vendor that wants one more board applies with its key.',
    body: newApplicationSchema,
    returns: ownApplicationSchema.extend({ link: z.string(), token: z.string().describe('The secret in the link.') }),
    creates: true,
    async handle(call) {
      const { applications, view, body, caller } = call;
      const { application, token, isNew } = await applications.apply(view.settings, body, {
        client: call.client(),
        key: caller.role === 'vendor' ? await keyOfCall(call) : undefined,
        seed: checkedKey(call.header('idempotency-key')),
      });
      const answer = { ...application, token, link: call.origin() + applicationPath(view.board, token) };
      return isNew ? new Created(answer) : answer;
    },
  }),
  route({
    name: 'getOwnApplication',
    method: 'get',
    path: `${API}/application`,
    role: 'applicant',
    authenticate: (token, _params, { applications }) => applications.own(token),
    summary: 'What has become of your application',
    returns: ownApplicationSchema,
    handle: ({ principal }) => principal,
  }),
  route({
    name: 'collectKey',
    keptReply: 'none',
    method: 'post',
    path: `${API}/application/key`,
    role: 'applicant',
    authenticate: (token, _params, { applications }) => applications.own(token).then(() => token),
    summary: 'Collect the key of an approved application',
    description: 'It gives the same key each time, until that key is first used.',
    returns: z.object({ key: z.string() }),
    handle: async ({ applications, principal }) => ({ key: await applications.collectKey(principal) }),
  }),
  route({
    name: 'listApplications',
    method: 'get',
    path: `${API}/applications`,
    role: 'operator',
    summary: 'The applications to every board, oldest first',
    query: z.strictObject({ status: applicationStatus.optional() }),
    returns: z.object({ applications: z.array(applicationSchema) }),
    handle: async ({ applications, query }) => ({
      applications: (await applications.list()).filter(({ status }) => status === (query.status ?? status)),
    }),
  }),
  route({
    ...onOneApplication,
    name: 'approveApplication',
    method: 'post',
    path: `${API}/applications/{id}/approve`,
    summary: 'Let an applicant collect a vendor key',
    description: "It is refused if the name is, or looks like, another vendor's.",
    body: approvalSchema,
    returns: applicationSchema,
    async handle(call) {
      await checkBoardsExist(call, call.body.boards);
      return call.applications.approve(call.params.id, call.body);
    },
  }),
  route({
    ...onOneApplication,
    name: 'rejectApplication',
    method: 'post',
    path: `${API}/applications/{id}/reject`,
    summary: 'Turn down an application',
    body: z.strictObject({ reason: prose.describe('The applicant sees it.') }),
    returns: applicationSchema,
    handle: ({ applications, params, body }) => applications.reject(params.id, body.reason),
  }),
  route({
    ...onOneApplication,
    name: 'deleteApplication',
    keptReply: 'anonymous',
    method: 'delete',
    path: `${API}/applications/{id}`,
    summary: "Delete an application, with the applicant's contact",
    description: 'Its link stops working. A key that has been collected stays valid.',
    returns: z.object({ id: z.string() }),
    handle: ({ applications, params: { id } }) => applications.remove(id).then(() => ({ id })),
  }),
];
