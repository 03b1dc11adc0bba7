import type { Context } from 'hono';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { type Caller, canWrite, notForBoard, PUBLIC } from '../board/access/caller.ts';
import type { Keys } from '../board/access/keys.ts';
import type { Boards } from '../board/boards.ts';
import type { Access, BoardView, PastBoard } from '../board/leaderboard/view.ts';
import { LIMITS } from '../board/limits.ts';
import type { Applications } from '../board/vendors/applications.ts';
import { parseOrRefuse, Refusal } from '../core/errors.ts';
import { TokenBucket } from '../core/token-bucket.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { SiteSettings } from '../site/settings.ts';
import { readJson, readSmallJson, readUpload } from './body.ts';
import { ExportPacer } from './export-pacer.ts';
import { bearerToken } from './headers.ts';
import { type AttemptStore, checkedKey, Idempotency, type KeyedWrite } from './idempotency.ts';
import { isStreamed, type Reply, replyTo } from './reply.ts';
import { BOARD, type Call, type Route } from './route.ts';

export interface Services {
  boards: Boards;
  keys: Keys;
  applications: Applications;
  evidence: Evidence;
  siteSettings: SiteSettings;
  attempts: AttemptStore;
  now(): number;
  /** Who sent the request, for rate limits. */
  addressOf(c: Context): string;
  /** Where the public reaches the service. Default: the address in the request. */
  publicUrl?: string;
  /** Treats every request as this caller's. For a command that has opened the database itself. */
  trustedCaller?: Caller;
  cacheBytes?: number;
}

interface CachedReply {
  sequence: number;
  fitRevision: number;
  title: string;
  siteRevision?: string;
  reply: Reply;
}

const NO_QUERY = z.strictObject({});
const MINUTE = 60_000;
const CACHE_BYTES = 64 * 2 ** 20;

/** Runs the steps that all routes share: authentication, finding the board, validation, and caching the reply. */
export class Dispatcher {
  readonly #services: Services;
  readonly #limit: (client: string) => void;
  /** Public replies by URL. An entry is valid until its board changes or is fitted again. */
  readonly #cache: LRUCache<string, CachedReply>;
  readonly #exports = new ExportPacer();
  readonly #idempotency: Idempotency;

  constructor(services: Services) {
    this.#services = services;
    this.#idempotency = new Idempotency(services.attempts, services.now);
    this.#limit = costlyReadLimiter(services.now);
    this.#cache = new LRUCache({
      maxSize: services.cacheBytes ?? CACHE_BYTES,
      sizeCalculation: ({ reply }, url) => 1_000 + url.length + (reply.body as string).length,
    });
  }

  async handle(route: Route, c: Context): Promise<Reply> {
    if (!route.download) this.#exports.giveWay();
    const authorization = c.req.header('authorization');
    if (route.authenticate) return this.#answerToken(route, c, bearerToken(authorization));

    const { trustedCaller, keys } = this.#services;
    const caller = trustedCaller ?? (authorization ? await keys.authenticate(bearerToken(authorization)) : PUBLIC);
    checkRole(route, caller);

    const access = this.#accessOf(c, caller);
    const view = route.path.startsWith(BOARD)
      ? await this.#services.boards.view(c.req.param('board') as string, access)
      : undefined;
    if (view && route.role !== 'public' && !canWrite(caller, view.board)) throw notForBoard(caller, view.board);

    const siteRevision = route.showsSiteSettings ? (await this.#services.siteSettings.get()).revision : undefined;
    const cached = caller === PUBLIC ? this.#cache.get(c.req.url) : undefined;
    const isFresh =
      cached &&
      cached.sequence === view?.sequence &&
      cached.fitRevision === view.fitRevision &&
      cached.title === view.settings.title &&
      cached.siteRevision === siteRevision;
    return isFresh ? cached.reply : this.#answer(route, c, access, view, siteRevision);
  }

  originOf(c: Context): string {
    return this.#services.publicUrl ?? new URL(c.req.url).origin;
  }

  /** For a read that is not a route, but has the same rate limit. Any key is ignored. */
  publicRead(c: Context): { access: Access; query: Record<string, string> } {
    this.#exports.giveWay();
    return { access: this.#accessOf(c, PUBLIC), query: queryOf(c) };
  }

  /** Worker and seat tokens give only public access to boards. Their answers are still never cached or shared. */
  async #answerToken(route: Route, c: Context, token: string): Promise<Reply> {
    let principal: unknown;
    try {
      principal = await route.authenticate?.(token, c.req.param(), this.#services);
    } catch (error) {
      const write = keyedWrite(route, c);
      return (write && (await this.#idempotency.earlierReply(write))) ?? Promise.reject(error);
    }
    const call = await this.#parseRequest(route, c, this.#accessOf(c, PUBLIC), principal);
    return this.#answerPrivately(route, c, call);
  }

  /** A write with an idempotency key is done once. */
  #answerPrivately(route: Route, c: Context, call: Parameters<Route['handle']>[0]): Promise<Reply> {
    const work = async (): Promise<Reply> => {
      // First, so that the erasure's own clearing of the disk covers them.
      if (route.erases) await this.#idempotency.erasePersonalReplies();
      return replyTo(route, await route.handle(call), { isPublic: false, version: '' });
    };
    const write = keyedWrite(route, c);
    return write ? this.#idempotency.once(write, call.body, route.keptReply !== 'anonymous', work) : work();
  }

  async #parseRequest(
    route: Route,
    c: Context,
    access: Access,
    principal?: unknown,
  ): Promise<Call<unknown, PastBoard, unknown>> {
    const params = route.params && parseOrRefuse(route.params, c.req.param());
    const query = parseOrRefuse(route.query ?? NO_QUERY, queryOf(c));
    const input = route.body && (await (access.caller === PUBLIC ? readSmallJson(c) : readJson(c, LIMITS.bodyBytes)));
    return {
      caller: access.caller,
      checkRateLimit: access.checkRateLimit,
      client: () => access.waiter?.().client,
      principal,
      params,
      query,
      body: route.parseBody?.(input) ?? (route.body && parseOrRefuse(route.body, input)),
      boards: this.#services.boards,
      keys: this.#services.keys,
      applications: this.#services.applications,
      evidence: this.#services.evidence,
      siteSettings: this.#services.siteSettings,
      origin: () => this.originOf(c),
      header: (name) => c.req.header(name),
      signal: () => c.req.raw.signal,
      upload: () => readUpload(c, route.uploadBytes ?? 0),
    };
  }

  async #answer(
    route: Route,
    c: Context,
    access: Access,
    latest: BoardView | undefined,
    siteRevision?: string,
  ): Promise<Reply> {
    const call = await this.#parseRequest(route, c, access);
    const view = latest?.asOf(call.query);
    if (route.method !== 'get') return this.#answerPrivately(route, c, { ...call, view });
    // Read first, so that a fit which ends meanwhile makes the reply stale.
    const fitRevision = latest?.fitRevision ?? 0;
    const result = await route.handle({ ...call, view });

    const isPublic = access.caller === PUBLIC;
    const version = isPublic && view && route.download ? (await view.stamp()).hash : '';
    const reply = replyTo(route, result, { isPublic, version, board: view?.board });
    if (isPublic && latest && !view?.isBehind && typeof reply.body === 'string') {
      const { sequence, settings } = latest;
      this.#cache.set(c.req.url, { sequence, fitRevision, title: settings.title, siteRevision, reply });
    }
    if (!view || !route.download || !isStreamed(reply.body)) return reply;
    return { ...reply, body: this.#exports.pace(reply.body, view.ledger.host) };
  }

  #accessOf(c: Context, caller: Caller): Access {
    const clientOf = (): string | undefined => {
      if (caller.role === 'operator') return undefined;
      return caller.role === 'vendor' ? `vendor ${caller.vendor}` : this.#services.addressOf(c);
    };
    return {
      caller,
      waiter: () => ({ client: clientOf(), signal: c.req.raw.signal }),
      checkRateLimit: () => {
        const client = clientOf();
        if (client !== undefined) this.#limit(client);
      },
    };
  }
}

/** An upload needs no key, since files are stored by their content. */
function keyedWrite({ method, keptReply, uploadBytes }: Route, c: Context): KeyedWrite | undefined {
  if (method === 'get' || keptReply === 'none' || uploadBytes) return undefined;
  const key = checkedKey(c.req.header('idempotency-key'));
  if (key === undefined) return undefined;
  const { pathname, search } = new URL(c.req.url);
  return { key, authorization: c.req.header('authorization') ?? '', target: `${method} ${pathname}${search}` };
}

function checkRole({ role }: Route, caller: Caller): void {
  if (role === 'public' || caller.role === 'operator' || caller.role === role) return;
  if (caller.role === 'public')
    throw new Refusal('unauthenticated', 'This needs a key, sent as "Authorization: Bearer KEY".');
  throw new Refusal('forbidden', 'This needs an operator key.');
}

/** In a read, an empty value is what a form sends for "any". `_` is the usual cache buster. */
function queryOf(c: Context): Record<string, string> {
  const given = Object.entries(c.req.queries()).filter(([name]) => name !== '_');
  return Object.fromEntries(
    given
      .map(([name, values]) => [name, values.join(',')])
      .filter(([, value]) => value !== '' || c.req.method === 'POST'),
  );
}

function costlyReadLimiter(now: () => number): (client: string) => void {
  const { costlyReadsPerMinute: allowed } = LIMITS;
  const buckets = new LRUCache<string, TokenBucket>({
    max: 50_000,
    memoMethod: () => new TokenBucket(allowed, MINUTE / allowed),
  });
  return (client) => {
    if (buckets.memo(client).take(now())) return;
    const limit = `${allowed} refits and exports a minute`;
    throw new Refusal('too-frequent', `That is more than ${limit}. The default leaderboard is not limited.`);
  };
}
