import { PUBLIC_HEADERS } from '../../http/headers.ts';
import type { EdgeCache, Invocation } from './bindings.ts';

const BOARD_READ = /^(\/api\/v1\/boards\/[^/]+)\/(agents\/|compare$|episodes(?!\/[^/]+\/)|feed\.atom$)/;

type Ask = (request: Request) => Promise<Response>;

/** A leaderboard must show an episode as soon as it is acknowledged. Nor may evidence outlast its consent. Other public reads may lag. */
function mayLag(request: Request): boolean {
  if (request.method !== 'GET' || request.headers.has('authorization')) return false;
  return BOARD_READ.test(new URL(request.url).pathname);
}

/** A Worker can purge only its own data centre's cache, so every hit is checked with a read that costs the object little. */
async function isBoardPublic({ url }: Request, ask: Ask): Promise<boolean> {
  const { origin, pathname } = new URL(url);
  const response = await ask(new Request(`${origin}${BOARD_READ.exec(pathname)?.[1]}/episodes?limit=1`));
  await response.body?.cancel();
  return response.ok;
}

export async function throughEdgeCache(
  request: Request,
  ask: Ask,
  { cache, seconds, invocation }: { cache: EdgeCache; seconds: number; invocation: Invocation },
): Promise<Response> {
  if (!(seconds > 0 && mayLag(request))) return ask(request);
  const cached = await cache.match(request);
  // Browsers still ask each time, so that the lag does not add up.
  if (cached && (await isBoardPublic(request, ask))) return withCacheControl(cached, PUBLIC_HEADERS['cache-control']);

  const response = await ask(request);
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
