import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** One request, whichever wire format it came in. */
export interface Asked {
  wire: 'openai' | 'anthropic';
  model: string;
  system: string;
  prompt: string;
  /** As `data:` URLs. */
  images: string[];
  /** The fields of the answer's schema. */
  fields: string[];
  headers: IncomingHttpHeaders;
  body: WireRequest;
}

export type Reply =
  /** `tokens` is what the call costs, in place of the usual 10 + 5. */
  | { answer: unknown; tokens?: number }
  | { text: string; stop?: 'refusal' | 'length' }
  | { status: number; headers?: Record<string, string> }
  /** Any response, as a provider would send it. */
  | { status: number; body: unknown }
  /** Headers, and then nothing. */
  | 'stall';

interface WirePart {
  text?: string;
  image_url?: { url: string };
  source?: { media_type: string; data: string };
}

interface WireRequest {
  model: string;
  system?: string;
  messages: { content: string | WirePart[] }[];
  response_format?: { json_schema: { schema: { properties: object } } };
  output_config?: { format: { schema: { properties: object } } };
}

export interface ModelServer {
  url: string;
  /** Points both SDKs here. */
  env: Record<string, string>;
  asked: Asked[];
  close(): void;
}

/** A loopback stand-in for OpenAI's and Anthropic's services, for tests and benchmarks. Each call costs 10 + 5 tokens. */
export async function startModelServer(respond: (asked: Asked) => Reply | Promise<Reply>): Promise<ModelServer> {
  const asked: Asked[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as WireRequest;
    const messages = body.messages.map(({ content }) => (typeof content === 'string' ? [{ text: content }] : content));
    const last: WirePart[] = messages[messages.length - 1];
    const question: Asked = {
      wire: request.url === '/v1/messages' ? 'anthropic' : 'openai',
      model: body.model,
      system: body.system ?? textIn(messages[0]),
      prompt: textIn(last),
      images: last.flatMap(({ image_url, source }) =>
        source ? `data:${source.media_type};base64,${source.data}` : (image_url?.url ?? []),
      ),
      fields: Object.keys((body.response_format?.json_schema ?? body.output_config?.format)?.schema.properties ?? {}),
      headers: request.headers,
      body,
    };
    asked.push(question);
    send(response, question.wire, await respond(question));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: 'openai-key',
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'anthropic-key',
  };
  return { url, env, asked, close: () => server.close().closeAllConnections() };
}

const textIn = (parts: WirePart[]): string => parts.map(({ text }) => text ?? '').join('');

function send(response: ServerResponse, wire: Asked['wire'], reply: Reply): void {
  response.setHeader('content-type', 'application/json');
  if (reply === 'stall') {
    response.flushHeaders();
  } else if ('body' in reply) {
    response.writeHead(reply.status, { 'retry-after-ms': '1' }).end(JSON.stringify(reply.body));
  } else if ('status' in reply) {
    response
      .writeHead(reply.status, reply.headers)
      .end(JSON.stringify({ error: { message: `status ${reply.status}` } }));
  } else {
    const { text, stop } = 'answer' in reply ? { text: JSON.stringify(reply.answer), stop: undefined } : reply;
    const input = (('tokens' in reply && reply.tokens) || 15) - 5;
    response.end(JSON.stringify((wire === 'openai' ? chatCompletion : message)(text, input, stop)));
  }
}

const chatCompletion = (text: string, input: number, stop?: string): object => ({
  object: 'chat.completion',
  choices: [
    {
      index: 0,
      message: {
        role: 'assistant',
        content: stop === 'refusal' ? null : text,
        refusal: stop === 'refusal' ? text : null,
      },
      finish_reason: stop === 'length' ? 'length' : 'stop',
    },
  ],
  usage: { prompt_tokens: input, completion_tokens: 5 },
});

const message = (text: string, input: number, stop?: string): object => ({
  type: 'message',
  role: 'assistant',
  content: [{ type: 'text', text }],
  stop_reason: stop === 'length' ? 'max_tokens' : (stop ?? 'end_turn'),
  usage: { input_tokens: input - 4, cache_read_input_tokens: 3, cache_creation_input_tokens: 1, output_tokens: 5 },
});
