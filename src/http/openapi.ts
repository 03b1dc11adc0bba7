import { OpenAPIRegistry, OpenApiGeneratorV31, type RouteConfig } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { VERSION } from '../core/version.ts';
import { problemSchema } from './problem.ts';
import { ATTACHMENT, BOARD, type Route, type RouteGroups } from './route.ts';

const WHO = {
  public: 'Anyone may call this, on a public board.',
  vendor: 'Needs a vendor key or an operator key.',
  operator: 'Needs an operator key.',
  worker: "Needs a worker's token.",
  seat: "Needs a seat's token.",
  applicant: "Needs the token in an application's link.",
};

const UPLOAD = { required: true, content: { [ATTACHMENT]: { schema: z.string().meta({ format: 'binary' }) } } };

export function openApiDocument(groups: RouteGroups): Record<string, unknown> {
  const registry = new OpenAPIRegistry();
  registry.registerComponent('securitySchemes', 'key', { type: 'http', scheme: 'bearer' });
  for (const [tag, routes] of Object.entries(groups)) {
    for (const route of routes) registry.registerPath(operationOf(route, tag));
  }
  const document = new OpenApiGeneratorV31(registry.definitions).generateDocument({
    openapi: '3.1.0',
    info: { title: 'collabskill', version: VERSION, description: 'A Bayesian leaderboard for human–agent teams.' },
    tags: Object.keys(groups).map((name) => ({ name })),
  });
  return { ...document };
}

function operationOf(route: Route, tag: string): RouteConfig {
  const { name, method, path, role, summary, description, params, query, body, returns, creates } = route;
  const content =
    typeof returns === 'string' ? { [returns]: { schema: z.string() } } : { 'application/json': { schema: returns } };
  return {
    operationId: name,
    method,
    path,
    tags: [tag],
    summary,
    description: [description, WHO[role]].filter(Boolean).join(' '),
    'x-role': role,
    security: role === 'public' ? [] : [{ key: [] }],
    request: {
      params: z.object({
        ...(path.startsWith(BOARD) && { board: z.string().describe('Such as `main`.') }),
        ...params?.shape,
      }),
      query,
      body: route.uploadBytes ? UPLOAD : body && { required: true, content: { 'application/json': { schema: body } } },
    },
    responses: {
      200: { description: creates ? 'Nothing new was made.' : 'Success.', content },
      ...(creates && { 201: { description: 'Something new was made.', content } }),
      default: {
        description: 'A refusal. Nothing has changed.',
        content: { 'application/problem+json': { schema: problemSchema } },
      },
    },
  };
}
