import type { z } from 'zod';
import type { Role as KeyRole } from '../board/access/caller.ts';
import type { Keys } from '../board/access/keys.ts';
import type { Boards } from '../board/boards.ts';
import type { Access, BoardView } from '../board/leaderboard/view.ts';
import type { Applications } from '../board/vendors/applications.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { SiteSettings } from '../site/settings.ts';

export const API = '/api/v1';
export const BOARD = `${API}/boards/{board}` as const;

/** Workers, seats and applicants have tokens, not API keys. Their routes check the token with `authenticate`. */
export type Role = KeyRole | 'worker' | 'seat' | 'applicant';

export const ATTACHMENT = 'application/octet-stream';
export const IMAGE = 'image/*';
export const EVENT_STREAM = 'text/event-stream';

type Value<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

/** A body that is not JSON: whole, or a page at a time. */
export type Text = string | AsyncIterable<string>;

/** What a route that returns `ATTACHMENT` answers. A browser saves it, and never shows or runs it. */
export class Attachment {
  constructor(
    readonly name: string,
    readonly content: string | AsyncIterable<string | Uint8Array>,
  ) {}
}

/** What a route that returns `IMAGE` answers. Its address holds a hash of its content, so any cache may keep it. */
export class HashedImage {
  constructor(
    readonly type: string,
    readonly bytes: Uint8Array<ArrayBuffer>,
  ) {}
}

/** A JSON answer with status 201. */
export class Created<Body> {
  constructor(readonly body: Body) {}
}

type Result<Returns> = Returns extends z.ZodType
  ? z.output<Returns> | Created<z.output<Returns>>
  : Returns extends typeof ATTACHMENT
    ? Attachment
    : Returns extends typeof IMAGE
      ? HashedImage
      : Text;

export interface Call<Params, Query, Body, Principal = unknown> extends Access {
  /** Whose token it is: what the route's `authenticate` returned. */
  principal: Principal;
  params: Params;
  query: Query;
  body: Body;
  boards: Boards;
  keys: Keys;
  applications: Applications;
  /** Who is calling, for a rate limit: a vendor or an address. An operator has no limits. */
  client(): string | undefined;
  evidence: Evidence;
  siteSettings: SiteSettings;
  /** Where the public reaches this service, such as `https://example.org`. */
  origin(): string;
  header(name: string): string | undefined;
  /** Aborts when the client goes away. */
  signal(): AbortSignal;
  /** The raw body of a route with `uploadBytes`. It throws a refusal on passing that size. */
  upload(): AsyncIterable<Uint8Array>;
}

interface Description<Params, Query, Body, Returns, Principal = unknown> {
  /** The OpenAPI operation id. */
  name: string;
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  path: string;
  /** The lowest role that may call it. An operator may call what a vendor may. */
  role: Role;
  /** For a role with a token: finds whose token this is, or throws. It runs before any input is read. */
  authenticate?(
    token: string,
    params: Record<string, string>,
    services: { applications: Applications },
  ): Principal | Promise<Principal>;
  summary: string;
  description?: string;
  params?: Params;
  query?: Query;
  body?: Body;
  /** Checks the body in place of its schema, where that gives clearer errors. */
  parseBody?(input: unknown): Value<Body>;
  /** In place of `body`: the request is a file of at most this size. */
  uploadBytes?: number;
  /** The schema of a JSON answer, or the media type of any other. */
  returns: Returns;
  /** Whether it can answer 201. */
  creates?: boolean;
  /**
   * What is kept so that a write with an `Idempotency-Key` is done once. By default it is the reply, until any erasure.
   * An `anonymous` reply names nobody, so it outlasts erasures. `none` is for a write that is safe to repeat as it is.
   */
  keptReply?: 'anonymous' | 'none';
  /** It erases what is known of a person, so the kept replies go too. */
  erases?: boolean;
  /** Its path can name a person, as a file's name can, so the log gets only the template. */
  hasPrivatePath?: boolean;
  /** Its answer shows the site's name or accent, so a cached one lasts only until the site's settings change. */
  showsSiteSettings?: boolean;
  /** Offers the answer as a download, named after the board with this ending. */
  download?: string;
}

type OptionalObject = z.ZodObject | undefined;

/** One route: the single source of its access rule, its validation and its OpenAPI entry. */
export interface Route extends Description<OptionalObject, OptionalObject, z.ZodType | undefined, z.ZodType | string> {
  /** A route under `BOARD` is handed a view of that board, at `asOf` or `release` if its query has one. */
  handle(call: Call<unknown, unknown, unknown> & { view?: BoardView }): unknown;
}

/** By their heading in the API's documentation. */
export type RouteGroups = Record<string, Route[]>;

/**
 * What a caller gives for each field of a path or query schema. A URL holds only text, which the schema converts, so
 * numbers, flags and lists take the converted type.
 */
type UrlValues<Schema, In = z.input<Schema>, Out = z.output<Schema>> = Schema extends z.ZodType
  ? { [Name in keyof In]: UrlValue<In[Name], Out[Name & keyof Out]> }
  : undefined;

type UrlValue<In, Out> = unknown extends In ? Out : NonNullable<Out> extends boolean | unknown[] ? Out : In;

type ParamName<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamName<Rest> : never;

type PathParams<Path, Values> = Path extends `${string}{${string}`
  ? { [Name in ParamName<Path>]: Name extends keyof Values ? Values[Name] : string }
  : undefined;

/** A route that keeps its types for the client. `types` is never set: it exists only for the compiler. */
export interface TypedRoute<Types> extends Route {
  readonly types?: Types;
}

/**
 * Defines a route. Annotating the result, or a list of them, as `Route` would hide its types from the client.
 *
 * @example
 * route({
 *   name: 'countAgents',
 *   method: 'get',
 *   path: `${BOARD}/agent-count`,
 *   role: 'public',
 *   summary: 'Count the agents',
 *   returns: z.object({ count: z.int() }),
 *   handle: ({ view }) => ({ count: view.agents().length }),
 * });
 */
export function route<
  Name extends string,
  Method extends Route['method'],
  Path extends string,
  Returns extends z.ZodType | string,
  Params extends OptionalObject = undefined,
  Query extends OptionalObject = undefined,
  Body extends z.ZodType | undefined = undefined,
  UploadBytes extends number | undefined = undefined,
  Principal = undefined,
>(
  definition: Description<Params, Query, Body, Returns, Principal> & {
    name: Name;
    method: Method;
    path: Path;
    uploadBytes?: UploadBytes;
    handle(
      call: Call<Value<Params>, Value<Query>, Value<Body>, Principal> &
        (Path extends `${typeof BOARD}${string}` ? { view: BoardView } : unknown),
    ): Result<Returns> | Promise<Result<Returns>>;
  },
): TypedRoute<{
  name: Name;
  endpoint: `${Uppercase<Method>} ${Path}`;
  params: PathParams<Path, UrlValues<Params>>;
  query: UrlValues<Query>;
  body: Body extends z.ZodType ? z.input<Body> : undefined;
  file: UploadBytes extends number ? Blob : undefined;
  answer: Returns extends z.ZodType ? z.output<Returns> : Response;
}> {
  return definition as Route & { types?: never };
}
