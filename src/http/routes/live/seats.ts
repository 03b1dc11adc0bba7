import { z } from 'zod';
import { Refusal } from '../../../core/errors.ts';
import { fileNameFault } from '../../../live/file-name.ts';
import { LIVE_LIMITS } from '../../../live/limits.ts';
import type { ActionAnswer, Live } from '../../../live/live.ts';
import type { SeatView } from '../../../live/room.ts';
import { actionRequestSchema, proofreadingSchema, ratingsSchema, seatSchema } from '../../../live/schema.ts';
import type { SeatKey } from '../../../live/store.ts';
import { EVENT_STREAM, route } from '../../route.ts';
import { params, SESSION } from './sessions.ts';

const index = z.coerce.number().int().min(-1);

const fileName = z.string().superRefine((name, context) => {
  const message = fileNameFault(name);
  if (message) context.addIssue({ code: 'custom', message });
});

/** What a route needs to admit either seat, or only the person's. */
export function seatAccess(live: Live) {
  const authenticate = (token: string, { session }: Record<string, string>): Promise<SeatKey> =>
    live.admit(token, session);
  const anySeat = { role: 'seat', params, authenticate } as const;
  const person = {
    ...anySeat,
    async authenticate(token: string, path: Record<string, string>): Promise<SeatKey> {
      const seat = await authenticate(token, path);
      if (seat.member !== 'user') throw new Refusal('forbidden', 'This is for the person, not the agent.');
      return seat;
    },
  };
  return { anySeat, person };
}

export function seatRoutes(live: Live) {
  const { anySeat, person } = seatAccess(live);
  return [
    route({
      ...anySeat,
      name: 'getSeat',
      method: 'get',
      path: `${SESSION}/seat`,
      summary: 'Read how the session stands',
      returns: seatSchema,
      handle: ({ principal: seat }) => live.seatSummary(seat),
    }),
    route({
      ...anySeat,
      name: 'followSeat',
      method: 'get',
      path: `${SESSION}/events`,
      summary: "Follow the session's events, as this seat may see them",
      description:
        'Server-sent events named `briefing`, `event` and, for the person, `status`. See docs/reference/live-agents.md.',
      query: z.strictObject({ after: index.optional().describe('Skips up to this index, as Last-Event-ID does.') }),
      returns: EVENT_STREAM,
      handle: ({ principal: seat, query, header, signal }) =>
        live.stream(seat, index.safeParse(header('last-event-id') || undefined).data ?? query.after ?? -1, signal()),
    }),
    route({
      ...anySeat,
      name: 'getSeatView',
      method: 'get',
      path: `${SESSION}/view`,
      summary: 'Read the briefing, and all that this seat sees now',
      returns: z.object({
        briefing: z.unknown(),
        view: z.unknown(),
        seen: z.int(),
        notified: z.int(),
      }) as z.ZodType<SeatView>,
      handle: async ({ principal: seat }) => (await live.room(seat.session)).view(seat.member),
    }),
    route({
      ...anySeat,
      name: 'submitAction',
      keptReply: 'none',
      method: 'post',
      path: `${SESSION}/actions`,
      summary: 'Act',
      description:
        'It answers once the action has landed and is durable. One that the session declines has `ok: false`.',
      body: actionRequestSchema,
      returns: z.object({
        ok: z.boolean(),
        error: z.string().optional(),
        after: z.unknown().optional(),
      }) as z.ZodType<ActionAnswer>,
      handle: ({ principal: seat, body }) => live.submit(seat, body),
    }),
    route({
      ...person,
      name: 'proofreadSession',
      method: 'get',
      path: `${SESSION}/proofreading`,
      summary: "List the lines of the editor that the task's scorer cannot read",
      returns: proofreadingSchema,
      handle: async ({ principal: seat }) => ({ lines: await live.proofread(seat.session) }),
    }),
    route({
      ...person,
      name: 'addSeatFile',
      method: 'put',
      path: `${SESSION}/files/{name}`,
      summary: 'Add a table to an own request, before the session begins',
      params: params.extend({ name: fileName }),
      uploadBytes: LIVE_LIMITS.fileBytes,
      returns: z.object({ name: z.string() }),
      handle: ({ params: { session, name }, upload }) => live.addFile(session, name, upload()).then(() => ({ name })),
    }),
    route({
      ...person,
      name: 'rateSession',
      method: 'put',
      path: `${SESSION}/ratings`,
      summary: 'Rate the outcome and the collaboration, once',
      body: ratingsSchema,
      returns: seatSchema,
      handle: ({ principal: seat, body }) => live.results.rate(seat.session, body).then(() => live.seatSummary(seat)),
    }),
    route({
      ...person,
      name: 'chooseSessionShowing',
      keptReply: 'none',
      method: 'put',
      path: `${SESSION}/showing`,
      summary: "Say whether the operator may show the session to the agent's vendor and the public",
      body: z.strictObject({ showsFiles: z.boolean() }),
      returns: seatSchema,
      handle: ({ principal: seat, body }) =>
        live.chooseShowing(seat.session, body.showsFiles).then(() => live.seatSummary(seat)),
    }),
    route({
      ...person,
      name: 'compareSession',
      keptReply: 'none',
      method: 'post',
      path: `${SESSION}/comparison`,
      summary: "Get the team's result and an autonomous agent's, unlabelled",
      description: 'The first call waits while that agent works.',
      returns: z.object({ first: z.string(), second: z.string() }),
      handle: ({ principal: seat }) => live.comparisons.pair(seat.session),
    }),
    route({
      ...person,
      name: 'chooseResult',
      method: 'put',
      path: `${SESSION}/choice`,
      summary: 'Say which of the two is better, once',
      body: z.strictObject({ better: z.enum(['first', 'second', 'tie']) }),
      returns: seatSchema,
      handle: ({ principal: seat, body }) =>
        live.comparisons.choose(seat.session, body.better).then(() => live.seatSummary(seat)),
    }),
  ];
}
