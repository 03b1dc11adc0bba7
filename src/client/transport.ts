import type { Answer, Endpoint, Input, JsonEndpoint } from './endpoints.ts';
import type { Problem } from './types.ts';

export interface ClientOptions {
  /** Such as `http://127.0.0.1:8787`. */
  url: string;
  key?: string;
  fetch?: (url: string, init: RequestInit) => Response | Promise<Response>;
}

/**
 * The service answered with an error.
 *
 * @example
 * try {
 *   await board.post(episodes);
 * } catch (error) {
 *   if (error instanceof ApiError) console.error(error.status, error.problem.errors);
 * }
 */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly status: number;

  constructor(readonly problem: Problem) {
    super(problem.detail);
    this.status = problem.status;
  }
}

interface UntypedInput {
  params?: Record<string, string | number>;
  query?: object;
  body?: unknown;
  file?: Blob;
  signal?: AbortSignal;
}

function fillPath(endpoint: string, { params = {}, query = {} }: UntypedInput = {}): string {
  const path = endpoint.split(' ')[1].replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(params[name]));
  const given = Object.entries(query).filter(([, value]) => value !== undefined && String(value) !== '');
  const search = String(new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)])));
  return search ? `${path}?${search}` : path;
}

/**
 * A route's path and query string, for a link.
 *
 * @example
 * pathOf('GET /api/v1/boards/{board}/feed.atom', { params: { board: 'main' } }); // '/api/v1/boards/main/feed.atom'
 */
export const pathOf = <E extends Endpoint>(endpoint: E, ...[input]: Input<E>): string =>
  fillPath(endpoint, input as UntypedInput);

/** Sends typed requests. `Bound` names the path parameters that `withParams` has filled in. */
export class Transport<Bound extends string = never> {
  readonly #options: ClientOptions;
  readonly #params: Record<string, string>;

  constructor(options: ClientOptions, params: Record<string, string> = {}) {
    this.#options = options;
    this.#params = params;
  }

  withParams<Name extends string>(params: Record<Name, string>): Transport<Bound | Name> {
    return new Transport(this.#options, { ...this.#params, ...params });
  }

  async call<E extends JsonEndpoint>(endpoint: E, ...input: Input<E, Bound>): Promise<Answer<E>> {
    return (await this.send(endpoint, ...input)).json() as Promise<Answer<E>>;
  }

  async send<E extends Endpoint>(endpoint: E, ...[input]: Input<E, Bound>): Promise<Response> {
    const { url, key, fetch = globalThis.fetch } = this.#options;
    const { params, query, body, file, signal } = (input ?? {}) as UntypedInput;
    const path = fillPath(endpoint, { params: { ...this.#params, ...params }, query });
    const response = await fetch(url.replace(/\/$/, '') + path, {
      method: endpoint.split(' ')[0],
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: file ?? JSON.stringify(body),
      signal,
    });
    if (response.ok) return response;

    // A proxy in between answers in its own format.
    const { status, statusText: title } = response;
    const isProblem = response.headers.get('content-type') === 'application/problem+json';
    const proxyProblem: Problem = { status, title, detail: `The server answered ${status} ${title}.`, errors: [] };
    throw new ApiError(isProblem ? ((await response.json()) as Problem) : proxyProblem);
  }
}
