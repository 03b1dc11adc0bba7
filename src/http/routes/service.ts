import { z } from 'zod';
import { OPERATOR } from '../../board/access/caller.ts';
import { MAIN_BOARD } from '../../board/ledger/board.ts';
import { flag } from '../query.ts';
import { API, type RouteGroups, route } from '../route.ts';

export function serviceRoutes(served: () => RouteGroups) {
  let document: Promise<Record<string, unknown>> | undefined;
  return [
    route({
      name: 'health',
      method: 'get',
      path: '/healthz',
      role: 'public',
      summary: 'Whether the service is up',
      query: z.strictObject({
        ready: flag.describe('Also needs the database to answer, and `main` to be read up to its end.'),
      }),
      returns: z.object({ status: z.literal('ok') }),
      async handle({ query, boards, checkRateLimit }) {
        if (query.ready) await boards.view(MAIN_BOARD, { caller: OPERATOR, checkRateLimit });
        return { status: 'ok' as const };
      },
    }),
    route({
      name: 'openapi',
      method: 'get',
      path: `${API}/openapi.json`,
      role: 'public',
      summary: 'This API as an OpenAPI document',
      returns: z.record(z.string(), z.unknown()),
      handle: () => (document ??= import('../openapi.ts').then(({ openApiDocument }) => openApiDocument(served()))),
    }),
  ];
}
