import type { Problem } from './types.ts';

export interface ClientOptions {
  /** Such as `http://127.0.0.1:8787`. */
  url: string;
  key?: string;
  fetch?: (url: string, init: RequestInit) => Response | Promise<Response>;
}

/** The service answered with an error. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly status: number;

  constructor(readonly problem: Problem) {
    super(problem.detail);
    this.status = problem.status;
  }
}

interface Parts {
  query?: object;
  body?: unknown;
  /** In place of `body`: a file. */
  file?: Blob;
  signal?: AbortSignal;
}

export class Transport {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  async json<Answer>(method: string, path: string, parts?: Parts): Promise<Answer> {
    return (await this.send(method, path, parts)).json() as Promise<Answer>;
  }

  async send(method: string, path: string, { query = {}, body, file, signal }: Parts = {}): Promise<Response> {
    const { url, key, fetch = globalThis.fetch } = this.#options;
    const given = Object.entries(query).filter(([, value]) => value !== undefined && String(value) !== '');
    const search = String(new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)])));
    const response = await fetch(`${url.replace(/\/$/, '')}/api/v1${path}${search && '?'}${search}`, {
      method,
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
    const foreign: Problem = { status, title, detail: `The server answered ${status} ${title}.`, errors: [] };
    throw new ApiError(isProblem ? ((await response.json()) as Problem) : foreign);
  }
}
