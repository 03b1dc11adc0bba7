import { describe, expect, test } from 'vitest';
import { agentModel, CALL_COST } from '../../scripts/agent-model.ts';
import { isOutage } from '../../src/core/errors.ts';
import { TokenBudget } from '../../src/llm/budget.ts';
import { ModelProxy } from '../../src/llm/proxy/model-proxy.ts';

const KEY = 'the-real-key';
const PATHS = {
  anthropic: '/v1/messages',
  openai: '/v1/responses',
  google: '/v1beta/models/allowed:streamGenerateContent?alt=sse',
};

/** A proxy whose provider is a function of the test's. Nothing goes over a network. */
function proxyTo(format, provider = agentModel(() => ({ say: 'Hello.' })).handle, options = {}) {
  const sent = [];
  const baseUrl = `https://provider.invalid${format === 'openai' ? '/v1' : ''}`;
  const proxy = new ModelProxy({
    upstream: { format, baseUrl, key: KEY, allowsModel: (name) => name.startsWith('allowed') },
    tokenLimit: 1e6,
    async fetch(url, init) {
      sent.push({ url, ...init });
      return provider(new Request(url, init));
    },
    ...options,
  });
  const open = (body, { path = PATHS[format], ...init } = {}) => {
    const text = typeof body === 'string' ? body : JSON.stringify({ model: 'allowed', ...body });
    return proxy.handle(new Request(`http://127.0.0.1${path}`, { method: 'POST', body: text, ...init }));
  };
  async function post(...args) {
    const response = await open(...args);
    return { status: response.status, text: await response.text() };
  }
  return { proxy, sent, open, post };
}

const events = (...data) =>
  new Response(data.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''), {
    headers: { 'content-type': 'text/event-stream' },
  });

describe.each([
  ['anthropic', { 'x-api-key': KEY }],
  ['openai', { authorization: `Bearer ${KEY}` }],
  ['google', { 'x-goog-api-key': KEY }],
])('%s', (format, keyHeader) => {
  test("sends the real key and none of the agent's credentials, and counts cached and reasoning tokens", async () => {
    const { proxy, sent, post } = proxyTo(format);
    const headers = { authorization: 'Bearer own', 'x-api-key': 'own', 'x-goog-api-key': 'own', cookie: 'a=b' };
    expect((await post({}, { headers })).status).toBe(200);
    await post({});
    expect(sent[0].url).toBe(`https://provider.invalid${PATHS[format]}`);
    expect(sent[0].headers).toEqual({ ...keyHeader, 'content-type': 'application/json' });
    expect(proxy.spent).toEqual({ input: 2 * CALL_COST.input, output: 2 * CALL_COST.output });
    expect([...proxy.tallies]).toEqual([['allowed', { calls: 2, input: 2000, output: 100 }]]);
  });

  test('passes no other route, method or model, and nothing that is not a JSON object', async () => {
    const { sent, post } = proxyTo(format);
    const paths = [
      '/v1/files',
      '/v1/messages/batches',
      '/v1/responses/resp_1',
      '/v1beta/cachedContents',
      '/v1/messages/../files',
    ];
    for (const path of paths) expect((await post({}, { path })).status).toBe(404);
    expect((await post({}, { method: 'PUT' })).status).toBe(404);
    for (const model of ['other', 'allowed-search-preview'])
      expect((await post({ model }, { path: PATHS[format].replace('allowed', model) })).text).toContain(
        'is not allowed',
      );
    for (const body of ['{"model":', '[]', 'null']) expect((await post(body)).text).toContain('must be a JSON object');
    expect(sent).toEqual([]);
  });
});

const ADDRESS = 'https://example.invalid/a';
const inMessage = (part) => ({ messages: [{ role: 'user', content: [part] }] });
const inInput = (part) => ({ input: [{ role: 'user', content: [part] }] });

test.each([
  ['anthropic', { tools: [{ type: 'web_search_20250305', name: 'web_search' }] }],
  ['anthropic', { tools: [{ type: 'code_execution_20250825', name: 'code_execution' }] }],
  ['anthropic', { tools: [{ type: 'a_tool_of_next_year', name: 'new' }] }],
  ['anthropic', { mcp_servers: [{ type: 'url', url: ADDRESS, name: 'a' }] }],
  ['anthropic', inMessage({ type: 'image', source: { type: 'url', url: ADDRESS } })],
  [
    'anthropic',
    inMessage({ type: 'tool_result', content: [{ type: 'document', source: { type: 'file', file_id: 'f' } }] }),
  ],
  ['openai', { tools: [{ type: 'web_search' }] }],
  ['openai', { tools: [{ type: 'namespace', name: 'n', tools: [{ type: 'mcp', server_url: ADDRESS }] }] }],
  ['openai', { input: [{ type: 'additional_tools', tools: [{ type: 'code_interpreter' }] }] }],
  ['openai', inInput({ type: 'input_image', image_url: ADDRESS })],
  ['openai', inInput({ type: 'input_file', file_url: ADDRESS })],
  ['openai', inMessage({ type: 'image_url', image_url: { url: ADDRESS } })],
  ['openai', { previous_response_id: 'resp_of_another_session' }],
  ['openai', { input: [{ type: 'item_reference', id: 'msg_1' }] }],
  ['openai', { input: [{ id: 'msg_1' }] }],
  ['openai', { prompt: { id: 'stored' } }],
  ['openai', { web_search_options: {} }],
  ['google', { tools: [{ googleSearch: {} }] }],
  ['google', { tools: { functionDeclarations: [], url_context: {} } }],
  ['google', { contents: [{ parts: [{ fileData: { fileUri: ADDRESS } }] }] }],
  ['google', { contents: [{ parts: [{ functionResponse: { parts: [{ file_data: { file_uri: ADDRESS } }] } }] }] }],
  ['google', { cachedContent: 'cachedContents/1' }],
])('refuses what would make %s fetch or run something: %j', async (format, body) => {
  const { proxy, sent, post } = proxyTo(format);
  expect((await post(body)).status).toBe(400);
  expect(sent).toEqual([]);
  expect([...proxy.notes]).toEqual([expect.stringMatching(/^Refused: .*provider/)]);
});

const SCHEMA = { properties: { source: { type: 'string' }, file_url: {}, fileData: {}, tools: {} } };
const ARGUMENTS = { source: { type: 'url' }, fileData: ADDRESS, tools: ['saw'] };

test.each([
  [
    'anthropic',
    { tools: [{ name: 'Read', input_schema: SCHEMA }], ...inMessage({ type: 'tool_use', input: ARGUMENTS }) },
  ],
  ['anthropic', inMessage({ type: 'image', source: { type: 'base64', data: 'AA==' } })],
  [
    'openai',
    { tools: [{ type: 'function', parameters: SCHEMA }], ...inInput({ image_url: 'data:image/png;base64,AA==' }) },
  ],
  [
    'google',
    {
      tools: [{ functionDeclarations: [{ parametersJsonSchema: SCHEMA }] }],
      contents: [{ parts: [{ functionCall: { args: ARGUMENTS } }] }],
    },
  ],
])("passes %s the agent's own tools and pictures unchanged: %j", async (format, body) => {
  const { sent, post } = proxyTo(format);
  expect((await post(body)).status).toBe(200);
  expect(JSON.parse(sent[0].body)).toMatchObject(body);
});

test('sends only what it has read: no repeated name, unknown field or query', async () => {
  const { proxy, sent, post } = proxyTo('anthropic');
  const body = '{"model":"other","model":"allowed","tools":[{"type":"web_search_1"}],"tools":[],"fallbacks":["other"]}';
  await post(body, { path: '/v1/messages?beta=true&key=own' });
  expect(sent[0]).toMatchObject({
    url: 'https://provider.invalid/v1/messages?beta=true',
    body: '{"model":"allowed","tools":[]}',
  });
  expect([...proxy.notes]).toEqual(['Dropped the unknown field fallbacks.']);
});

test('refuses a request that is too large or too deep', async () => {
  const { sent, post } = proxyTo('anthropic');
  expect((await post(' '.repeat(32 * 2 ** 20 + 1))).text).toContain('32 MB at most');
  expect((await post(`{"model":"allowed","system":${'['.repeat(1000)}${']'.repeat(1000)}}`)).text).toContain('nested');
  expect(sent).toEqual([]);
});

describe('tokens', () => {
  test.each([
    ['anthropic', '/v1/messages', { usage: { input_tokens: 4, cache_read_input_tokens: 3, output_tokens: 2 } }],
    ['openai', '/v1/chat/completions', { usage: { prompt_tokens: 7, completion_tokens: 2 } }],
    [
      'google',
      '/v1beta/models/allowed:streamGenerateContent',
      [1, 2].map((n) => ({ usageMetadata: { promptTokenCount: 7, candidatesTokenCount: n } })),
    ],
  ])('are counted in a reply of %s that is not a stream', async (format, path, reply) => {
    const { proxy, post } = proxyTo(format, () => Response.json(reply));
    expect(JSON.parse((await post({}, { path })).text)).toEqual(reply);
    expect(proxy.spent).toEqual({ input: 7, output: 2 });
  });

  test('are asked for in a streamed chat completion, and not charged for a count', async () => {
    const chat = proxyTo('openai', () =>
      events({ usage: null }, { usage: { prompt_tokens: 7, completion_tokens: 2 } }),
    );
    await chat.post({ stream: true, stream_options: { include_usage: false } }, { path: '/v1/chat/completions' });
    expect(JSON.parse(chat.sent[0].body).stream_options).toEqual({ include_usage: true });
    expect(chat.proxy.spent).toEqual({ input: 7, output: 2 });

    const count = proxyTo('anthropic', () => Response.json({ input_tokens: 99 }));
    expect((await count.post({}, { path: '/v1/messages/count_tokens' })).text).toBe('{"input_tokens":99}');
    expect(count.proxy.spent).toEqual({ input: 0, output: 0 });
  });

  test('are counted even if the agent hangs up before the count comes', async () => {
    const { readable, writable } = new TransformStream();
    const { proxy, open } = proxyTo(
      'openai',
      () => new Response(readable, { headers: { 'content-type': 'text/event-stream' } }),
    );
    await (await open({})).body.cancel();
    await events({ response: { usage: { input_tokens: 7, output_tokens: 2 } } }).body.pipeTo(writable);
    await proxy.close();
    expect(proxy.spent).toEqual({ input: 7, output: 2 });
  });

  test("past the session's limit are the agent's fault, and past the run's budget nobody's", async () => {
    const own = proxyTo('openai', undefined, { tokenLimit: 3000, tokensUsed: 1000 });
    const budget = new TokenBudget(2000);
    const shared = proxyTo('openai', undefined, { budget });
    for (const { post, sent } of [own, shared]) {
      expect([(await post({})).status, (await post({})).status, (await post({})).status]).toEqual([200, 200, 400]);
      expect(sent).toHaveLength(2);
    }
    expect(own.proxy.halted.reason).toMatchObject({ name: 'Error', message: 'The agent has used its 3,000 tokens.' });
    expect(isOutage(shared.proxy.halted.reason)).toBe(true);
    expect(budget.spent).toEqual({ input: 2000, output: 100 });
  });
});

describe("a provider's failure", () => {
  const failing = (status, message) => () => Response.json({ error: { message } }, { status });

  test('over a key halts the agent at once, and shows it no part of the key', async () => {
    const { proxy, post } = proxyTo('openai', failing(401, `Incorrect API key provided: ${KEY.slice(0, 8)}***`));
    expect((await post({})).text).not.toContain(KEY.slice(0, 8));
    expect(proxy.halted.reason).toMatchObject({ name: 'Outage', lasting: true });
  });

  test.each([
    ['a status', failing(529, 'Overloaded')],
    ['an event', () => events({ type: 'error', error: { type: 'overloaded_error' } })],
    ['no answer', () => Promise.reject(new Error('connection refused'))],
  ])('by %s is an outage until a call succeeds, and halts the agent the fifth time in a row', async (_, fail) => {
    let isDown = true;
    const { proxy, post } = proxyTo('anthropic', (request) => (isDown ? fail() : agentModel(() => {}).handle(request)));
    await post({});
    expect(proxy.outage).toMatchObject({ name: 'Outage', lasting: false });
    isDown = false;
    await post({});
    expect(proxy.outage).toBeUndefined();
    isDown = true;
    for (let call = 1; call <= 5; call++) {
      await post({});
      expect(proxy.halted.aborted).toBe(call === 5);
    }
    expect(proxy.spent).toEqual(CALL_COST);
  });

  test("is no outage if it is of a small call on the side, or of the agent's own bad request", async () => {
    const replies = [
      () => Response.json({ usage: { input_tokens: 1 } }),
      failing(404, 'no such model'),
      failing(400, 'prompt is too long'),
    ];
    const { proxy, post } = proxyTo('anthropic', () => replies.shift()());
    await post({ system: 'A long request. '.repeat(10) });
    await post({ model: 'allowed-small' });
    expect(await post({})).toMatchObject({ status: 400, text: expect.stringContaining('too long') });
    expect([proxy.outage, proxy.halted.aborted, proxy.model]).toEqual([undefined, false, 'allowed']);
  });
});
