import { UNREACHABLE } from './errors.ts';
import { fingerprint, readKept, writeKept } from './kept.ts';

const newKey = (): string => crypto.getRandomValues(new Uint32Array(8)).join('-');

/**
 * The `fetch` for every client on the site. A write that gets no answer keeps its idempotency key, even through a closed
 * tab, so the service does it once however often it is sent. A network failure throws a message for people.
 *
 * @example new WorkerClient({ url: '', key: token, fetch: siteFetch });
 */
export async function siteFetch(url: string, init: RequestInit): Promise<Response> {
  // An upload needs no key, since files are stored by their content.
  const needsKey = (init.method ?? 'GET') !== 'GET' && !(init.body instanceof Blob);
  try {
    return await (needsKey ? write(url, init) : fetch(url, init));
  } catch (cause) {
    init.signal?.throwIfAborted();
    throw new Error(UNREACHABLE, { cause });
  }
}

async function write(url: string, init: RequestInit): Promise<Response> {
  const headers = new Headers(init.headers);
  const keptAs = `unanswered ${fingerprint(headers.get('authorization') ?? '')}`;
  /** The idempotency keys of this caller's writes that got no answer, by each request's fingerprint. */
  const unanswered = (): Record<string, string> => readKept(keptAs) ?? {};
  const request = fingerprint(JSON.stringify([init.method, url, init.body]));
  const earlier = unanswered();
  const key = earlier[request] ?? newKey();
  writeKept(keptAs, { ...earlier, [request]: key });

  headers.set('idempotency-key', key);
  const response = await fetch(url, { ...init, headers });
  // A reply can also break off half-way.
  await response.clone().arrayBuffer();
  if (response.status >= 500) return response;

  // Once a later write has landed, an earlier one that is sent again is meant anew, as in retire, reinstate, retire.
  const settled = response.ok ? [key, ...Object.values(earlier)] : [key];
  const open = Object.entries(unanswered()).filter(([, other]) => !settled.includes(other));
  writeKept(keptAs, open.length > 0 ? Object.fromEntries(open) : undefined);
  return response;
}
