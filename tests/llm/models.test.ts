import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { serveAgentModel } from '../../scripts/agent-model.ts';
import { anthropicProvider } from '../../src/llm/anthropic.ts';
import { TokenBudget } from '../../src/llm/budget.ts';
import { connect } from '../../src/llm/connect.ts';
import { openAiProvider } from '../../src/llm/openai.ts';
import { openModel } from '../../src/platform/models.ts';
import { modelServer } from '../support/gym.ts';

const question = {
  purpose: 'rating',
  system: 'Rate.',
  prompt: 'This.',
  schema: z.object({ rating: z.int().min(1).max(5) }),
};
const GOOD = { answer: { rating: 4 } };

it("asks Gemini through its copy of OpenAI's API, with its own key", async () => {
  const sent = [];
  const { env, close } = await serveAgentModel(
    {
      async handle({ url, headers }) {
        sent.push([new URL(url).pathname, headers.get('authorization')]);
        return Response.json({ choices: [{ message: { content: '{"rating":4}' } }] });
      },
    },
    'for-google',
  );
  onTestFinished(close);
  for (const name of ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY']) vi.stubEnv(name, env[name]);
  const model = await openModel('google/m', { maxOutputTokens: 10, timeoutMs: 60_000, budget: new TokenBudget() });
  expect(await connect(model).ask(question)).toEqual({ rating: 4 });
  expect(sent).toEqual([['/v1beta/openai/chat/completions', 'Bearer for-google']]);
});

describe.each([
  ['openai', openAiProvider, '/v1'],
  ['anthropic', anthropicProvider, ''],
])('through the %s SDK', (wire, createProvider, path) => {
  /** The last reply repeats. */
  async function modelReplying(replies, { timeoutMs = 60_000, limit } = {}) {
    const server = await modelServer(() => (replies.length > 1 ? replies.shift() : replies[0]));
    const provider = createProvider({
      name: 'm',
      apiKey: 'k',
      baseUrl: server.url + path,
      maxOutputTokens: 30_000,
      timeoutMs,
    });
    const [calls, budget] = [[], new TokenBudget(limit)];
    const { ask } = connect({ id: `${wire}/m`, provider, timeoutMs, budget }, (call) => calls.push(call));
    return { ask, calls, budget, asked: server.asked };
  }

  it('sends the schema, and stores the call with its tokens', async () => {
    const { ask, calls, asked } = await modelReplying([GOOD]);
    expect(await ask(question)).toEqual({ rating: 4 });
    expect(asked).toMatchObject([{ wire, model: 'm', system: 'Rate.', prompt: 'This.', fields: ['rating'] }]);
    expect(calls).toMatchObject([{ prompt: 'This.', response: '{"rating":4}', usage: { input: 10, output: 5 } }]);
  });

  it('gets past 429s and server errors', async () => {
    const headers = { 'retry-after-ms': '1' };
    const { ask, asked } = await modelReplying([{ status: 429, headers }, { status: 500, headers }, GOOD]);
    expect(await ask(question)).toEqual({ rating: 4 });
    expect(asked).toHaveLength(3);
  });

  it.each([
    [{ text: 'I cannot.', stop: 'refusal' }, /refusal/],
    [{ text: '{"rat', stop: 'length' }, /cut off/],
    [{ text: '' }, /empty/],
    [{ text: 'Four.' }, /not JSON/],
    [{ text: '{"rating":9}' }, /did not fit/],
  ])('tries three times on %j, and keeps the reply', async (reply, message) => {
    const { ask, budget, asked } = await modelReplying([reply]);
    await expect(ask(question)).rejects.toMatchObject({
      name: 'BadReply',
      reply: reply.text,
      message: expect.stringMatching(message),
    });
    expect(asked[1].prompt).toMatch(message);
    expect(budget.spent).toEqual({ input: 30, output: 15 });
  });

  it("takes an enum's value in another letter case at once, and leaves other text alone", async () => {
    const schema = z.object({
      claims: z.array(z.object({ relation: z.enum(['same', 'more general']), note: z.string() })),
    });
    const claims = (relation) => ({ claims: [{ relation, note: 'Same' }] });
    const { ask, asked } = await modelReplying([{ answer: claims('more General') }, { answer: claims('Other') }]);
    expect(await ask({ ...question, schema })).toEqual(claims('more general'));
    expect(asked).toHaveLength(1);
    await expect(ask({ ...question, schema })).rejects.toThrow('did not fit');
  });

  it('takes a good second reply, even in a code fence', async () => {
    const { ask } = await modelReplying([{ text: '' }, { text: '```json\n{"rating":2}\n```' }]);
    expect(await ask(question)).toEqual({ rating: 2 });
  });

  it.each([['stall'], [{ status: 429, headers: { 'retry-after': '30' } }]])(
    'gives up at its deadline on %j',
    async (reply) => {
      const { ask } = await modelReplying([reply], { timeoutMs: 300 });
      await expect(ask(question)).rejects.toMatchObject({
        name: 'Outage',
        message: `${wire}/m gave no answer in 0.3 s.`,
      });
    },
  );

  it('stops when its caller does', async () => {
    const { ask } = await modelReplying(['stall']);
    await expect(ask({ ...question, signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  it.each([
    [401, true],
    [429, false],
  ])('calls status %i an outage, lasting: %s', async (status, lasting) => {
    const { ask } = await modelReplying([{ status, headers: { 'retry-after-ms': '1' } }]);
    await expect(ask(question)).rejects.toMatchObject({ name: 'Outage', lasting });
  });

  it('sends nothing once the budget is spent', async () => {
    const { ask, asked } = await modelReplying([GOOD], { limit: 15 });
    await ask(question);
    await expect(ask(question)).rejects.toThrow('The budget of 15 tokens is spent.');
    expect(asked).toHaveLength(1);
  });
});

it.each([
  ['openai/m', ['org-1', 'proj-1']],
  ['compatible/m', [undefined, undefined]],
])('names the OpenAI account only to OpenAI: %s', async (id, sent) => {
  const { url, env, asked } = await modelServer(() => GOOD);
  for (const [name, value] of Object.entries({ ...env, OPENAI_ORG_ID: 'org-1', OPENAI_PROJECT_ID: 'proj-1' }))
    vi.stubEnv(name, value);
  const settings = { baseUrl: `${url}/v1`, maxOutputTokens: 100, timeoutMs: 60_000, budget: new TokenBudget() };
  await connect(await openModel(id, settings)).ask(question);
  expect([asked[0].headers['openai-organization'], asked[0].headers['openai-project']]).toEqual(sent);
});
