import type { z } from 'zod';
import type { Role as KeyRole } from '../board/access/caller.ts';
import type { Keys } from '../board/access/keys.ts';
import type { Boards } from '../board/boards.ts';
import type { Access, BoardView } from '../board/leaderboard/view.ts';

export const API = '/api/v1';
export const BOARD = `${API}/boards/{board}` as const;

/** Workers and seats hold tokens, not keys. No key opens their routes unless the route's `admit` says so. */
export type Role = KeyRole | 'worker' | 'seat';

export const ATTACHMENT = 'application/octet-stream';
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

/** A JSON answer with another status than 200. */
export class Created<Body> {
  constructor(readonly body: Body) {}
}

type Result<Returns> = Returns extends z.ZodType
  ? z.output<Returns> | Created<z.output<Returns>>
  : Returns extends typeof ATTACHMENT
    ? Attachment
    : Text;

export interface Call<Params, Query, Body, Holder = unknown> extends Access {
  /** What `admit` returned. */
  holder: Holder;
  params: Params;
  query: Query;
  body: Body;
  boards: Boards;
  keys: Keys;
  /** Where the public reaches this service, such as `https://example.org`. */
  origin(): string;
  header(name: string): string | undefined;
  /** Aborts when the client goes away. */
  signal(): AbortSignal;
  /** The raw body of a route with `uploadBytes`. It throws a refusal on passing that size. */
  upload(): AsyncIterable<Uint8Array>;
}

interface Description<Params, Query, Body, Returns, Holder = unknown> {
  /** The OpenAPI operation id. */
  name: string;
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  path: string;
  /** The least that may call it. An operator may call what a vendor may. */
  role: Role;
  /** For the roles `worker` and `seat`: who holds this token, or a refusal. It runs before any input is read. */
  admit?(token: string, params: Record<string, string>): Holder | Promise<Holder>;
  summary: string;
  description?: string;
  params?: Params;
  query?: Query;
  body?: Body;
  /** Checks the body in place of its schema, where that gives clearer faults. */
  parseBody?(input: unknown): Value<Body>;
  /** In place of `body`: the request is a file of at most this size. */
  uploadBytes?: number;
  /** The schema of a JSON answer, or the media type of any other. */
  returns: Returns;
  /** Whether it can answer 201. */
  creates?: boolean;
  /** Offers the answer as a download, named after the board with this ending. */
  download?: string;
}

type OptionalObject = z.ZodObject | undefined;

/** One route: the single source of its access rule, its validation and its OpenAPI entry. */
export interface Route extends Description<OptionalObject, OptionalObject, z.ZodType | undefined, z.ZodType | string> {
  /** A route under `BOARD` is handed a view of that board, at `asOf` if its query has one. */
  handle(call: Call<unknown, unknown, unknown> & { view?: BoardView }): unknown;
}

/** By their heading in the API's documentation. */
export type RouteGroups = Record<string, Route[]>;

export function route<
  Path extends string,
  Returns extends z.ZodType | string,
  Params extends OptionalObject = undefined,
  Query extends OptionalObject = undefined,
  Body extends z.ZodType | undefined = undefined,
  Holder = undefined,
>(
  definition: Description<Params, Query, Body, Returns, Holder> & {
    path: Path;
    handle(
      call: Call<Value<Params>, Value<Query>, Value<Body>, Holder> &
        (Path extends `${typeof BOARD}${string}` ? { view: BoardView } : unknown),
    ): Result<Returns> | Promise<Result<Returns>>;
  },
): Route {
  return definition as Route;
}
