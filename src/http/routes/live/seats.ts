import { z } from 'zod';
import { Refusal } from '../../../core/errors.ts';
import { LIVE_LIMITS } from '../../../live/limits.ts';
import type { Live } from '../../../live/live.ts';
import { actionRequestSchema, ratingsSchema, seatSchema } from '../../../live/schema.ts';
import type { SeatKey } from '../../../live/store.ts';
import { EVENT_STREAM, type Route, route } from '../../route.ts';
import { params, SESSION } from './sessions.ts';

const index = z.coerce.number().int().min(-1);

const fileName = z
  .string()
  .regex(
    /^[\p{L}\p{N}_(][\p{L}\p{M}\p{N} _.,()+&'-]{0,59}$/u,
    'must be up to 60 letters, digits, spaces and simple signs',
  )
  .regex(/\.(csv|tsv|txt)$/i, 'must end in .csv, .tsv or .txt. Save a spreadsheet as CSV');

export function seatRoutes(live: Live): Route[] {
  const admit = (token: string, { session }: Record<string, string>): Promise<SeatKey> => live.admit(token, session);
  const anySeat = { role: 'seat', params, admit } as const;
  const person = {
    ...anySeat,
    async admit(token: string, path: Record<string, string>): Promise<SeatKey> {
      const seat = await admit(token, path);
      if (seat.member !== 'user') throw new Refusal('forbidden', 'This is for the person, not the agent.');
      return seat;
    },
  };

  return [
    route({
      ...anySeat,
      name: 'getSeat',
      method: 'get',
      path: `${SESSION}/seat`,
      summary: 'Read how the session stands',
      returns: seatSchema,
      handle: ({ holder }) => live.seatSummary(holder),
    }),
    route({
      ...anySeat,
      name: 'followSeat',
      method: 'get',
      path: `${SESSION}/events`,
      summary: "Follow the session's events, as this seat may see them",
      description:
        'Server-sent events named `briefing`, `event` and, for the person, `status`. See docs/live-agents.md.',
      query: z.strictObject({ after: index.optional().describe('Skips up to this index, as Last-Event-ID does.') }),
      returns: EVENT_STREAM,
      handle: ({ holder, query, header, signal }) =>
        live.stream(holder, index.safeParse(header('last-event-id') || undefined).data ?? query.after ?? -1, signal()),
    }),
    route({
      ...anySeat,
      name: 'getSeatView',
      method: 'get',
      path: `${SESSION}/view`,
      summary: 'Read the briefing, and all that this seat sees now',
      returns: z.object({ briefing: z.unknown(), view: z.unknown(), seen: z.int() }),
      handle: async ({ holder }) => (await live.room(holder.session)).view(holder.member),
    }),
    route({
      ...anySeat,
      name: 'submitAction',
      method: 'post',
      path: `${SESSION}/actions`,
      summary: 'Act',
      description:
        'It answers once the action has landed and is durable. One that the session declines has `ok: false`.',
      body: actionRequestSchema,
      returns: z.object({ ok: z.boolean(), error: z.string().optional() }),
      handle: async ({ holder, body }) => (await live.room(holder.session)).submit(holder.member, body),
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
      handle: ({ holder, body }) => live.results.rate(holder.session, body).then(() => live.seatSummary(holder)),
    }),
    route({
      ...person,
      name: 'compareSession',
      method: 'post',
      path: `${SESSION}/comparison`,
      summary: "Get the team's result and an autonomous agent's, unlabelled",
      description: 'The first call waits while that agent works.',
      returns: z.object({ first: z.string(), second: z.string() }),
      handle: ({ holder }) => live.comparisons.pair(holder.session),
    }),
    route({
      ...person,
      name: 'chooseResult',
      method: 'put',
      path: `${SESSION}/choice`,
      summary: 'Say which of the two is better, once',
      body: z.strictObject({ better: z.enum(['first', 'second', 'tie']) }),
      returns: seatSchema,
      handle: ({ holder, body }) =>
        live.comparisons.choose(holder.session, body.better).then(() => live.seatSummary(holder)),
    }),
  ];
}
