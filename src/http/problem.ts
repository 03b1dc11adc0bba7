import { z } from 'zod';
import { FAULTS_LISTED, Refusal, type RefusalKind } from '../core/errors.ts';
import { PRIVATE_HEADERS, PUBLIC_HEADERS } from './headers.ts';
import type { Reply } from './reply.ts';

export const problemSchema = z
  .object({
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    errors: z
      .array(
        z.object({
          field: z.string(),
          message: z.string(),
          index: z.int().optional().describe('The position in a batch, from 0.'),
        }),
      )
      .describe(`The first ${FAULTS_LISTED} fields at fault.`),
  })
  .meta({ id: 'Problem' });

export type Problem = z.output<typeof problemSchema>;

interface Kind {
  status: number;
  title: string;
  headers?: Record<string, string>;
}

const KINDS: Record<RefusalKind, Kind> = {
  malformed: { status: 400, title: 'Bad Request' },
  unauthenticated: { status: 401, title: 'Unauthorized', headers: { 'www-authenticate': 'Bearer' } },
  forbidden: { status: 403, title: 'Forbidden' },
  'not-found': { status: 404, title: 'Not Found' },
  conflict: { status: 409, title: 'Conflict' },
  'too-large': { status: 413, title: 'Content Too Large' },
  invalid: { status: 422, title: 'Unprocessable Content' },
  'too-frequent': { status: 429, title: 'Too Many Requests', headers: { 'retry-after': '1' } },
  unavailable: { status: 503, title: 'Service Unavailable', headers: { 'retry-after': '5' } },
};

/** RFC 9457. An unexpected error's message goes to the log, never to the caller. */
export function problemReply(error: unknown, isPublicRead: boolean): Reply {
  const refusal = error instanceof Refusal ? error : undefined;
  const { status, title, headers }: Kind = refusal
    ? KINDS[refusal.kind]
    : { status: 500, title: 'Internal Server Error' };
  const problem: Problem = {
    title,
    status,
    detail: refusal?.message ?? 'The service failed. Its log has the cause.',
    errors: refusal?.faults.slice(0, FAULTS_LISTED) ?? [],
  };
  return {
    status,
    body: JSON.stringify(problem),
    headers: {
      ...(isPublicRead && PUBLIC_HEADERS),
      ...PRIVATE_HEADERS,
      ...headers,
      ...(refusal?.retryAfterSeconds && { 'retry-after': String(refusal.retryAfterSeconds) }),
      'content-type': 'application/problem+json',
    },
  };
}
