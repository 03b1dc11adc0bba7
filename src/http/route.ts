import type { z } from 'zod';
import type { Role } from '../board/access/caller.ts';
import type { Keys } from '../board/access/keys.ts';
import type { Boards } from '../board/boards.ts';
import type { BoardView, Visit } from '../board/leaderboard/view.ts';

export const API = '/api/v1';
export const BOARD = `${API}/boards/{board}` as const;

type Value<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

/** A body that is not JSON: whole, or a page at a time. */
export type Text = string | AsyncIterable<string>;

/** A JSON answer with another status than 200. */
export class Created<Body> {
  constructor(readonly body: Body) {}
}

type Result<Returns> = Returns extends z.ZodType ? z.output<Returns> | Created<z.output<Returns>> : Text;

export interface Call<Params, Query, Body> extends Visit {
  params: Params;
  query: Query;
  body: Body;
  boards: Boards;
  keys: Keys;
  /** Where the public reaches this service, such as `https://example.org`. */
  origin(): string;
}

interface Description<Params, Query, Body, Returns> {
  /** The OpenAPI operation id. */
  name: string;
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  path: string;
  /** The least that may call it. An operator may call everything. */
  role: Role;
  summary: string;
  description?: string;
  params?: Params;
  query?: Query;
  body?: Body;
  /** Checks the body in place of its schema, where that gives clearer faults. */
  parseBody?(input: unknown): Value<Body>;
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

export function route<
  Path extends string,
  Returns extends z.ZodType | string,
  Params extends OptionalObject = undefined,
  Query extends OptionalObject = undefined,
  Body extends z.ZodType | undefined = undefined,
>(
  definition: Description<Params, Query, Body, Returns> & {
    path: Path;
    handle(
      call: Call<Value<Params>, Value<Query>, Value<Body>> &
        (Path extends `${typeof BOARD}${string}` ? { view: BoardView } : unknown),
    ): Result<Returns> | Promise<Result<Returns>>;
  },
): Route {
  return definition as Route;
}
