import { PUBLIC_HEADERS } from '../../http/headers.ts';
import type { EdgeCache, Invocation } from './bindings.ts';

const BOARD_READ = /^\/api\/v1\/boards\/[^/]+\/(agents\/|compare$|episodes|feed\.atom$)/;

/** A leaderboard must show an episode as soon as it is acknowledged. Other public reads may lag. */
function mayLag(request: Request): boolean {
  if (request.method !== 'GET' || request.headers.has('authorization')) return false;
  return BOARD_READ.test(new URL(request.url).pathname);
}

export async function throughEdgeCache(
  request: Request,
  ask: () => Promise<Response>,
  { cache, seconds, invocation }: { cache: EdgeCache; seconds: number; invocation: Invocation },
): Promise<Response> {
  if (!(seconds > 0 && mayLag(request))) return ask();
  const cached = await cache.match(request);
  // Browsers still ask each time, so that the lag does not add up.
  if (cached) return withCacheControl(cached, PUBLIC_HEADERS['cache-control']);

  const response = await ask();
  // A download is streamed, and a copy for the cache would pile up in memory behind a slow reader.
  if (response.status === 200 && !response.headers.has('content-disposition'))
    invocation.waitUntil(cache.put(request.url, withCacheControl(response.clone(), `public, max-age=${seconds}`)));
  return response;
}

function withCacheControl(response: Response, value: string): Response {
  const copy = new Response(response.body, response);
  copy.headers.set('cache-control', value);
  return copy;
}
