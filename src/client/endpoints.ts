import type { baseRoutes } from '../http/routes/index.ts';
import type { liveRoutes } from '../http/routes/live/index.ts';
import type { operationRoutes } from '../http/routes/operations.ts';
import type { serviceRoutes } from '../http/routes/service.ts';
import type { participantRoutes } from '../http/routes/studies/participants.ts';
import type { studyRoutes } from '../http/routes/studies/studies.ts';
import type { submissionRoutes } from '../http/routes/studies/submissions.ts';
import type { workerRoutes } from '../http/routes/studies/worker.ts';
import type { occupationRoutes } from '../http/routes/task-bank/occupations.ts';
import type { rubricRoutes } from '../http/routes/task-bank/rubrics.ts';
import type { taskRoutes } from '../http/routes/task-bank/tasks.ts';
import type { trialRoutes } from '../http/routes/trials.ts';

/* The client's types, inferred from the server's routes. Only types are imported, so no server code is bundled. */

type ValueOf<T> = T[keyof T];

type RouteList =
  | ValueOf<typeof baseRoutes>
  | ValueOf<ReturnType<typeof liveRoutes>>
  | ReturnType<
      | typeof operationRoutes
      | typeof serviceRoutes
      | typeof participantRoutes
      | typeof studyRoutes
      | typeof submissionRoutes
      | typeof workerRoutes
      | typeof occupationRoutes
      | typeof rubricRoutes
      | typeof taskRoutes
      | typeof trialRoutes
    >;

type AnyRoute = NonNullable<RouteList[number]['types']>;

/** Each route's types, under both its endpoint and its OpenAPI operation id. */
type Routes = { [Route in AnyRoute as Route['endpoint'] | Route['name']]: Route };

/** A method and path, such as `GET /api/v1/boards/{board}/leaderboard`. */
export type Endpoint = AnyRoute['endpoint'];
export type JsonEndpoint = Exclude<AnyRoute, { answer: Response }>['endpoint'];

export type Params<Route extends keyof Routes> = Routes[Route]['params'];
export type Query<Route extends keyof Routes> = Routes[Route]['query'];
export type Body<Route extends keyof Routes> = Routes[Route]['body'];

/**
 * What a route answers. Like `Query` and `Body`, it takes an endpoint or an operation id.
 *
 * @example
 * type Entry = Answer<'leaderboard'>['entries'][number];
 */
export type Answer<Route extends keyof Routes> = Routes[Route]['answer'];

type HasNoRequiredField<T> = Record<never, never> extends T ? true : false;

/** Forbidden if the route does not take it, and optional if it may be empty. */
type Field<Name extends string, Value> = [Value] extends [undefined]
  ? { [_ in Name]?: never }
  : HasNoRequiredField<Value> extends true
    ? { [_ in Name]?: Value }
    : { [_ in Name]: Value };

type Fields<E extends Endpoint, Bound extends string> = Field<
  'params',
  Params<E> extends object ? Omit<Params<E>, Bound> : undefined
> &
  Field<'query', Query<E>> &
  Field<'body', Body<E>> &
  Field<'file', Routes[E]['file']> & { signal?: AbortSignal };

/** The argument of a call, as a tuple so that it can be optional. The path parameters in `Bound` are already given. */
export type Input<E extends Endpoint, Bound extends string = never> =
  HasNoRequiredField<Fields<E, Bound>> extends true ? [input?: Fields<E, Bound>] : [input: Fields<E, Bound>];
