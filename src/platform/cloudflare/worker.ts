import { Refusal } from '../../core/errors.ts';
import { problemReply } from '../../http/problem.ts';
import type { Bindings, EdgeCache, Invocation } from './bindings.ts';
import { throughEdgeCache } from './edge-cache.ts';

export { LeaderboardObject } from './leaderboard-object.ts';

declare const caches: { default: EdgeCache };

/** One object holds every board, as one SQLite file does on Node. */
const OBJECT_NAME = 'collabskill';

export default {
  fetch(request: Request, bindings: Bindings, invocation: Invocation): Promise<Response> {
    const ask = (asked: Request): Promise<Response> =>
      bindings.LEADERBOARD.getByName(OBJECT_NAME).fetch(asked).catch(unreachable);
    return throughEdgeCache(request, ask, { cache: caches.default, seconds: bindings.EDGE_CACHE_SECONDS, invocation });
  },
};

/** The platform resets an object on a deploy or when it is overloaded, and the object may refuse to open. */
function unreachable(error: Error): Response {
  console.error(error);
  const refusal = new Refusal(
    'unavailable',
    `The service is not available. An episode is safe to post again. ${error.message}`,
  );
  const { body, ...init } = problemReply(refusal, false);
  return new Response(body as string, init);
}
