import pLimit from 'p-limit';
import { messageOf, type Outage, Refusal } from '../../core/errors.ts';
import { TokenBudget } from '../budget.ts';
import { causeOf, failureOf } from '../failure.ts';
import { HTTP_RETRIES, type Usage } from '../provider.ts';
import { replyMeter } from './reply-meter.ts';
import { type ScreenedRequest, screenRequest } from './screen-request.ts';
import { WIRE_FORMATS, type WireFormat, type WireFormatName } from './wire-formats.ts';

/** They bound the memory that a sandbox can take outside itself, and how far it can overshoot its tokens. */
const LARGEST_REQUEST = 32 * 2 ** 20;
const CALLS_AT_ONCE = 8;
const MOST_NOTES = 20;
const CHARACTERS_PER_TOKEN = 4;

const REQUEST_HEADERS = ['accept', 'user-agent', 'anthropic-version', 'anthropic-beta', 'x-goog-api-client'];
const REPLY_HEADERS = ['content-type', 'retry-after', 'retry-after-ms', 'x-should-retry', 'request-id'];

export interface Upstream {
  format: WireFormatName;
  /** Stands for `/v1` in a request's path if it is OpenAI's, and otherwise comes before the path, as in each SDK. */
  baseUrl: string;
  key: string;
  /** Sent with each call, such as the account's project. */
  headers?: Record<string, string>;
  allowsModel(name: string): boolean;
}

export interface ProxyOptions {
  upstream: Upstream;
  /** For this agent in this session. Passing it is the agent's fault. */
  tokenLimit: number;
  /** Of that limit, by an earlier start of the agent. */
  tokensUsed?: number;
  /** Shared with other sessions and models. Running out is nobody's fault. */
  budget?: Pick<TokenBudget, 'check' | 'spend'>;
  /** Called once each request has been counted, failed or been refused. */
  onCall?(): void;
  /** It must give up on a provider that has gone silent. */
  fetch: typeof fetch;
}

export type ModelTally = { calls: number; input: number; output: number };

/**
 * The only way out of an agent's sandbox. It passes inference on allowed models to one provider, with the real key, and
 * counts the tokens. It also knows best whether a turn that went wrong is the provider's fault.
 *
 * @example createAdaptorServer({ fetch: new ModelProxy({ upstream, tokenLimit: 1e6, fetch }).handle }).listen(socket);
 */
export class ModelProxy {
  /** By model. */
  readonly tallies = new Map<string, ModelTally>();
  /** What was refused, dropped or estimated, each said once. */
  readonly notes = new Set<string>();
  readonly #options: ProxyOptions;
  readonly #format: WireFormat;
  readonly #tokens = new TokenBudget();
  readonly #slots = pLimit(CALLS_AT_ONCE);
  readonly #calls = new Set<Promise<void>>();
  readonly #halt = new AbortController();
  readonly #closing = new AbortController();
  /** Agents also make small calls on the side, as for a title, and get on without them. The largest request is the work. */
  #main = { model: '', size: 0 };
  #failure?: { outage: Outage; inARow: number };
  #lastError?: string;

  constructor(options: ProxyOptions) {
    this.#options = options;
    this.#format = WIRE_FORMATS[options.upstream.format];
  }

  /** Aborted once the agent cannot go on. The reason is an `Outage`, unless the agent has passed its own limit. */
  get halted(): AbortSignal {
    return this.#halt.signal;
  }

  get spent(): Usage {
    return this.#tokens.spent;
  }

  /** The model that did the work. */
  get model(): string | undefined {
    return this.#main.model || undefined;
  }

  /** The provider's failure to answer the latest call to that model. */
  get outage(): Outage | undefined {
    return this.#failure?.outage;
  }

  /** Why no call has ever been answered, if some were made. */
  get neverAnswered(): string | undefined {
    return this.tallies.size === 0 ? this.#lastError : undefined;
  }

  /** Answers as soon as the provider's reply begins. The call keeps its slot until the reply ends. */
  handle = (request: Request): Promise<Response> =>
    new Promise((respond) => {
      const call = this.#slots(() => this.#pass(request, respond))
        .catch((error: unknown) => respond(this.#refuse(error)))
        .finally(() => {
          this.#calls.delete(call);
          this.#options.onCall?.();
        });
      this.#calls.add(call);
    });

  /** Cuts off the calls under way, and counts them. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#calls);
  }

  async #pass(request: Request, respond: (response: Response) => void): Promise<void> {
    const url = new URL(request.url);
    if (request.method !== 'POST' || !this.#format.routes.test(url.pathname))
      throw new Refusal('not-found', `Only inference is passed on, not ${request.method} ${url.pathname}.`);
    const call = screenRequest(this.#format, this.#options.upstream.allowsModel, url, await textOf(request));
    for (const name of call.dropped) this.#note(`Dropped the unknown field ${name}.`);
    this.#checkTokens();
    if (!isCount(call) && call.body.length >= this.#main.size)
      this.#main = { model: call.model, size: call.body.length };

    try {
      const reply = await this.#send(call, request.headers);
      if (reply.ok) return await this.#relay(call, reply, respond);
      // A provider's complaint about a key can quote a part of it.
      const text = (await reply.text()).replaceAll(this.#options.upstream.key, '[key]');
      this.#fail(call, reply.status, text);
      if (causeOf(reply.status, text) === 'key') respond(errorReply(reply.status, 'The provider refused the key.'));
      else respond(new Response(text, { status: reply.status, headers: pick(reply.headers, REPLY_HEADERS) }));
    } catch (error) {
      this.#fail(call, 0, messageOf((error as Error).cause ?? error));
      respond(errorReply(502, 'The provider could not be reached.'));
    }
  }

  #checkTokens(): void {
    const { tokenLimit, tokensUsed = 0, budget } = this.#options;
    try {
      checkTokenLimit(tokensUsed + this.spent.input + this.spent.output, tokenLimit);
      budget?.check();
    } catch (error) {
      this.#halt.abort(error);
    }
    this.halted.throwIfAborted();
    this.#closing.signal.throwIfAborted();
  }

  #send({ path, body }: ScreenedRequest, given: Headers): Promise<Response> {
    const { format, baseUrl, key, headers } = this.#options.upstream;
    return this.#options.fetch(baseUrl.replace(/\/+$/, '') + (format === 'openai' ? path.slice('/v1'.length) : path), {
      method: 'POST',
      body,
      headers: {
        ...pick(given, REQUEST_HEADERS),
        ...headers,
        ...this.#format.keyHeader(key),
        'content-type': 'application/json',
      },
      redirect: 'error',
      signal: this.#closing.signal,
    });
  }

  /** Reads to the end even if the agent hangs up, since the count comes last, and hanging up must not make a call free. */
  async #relay(call: ScreenedRequest, reply: Response, respond: (response: Response) => void): Promise<void> {
    const meter = replyMeter(this.#format, /event-stream/.test(reply.headers.get('content-type') ?? ''));
    let toAgent: ReadableStreamDefaultController<Uint8Array> | undefined;
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        toAgent = controller;
      },
      cancel() {
        toAgent = undefined;
      },
    });
    respond(new Response(body, { headers: pick(reply.headers, REPLY_HEADERS) }));

    let brokenBy: string | undefined;
    try {
      for await (const bytes of (reply.body ?? []) as AsyncIterable<Uint8Array>) {
        meter.feed(bytes);
        toAgent?.enqueue(bytes);
      }
    } catch (error) {
      brokenBy = `The reply broke off: ${messageOf(error)}`;
    }
    const { usage, error = brokenBy } = meter.read();
    if (!isCount(call) && (usage || !error || this.#closing.signal.aborted)) this.#count(call, usage);
    if (error) this.#fail(call, 0, error);
    else if (this.#isMain(call)) this.#failure = undefined;
    toAgent?.close();
  }

  #count({ model, body }: ScreenedRequest, given: Usage | undefined): void {
    if (!given) this.#note('A reply gave no count of tokens, so its input was estimated.');
    const usage = given ?? { input: Math.ceil(body.length / CHARACTERS_PER_TOKEN), output: 0 };
    const { calls = 0, input = 0, output = 0 } = this.tallies.get(model) ?? {};
    this.tallies.set(model, { calls: calls + 1, input: input + usage.input, output: output + usage.output });
    this.#tokens.spend(usage);
    this.#options.budget?.spend(usage);
  }

  #fail(call: ScreenedRequest, status: number, message: string): void {
    if (this.#closing.signal.aborted) return;
    this.#lastError = message.slice(0, 500);
    // The agent wrote the request, and must not escape a score by writing one that the provider rejects.
    if (!this.#isMain(call) || ['rejected', 'too-long', 'setting'].includes(causeOf(status, message))) return;
    const outage = failureOf(call.model, { status, message });
    this.#failure = { outage, inARow: (this.#failure?.inARow ?? 0) + 1 };
    // Some agents would retry until the deadline.
    if (outage.lasting || this.#failure.inARow > HTTP_RETRIES) this.#halt.abort(outage);
  }

  #isMain(call: ScreenedRequest): boolean {
    return call.model === this.#main.model && !isCount(call);
  }

  #refuse(error: unknown): Response {
    const isProbe = error instanceof Refusal && error.kind === 'not-found';
    if (error instanceof Refusal) this.#note(`Refused: ${error.message}`);
    if (!isProbe) this.#lastError = messageOf(error);
    // Not 403, which agents take for a wrong key.
    return errorReply(isProbe ? 404 : 400, messageOf(error));
  }

  #note(text: string): void {
    if (this.notes.size < MOST_NOTES) this.notes.add(text.slice(0, 200));
  }
}

/** The error is no `Outage`, since passing the limit is the agent's fault. */
export function checkTokenLimit(used: number, limit: number): void {
  if (used >= limit) throw new Error(`The agent has used its ${limit.toLocaleString('en-US')} tokens.`);
}

const isCount = ({ path }: ScreenedRequest): boolean => /(\/count_tokens|:countTokens)(\?|$)/.test(path);

const pick = (headers: Headers, names: string[]): Record<string, string> =>
  Object.fromEntries([...headers].filter(([name]) => names.includes(name)));

/** In a form that the SDKs of all three providers read. */
const errorReply = (status: number, message: string): Response =>
  Response.json({ type: 'error', error: { type: 'invalid_request_error', code: status, message } }, { status });

async function textOf({ body }: Request): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > LARGEST_REQUEST)
      throw new Refusal('too-large', `A request may have ${LARGEST_REQUEST / 2 ** 20} MB at most.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
