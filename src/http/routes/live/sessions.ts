import { z } from 'zod';
import type { SessionEvent } from '../../../gym/runtime/events.ts';
import type { Live } from '../../../live/live.ts';
import { summaryOf } from '../../../live/results.ts';
import {
  catalogSchema,
  newSessionSchema,
  type StartedSession,
  sessionSchema,
  startedSchema,
} from '../../../live/schema.ts';
import { winRates, winRatesSchema } from '../../../live/win-rate.ts';
import { API, ATTACHMENT, Attachment, Created, route } from '../../route.ts';

export const LIVE = `${API}/live` as const;
export const SESSION = `${LIVE}/sessions/{session}` as const;

const sessionId = z.string().regex(/^[\da-f]{24}$/, 'must be the id of a live session');
export const params = z.object({ session: sessionId });

export const withLinks = ({ id, person, agent }: StartedSession, origin: string): Created<StartedSession> =>
  new Created({ id, person: person && origin + person, agent: agent && origin + agent });

export const sessionRoutes = (live: Live) => [
  route({
    name: 'getLiveCatalog',
    method: 'get',
    path: `${LIVE}/catalog`,
    role: 'operator',
    summary: 'List the tasks, cases and agents that this service can run',
    returns: catalogSchema,
    handle: () => live.catalog.describe(),
  }),
  route({
    name: 'startLiveSession',
    keptReply: 'anonymous',
    method: 'post',
    path: `${LIVE}/sessions`,
    role: 'operator',
    summary: 'Start a live session',
    body: newSessionSchema,
    returns: startedSchema,
    creates: true,
    handle: async ({ body, origin }) => withLinks(await live.start(body), origin()),
  }),
  route({
    name: 'listLiveSessions',
    method: 'get',
    path: `${LIVE}/sessions`,
    role: 'operator',
    summary: 'List live sessions, newest first',
    query: z.strictObject({
      limit: z.coerce.number().int().min(1).max(1000).default(100),
      after: sessionId.optional().describe('The last one of the page before.'),
    }),
    returns: z.object({ sessions: z.array(sessionSchema) }),
    handle: async ({ query }) => ({ sessions: (await live.list(query.limit, query.after)).map(summaryOf) }),
  }),
  route({
    name: 'getBlindWinRate',
    method: 'get',
    path: `${LIVE}/win-rate`,
    role: 'operator',
    summary: "How often people chose their team's result over that of an agent alone",
    returns: winRatesSchema,
    handle: () => winRates(live),
  }),
  route({
    name: 'getLiveSession',
    method: 'get',
    path: SESSION,
    role: 'operator',
    summary: "Read a live session with its whole log, both members' private parts included",
    params,
    returns: sessionSchema.extend({
      events: z.array(z.unknown() as z.ZodType<SessionEvent>),
      utility: z.array(z.number()).optional(),
    }),
    async handle({ params: { session: id } }) {
      const session = await live.session(id);
      return { ...summaryOf(session), events: await live.log(id), utility: session.result?.effort.utility };
    },
  }),
  route({
    name: 'exportLiveSessions',
    method: 'get',
    path: `${LIVE}/export`,
    role: 'operator',
    summary: 'Download the sessions that have ended, as a zip of run folders for `evaluate`',
    query: z.strictObject({ session: sessionId.optional().describe('Only this one.') }),
    returns: ATTACHMENT,
    handle: async ({ query }) => new Attachment('live-sessions.zip', await live.export(query.session)),
  }),
  route({
    name: 'scoreLiveSession',
    method: 'post',
    path: `${SESSION}/score`,
    role: 'operator',
    summary: 'Try again to score and record a session that has ended',
    params,
    returns: sessionSchema,
    handle: async ({ params: { session } }) => {
      await live.results.retry(session);
      return summaryOf(await live.session(session));
    },
  }),
  route({
    name: 'eraseLiveSession',
    erases: true,
    keptReply: 'none',
    method: 'delete',
    path: SESSION,
    role: 'operator',
    summary: 'Stop a session, and erase its log and files',
    description: 'Its episode stays on the board.',
    params,
    returns: sessionSchema,
    async handle({ params: { session } }) {
      const summary = summaryOf(await live.session(session));
      await live.erase(session);
      return summary;
    },
  }),
];
