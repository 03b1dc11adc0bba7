import { fetch, getGlobalDispatcher, type RequestInit } from 'undici';
import { z } from 'zod';
import { causeOf } from './failure.ts';

const BAD_GATEWAY = 502;

const errorSchema = z.union([
  z
    .string()
    .min(1)
    .transform((message) => ({ message, code: undefined, details: undefined, metadata: undefined })),
  z.object({
    message: z.string().default('The provider gave no reason.'),
    code: z.unknown().optional(),
    type: z.unknown().optional(),
    details: z.object({ error_code: z.string() }).optional().catch(undefined),
    // OpenRouter keeps the words of the provider behind it here.
    metadata: z.object({ raw: z.string() }).optional().catch(undefined),
  }),
]);

const holder = z.object({ error: errorSchema });
const failedChoice = z.object({ finish_reason: z.literal('error'), error: errorSchema.optional().catch(undefined) });

/** The places where a body may hold an error. Gemini's comes in a list. */
const bodySchema = z.union([
  holder.transform(({ error }) => error),
  z.tuple([holder]).transform(([{ error }]) => error),
  z
    .object({ choices: z.tuple([z.union([holder, failedChoice])]) })
    .transform(({ choices }) => choices[0].error ?? errorSchema.parse({})),
]);

function errorIn(body: string): { message: string; code: unknown } | undefined {
  try {
    const error = bodySchema.parse(JSON.parse(body));
    const name = [error.details?.error_code, error.code, 'type' in error && error.type].find(
      (name) => typeof name === 'string',
    );
    return {
      code: error.code,
      message: [error.message, error.metadata?.raw, name && `(${name})`].filter(Boolean).join(' '),
    };
  } catch {
    return undefined;
  }
}

/**
 * The `fetch` of both SDKs. It lifts Node's own limit of 300 s, since each call has a deadline. It gives every error,
 * even one that came with status 200, the form that the SDKs read, and lets them retry only those that may pass.
 */
export const providerFetch: typeof globalThis.fetch = async (url, init) => {
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (options, handler) => dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  const response = await fetch(String(url), { ...(init as RequestInit), dispatcher });
  const [body, headers] = [await response.text(), new Headers([...response.headers])];
  const error = errorIn(body);
  if (response.ok && !error) return new Response(body, { headers });

  const { message = body || 'The provider gave no reason.', code } = error ?? {};
  const status = response.ok ? z.int().min(400).max(599).catch(BAD_GATEWAY).parse(code) : response.status;
  if (causeOf(status, message) !== 'passing') headers.set('x-should-retry', 'false');
  return Response.json({ error: { message } }, { status, headers });
};
