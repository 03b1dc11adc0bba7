import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';

/** As `fetch` has it. Without one, a connection that has died unnoticed would be waited on for ever. */
const SILENCE_MS = 300_000;

/** All that our own clients read of an answer. */
type Answer = Pick<Response, 'ok' | 'status' | 'statusText' | 'json' | 'blob' | 'body'> & {
  headers: Pick<Headers, 'get'>;
};

/**
 * A `fetch` for our own clients, where they send a request for each of an agent's actions. Node's own takes several times
 * the processor's time for each. It follows no redirects.
 *
 * @example const seat = await takeSeat(link, { fetch: lightFetch });
 */
export async function lightFetch(url: string, { method, headers, body, signal }: RequestInit): Promise<Response> {
  const bytes = body instanceof Blob ? new Uint8Array(await body.arrayBuffer()) : (body as string | undefined);
  const options = { method, headers: headers as Record<string, string>, signal: signal ?? undefined };
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = (url.startsWith('https:') ? httpsRequest : httpRequest)(url, options, resolve);
    request.setTimeout(SILENCE_MS, () => request.destroy(new Error('The server has stopped answering.')));
    request.on('error', reject).end(bytes);
  });
  return answerOf(message) as Response;
}

function answerOf(message: IncomingMessage): Answer {
  const { statusCode: status = 0, statusMessage: statusText = '' } = message;
  async function whole(): Promise<Buffer<ArrayBuffer>> {
    const chunks: Buffer[] = [];
    for await (const chunk of message) chunks.push(chunk);
    return Buffer.concat(chunks);
  }
  const ok = status >= 200 && status < 300;
  // A proxy's error page is never read, and would hold its connection.
  if (!ok && message.headers['content-type'] !== 'application/problem+json') message.resume();
  return {
    ok,
    status,
    statusText,
    headers: { get: (name) => message.headers[name]?.toString() ?? null },
    json: async () => JSON.parse((await whole()).toString()),
    blob: async () => new Blob([await whole()]),
    get body() {
      const chunks = message[Symbol.asyncIterator]();
      return new ReadableStream({
        async pull(controller) {
          const { done, value } = await chunks.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
        cancel: () => void message.destroy(),
      });
    },
  };
}
