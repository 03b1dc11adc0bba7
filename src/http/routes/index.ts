import { z } from 'zod';
import { API, type Route, route } from '../route.ts';
import { agentRoutes } from './agents.ts';
import { boardRoutes } from './boards.ts';
import { episodeRoutes } from './episodes.ts';
import { exportRoutes } from './exports.ts';
import { keyRoutes } from './keys.ts';
import { leaderboardRoutes } from './leaderboard.ts';
import { reviewRoutes } from './reviews.ts';
import { workerRoutes } from './workers.ts';

let document: Promise<Record<string, unknown>> | undefined;

const serviceRoutes: Route[] = [
  route({
    name: 'health',
    method: 'get',
    path: '/healthz',
    role: 'public',
    summary: 'Whether the service is up',
    returns: z.object({ status: z.literal('ok') }),
    handle: () => ({ status: 'ok' as const }),
  }),
  route({
    name: 'openapi',
    method: 'get',
    path: `${API}/openapi.json`,
    role: 'public',
    summary: 'This API as an OpenAPI document',
    returns: z.record(z.string(), z.unknown()),
    handle: () => (document ??= import('../openapi.ts').then(({ openApiDocument }) => openApiDocument(ROUTES))),
  }),
];

/** By their heading in the API's documentation. */
export const ROUTES: Record<string, Route[]> = {
  Leaderboard: leaderboardRoutes,
  Episodes: episodeRoutes,
  Review: reviewRoutes,
  Agents: agentRoutes,
  Exports: exportRoutes,
  Workers: workerRoutes,
  Boards: boardRoutes,
  Keys: keyRoutes,
  Service: serviceRoutes,
};
