import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { isDeeperThan } from '../board/episodes/fields.ts';
import { LIMITS } from '../board/limits.ts';
import { Refusal } from '../core/errors.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

function throwTooLarge(what: 'body' | 'file', limit: number): never {
  throw new Refusal('too-large', `The ${what} is larger than ${limit / 2 ** 20} MB.`);
}

/** The request's bytes as they arrive. */
export async function* readUpload(c: Context, limit: number): AsyncGenerator<Uint8Array> {
  if (Number(c.req.header('content-length')) > limit) throwTooLarge('file', limit);
  let size = 0;
  for await (const chunk of c.req.raw.body ?? []) {
    size += chunk.length;
    if (size > limit) throwTooLarge('file', limit);
    yield chunk;
  }
}

/** The request's JSON, whatever content type it claims. No body is an empty object. */
export async function readJson(c: Context, limit: number): Promise<unknown> {
  const length = c.req.header('content-length');
  // The middleware opens a web stream, which is slow, so it is kept for bodies of unknown length.
  if (length === undefined)
    await bodyLimit({ maxSize: limit, onError: () => throwTooLarge('body', limit) })(c, async () => {});
  else if (Number(length) > limit) throwTooLarge('body', limit);

  try {
    const text = utf8.decode(await c.req.arrayBuffer());
    return text === '' ? {} : JSON.parse(text);
  } catch (error) {
    throw new Refusal('malformed', `The body is not valid JSON in UTF-8: ${(error as Error).message}`);
  }
}

/** With the tighter limits for workers, seats and applicants, who are trusted less than those with a key. */
export async function readSmallJson(c: Context): Promise<unknown> {
  const { tokenBodyBytes, tokenBodyDepth } = LIMITS;
  const body = await readJson(c, tokenBodyBytes);
  if (isDeeperThan(body, tokenBodyDepth))
    throw new Refusal('invalid', `The body is nested more than ${tokenBodyDepth} deep.`);
  return body;
}
