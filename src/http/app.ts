import { type Context, Hono } from 'hono';
import { Refusal } from '../core/errors.ts';
import { Dispatcher, type Services } from './dispatch.ts';
import { PREFLIGHT_HEADERS } from './headers.ts';
import { problemReply } from './problem.ts';
import { type Reply, send } from './reply.ts';
import { API, type RouteGroups } from './route.ts';
import { allRoutes } from './routes/index.ts';
import { embedReply } from './sharing/embed.ts';
import { PICTURE_PATH, PreviewPictures } from './sharing/preview-picture.ts';
import type { SharingRequest } from './sharing/shown-board.ts';
import { mountSite, type Site } from './site.ts';

type LogMethod = (fields: object, message: string) => void;

export type Log = Record<'debug' | 'info' | 'error', LogMethod>;

export interface AppOptions extends Services {
  log: Log;
  /** Routes to serve as well as the base routes. */
  routes?: RouteGroups;
  /** Added to the 404 message for an unknown route. */
  missingRouteHint?: string;
  site?: Site;
  observe?(route: string, status: number, seconds: number): void;
}

export function createApp(options: AppOptions): Hono {
  const { log, site, boards, siteSettings, observe, missingRouteHint = 'See /docs.' } = options;
  const dispatcher = new Dispatcher(options);
  const idFor = requestIds();

  const serve = async (
    c: Context,
    name: string,
    answer: () => Promise<Reply>,
    path = c.req.path,
  ): Promise<Response> => {
    const start = performance.now();
    const { method } = c.req;
    const id = idFor(c.req.header('x-request-id'));
    const reply = await answer().catch((error) => {
      const err = error instanceof Refusal ? error.cause : error;
      if (err) log.error({ id, err, method, path }, 'failed');
      return problemReply(error, method === 'GET' && !c.req.header('authorization'));
    });
    const response = send(reply, c.req.header('if-none-match'), id);
    const { status } = response;
    const ms = performance.now() - start;
    observe?.(name, status, ms / 1000);
    // Queries, bodies and addresses are not logged, since they can identify a worker.
    log[method === 'GET' && status < 400 ? 'debug' : 'info'](
      { id, method, path, status, ms: Math.round(ms) },
      'request',
    );
    return response;
  };
  const fail = (c: Context, error: unknown): Promise<Response> => serve(c, 'other', () => Promise.reject(error));

  const app = new Hono();
  for (const route of Object.values(allRoutes(options.routes)).flat()) {
    const path = route.path.replace(/\{(\w+)\}/g, ':$1');
    const logged = route.hasPrivatePath ? route.path : undefined;
    app.on(route.method, path, (c) => serve(c, route.name, () => dispatcher.handle(route, c), logged));
  }
  app.options(`${API}/*`, () => new Response(null, { status: 204, headers: { ...PREFLIGHT_HEADERS } }));
  const sharing = (c: Context): SharingRequest => ({ boards, siteSettings, ...dispatcher.publicRead(c) });
  app.get('/embed', (c) => serve(c, 'embed', () => embedReply(sharing(c))));
  if (site) {
    const pictures = new PreviewPictures(site.pictureTools);
    app.get(PICTURE_PATH, (c) => serve(c, 'previewPicture', () => pictures.reply(sharing(c), dispatcher.originOf(c))));
    mountSite(app, site, options, (c) => dispatcher.originOf(c));
  }
  app.notFound((c) =>
    fail(c, new Refusal('not-found', `There is no route ${c.req.method} ${c.req.path}. ${missingRouteHint}`)),
  );
  app.onError((error, c) => fail(c, error));
  return app;
}

const VALID_REQUEST_ID = /^[\w.:=-]{1,128}$/;

/** Keeps the id that a proxy or client gave, so that their logs and ours can be joined. */
function requestIds(): (given: string | undefined) => string {
  const prefix = crypto.randomUUID().slice(0, 8);
  let serial = 0;
  return (given) => (given && VALID_REQUEST_ID.test(given) ? given : `${prefix}-${++serial}`);
}
