import { OpenAPIRegistry, OpenApiGeneratorV31, type RouteConfig } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { VERSION } from '../core/version.ts';
import { problemSchema } from './problem.ts';
import { ATTACHMENT, BOARD, EVENT_STREAM, type Route, type RouteGroups } from './route.ts';

const WHO = {
  public: 'Anyone may call this, on a public board.',
  vendor: 'Needs a vendor key or an operator key.',
  operator: 'Needs an operator key.',
  worker: "Needs a worker's token.",
  seat: "Needs a seat's token.",
};

const UPLOAD = { required: true, content: { [ATTACHMENT]: { schema: z.string().meta({ format: 'binary' }) } } };

/** In OpenAPI 3.1, a stream's schema describes each event. */
const EVENT = z.object({ event: z.string().optional(), id: z.string().optional(), data: z.string().describe('JSON.') });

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
  return forOtherTools(document);
}

interface Schema {
  $ref?: string;
  type?: string | string[];
  allOf?: Schema[];
  prefixItems?: Schema[];
}

const SCHEMAS = '#/components/schemas/';

const takesNull = ({ type }: Schema): boolean => Array.isArray(type) && type.includes('null');

/**
 * Rewrites two forms that validators and client generators misread.
 *
 * A named schema that may be null comes as `allOf` it and null, which no null satisfies, or is itself made nullable. Both
 * become `anyOf` it and null. A tuple of one type, such as an interval, becomes a list of that length.
 */
function forOtherTools(document: { components?: { schemas?: object } }): Record<string, unknown> {
  const nullable = new Set<string | undefined>();
  for (const [name, schema] of Object.entries<Schema>(Object(document.components?.schemas))) {
    if (!takesNull(schema)) continue;
    nullable.add(SCHEMAS + name);
    const types = [schema.type ?? []].flat().filter((type) => type !== 'null');
    schema.type = types.length === 1 ? types[0] : types;
  }
  function rewrite(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(rewrite);
    const { allOf = [], $ref = allOf[0]?.$ref, ...rest } = value as Schema;
    if ($ref && (nullable.has($ref) || allOf.some(takesNull))) {
      const { type: _, ...more } = allOf[1] ?? {};
      return { ...rest, ...(rewrite(more) as object), anyOf: [{ $ref }, { type: 'null' }] };
    }
    const { prefixItems = [], ...list } = value as Schema;
    if (new Set(prefixItems.map((item) => JSON.stringify(item))).size === 1)
      return { ...list, items: rewrite(prefixItems[0]), minItems: prefixItems.length, maxItems: prefixItems.length };
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, rewrite(part)]));
  }
  return rewrite(document) as Record<string, unknown>;
}

function operationOf(route: Route, tag: string): RouteConfig {
  const { name, method, path, role, summary, description, params, query, body, returns, creates } = route;
  const content =
    typeof returns === 'string'
      ? { [returns]: { schema: returns === EVENT_STREAM ? EVENT : z.string() } }
      : { 'application/json': { schema: returns } };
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
