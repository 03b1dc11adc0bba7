import contentDisposition from 'content-disposition';
import { sha256 } from '../core/hash.ts';
import { IMAGE_HEADERS, PRIVATE_HEADERS, PUBLIC_HEADERS } from './headers.ts';
import { ATTACHMENT, Attachment, Created, EVENT_STREAM, HashedImage, type Route, type Text } from './route.ts';

/** A response that can be sent many times, unless its body is a stream. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: Attachment['content'] | HashedImage['bytes'];
}

/** A streamed body cannot be hashed before it is sent, so its ETag comes from `version`. */
export function replyTo(
  route: Route,
  result: unknown,
  options: { isPublic: boolean; version: string; board?: string },
): Reply {
  if (result instanceof Attachment) return attach(result);
  if (result instanceof HashedImage)
    return { status: 200, headers: { ...IMAGE_HEADERS, 'content-type': result.type }, body: result.bytes };
  const mediaType = typeof route.returns === 'string' ? route.returns : undefined;
  const body = mediaType ? (result as Text) : JSON.stringify(result instanceof Created ? result.body : result);
  const headers: Record<string, string> = {
    ...(options.isPublic ? PUBLIC_HEADERS : PRIVATE_HEADERS),
    'content-type': mediaType ? `${mediaType}; charset=utf-8` : 'application/json',
  };
  if (options.isPublic) headers.etag = `"${sha256(typeof body === 'string' ? body : options.version).slice(0, 24)}"`;
  // Otherwise nginx delays events until its buffer is full.
  if (mediaType === EVENT_STREAM) headers['x-accel-buffering'] = 'no';
  if (route.download) headers['content-disposition'] = `attachment; filename="${options.board}-${route.download}"`;
  return { status: result instanceof Created ? 201 : 200, headers, body };
}

function attach({ name, content }: Attachment): Reply {
  const headers = { ...PRIVATE_HEADERS, 'content-type': ATTACHMENT, 'content-disposition': contentDisposition(name) };
  return { status: 200, headers, body: content };
}

export function send({ status, body, ...reply }: Reply, ifNoneMatch: string | undefined, id: string): Response {
  const headers: Reply['headers'] = { ...reply.headers, 'x-request-id': id };
  if (headers.etag && (ifNoneMatch?.includes(headers.etag) || ifNoneMatch === '*')) {
    return new Response(null, { status: 304, headers });
  }
  return new Response(isStreamed(body) ? streamOf(body) : body, { status, headers });
}

export const isStreamed = (body: Reply['body']): body is AsyncIterable<string | Uint8Array> =>
  typeof body !== 'string' && Symbol.asyncIterator in body;

/** With backpressure: a page is read only when the client has taken the one before. */
function streamOf(pages: AsyncIterable<string | Uint8Array>): ReadableStream<Uint8Array> {
  const iterator = pages[Symbol.asyncIterator]();
  const encoder = new TextEncoder();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(typeof value === 'string' ? encoder.encode(value) : value);
    },
    async cancel() {
      await iterator.return?.();
    },
  });
}
