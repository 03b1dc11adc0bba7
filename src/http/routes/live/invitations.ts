import { z } from 'zod';
import type { Live } from '../../../live/live.ts';
import {
  invitationSchema,
  invitedSessionSchema,
  newInvitationSchema,
  offerSchema,
  startedSchema,
} from '../../../live/schema.ts';
import { Created, route } from '../../route.ts';
import { LIVE, params, withLinks } from './sessions.ts';

export const invitationRoutes = (live: Live) => [
  route({
    name: 'createLiveInvitation',
    method: 'post',
    path: `${LIVE}/invitations`,
    role: 'operator',
    summary: 'Invite someone to start live sessions',
    description: 'The link is in this answer and nowhere else.',
    body: newInvitationSchema,
    returns: invitationSchema.extend({ link: z.string() }),
    creates: true,
    async handle({ body, origin }) {
      const { invitation, path } = await live.invitations.create(body);
      return new Created({ ...invitation, link: origin() + path });
    },
  }),
  route({
    name: 'listLiveInvitations',
    method: 'get',
    path: `${LIVE}/invitations`,
    role: 'operator',
    summary: 'List invitations',
    returns: z.object({ invitations: z.array(invitationSchema) }),
    handle: async () => ({ invitations: await live.invitations.list() }),
  }),
  route({
    name: 'revokeLiveInvitation',
    method: 'delete',
    path: `${LIVE}/invitations/{id}`,
    role: 'operator',
    summary: 'Withdraw an invitation. Sessions that it has started go on',
    params: z.object({ id: z.string().regex(/^\w+$/, 'must be the id of an invitation') }),
    returns: z.object({ id: z.string() }),
    handle: ({ params: { id } }) => live.invitations.revoke(id).then(() => ({ id })),
  }),
  route({
    name: 'getInvitedCatalog',
    method: 'get',
    path: `${LIVE}/invitation`,
    role: 'seat',
    authenticate: (token) => live.invitations.admit(token),
    summary: "With an invitation's token: what it may start, and the sessions that it leads back to",
    returns: offerSchema,
    handle: ({ principal: invitation }) => live.invitations.offer(invitation),
  }),
  route({
    name: 'startInvitedSession',
    keptReply: 'anonymous',
    method: 'post',
    path: `${LIVE}/invitation/sessions`,
    role: 'seat',
    authenticate: (token) => live.invitations.admit(token),
    summary: "With an invitation's token: start a session",
    body: invitedSessionSchema,
    returns: startedSchema,
    creates: true,
    handle: async ({ principal: invitation, body, origin }) => withLinks(await live.start(body, invitation), origin()),
  }),
  route({
    name: 'resumeInvitedSession',
    method: 'post',
    path: `${LIVE}/invitation/sessions/{session}/seats`,
    role: 'seat',
    authenticate: (token) => live.invitations.admit(token),
    summary: "With an invitation's token: get a new link to a session that it started",
    params,
    returns: startedSchema,
    creates: true,
    handle: async ({ principal: invitation, params: { session }, origin }) =>
      withLinks(await live.resume(session, invitation), origin()),
  }),
];
