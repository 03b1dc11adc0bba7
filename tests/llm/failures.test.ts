import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import { Agent, fetch, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { TokenBudget } from '../../src/llm/budget.ts';
import { connect } from '../../src/llm/connect.ts';
import { withinContext } from '../../src/llm/context.ts';
import { BadReply, TooLong, UnfitQuestion } from '../../src/llm/failure.ts';
import { sections } from '../../src/llm/model.ts';
import { openModel } from '../../src/platform/models.ts';
import { modelServer } from '../support/gym.ts';
import { holdsFor } from '../support/properties.ts';

const question = { purpose: 'rating', system: 'Rate.', prompt: 'This.', schema: z.object({ rating: z.int() }) };
const GOOD = { answer: { rating: 4 } };

async function open(provider, respond, variables = {}) {
  const { url, env, asked } = await modelServer(respond);
  for (const [name, value] of Object.entries({ ...env, ...variables })) vi.stubEnv(name, value);
  const settings = { baseUrl: `${url}/v1`, maxOutputTokens: 4000, timeoutMs: 600_000, budget: new TokenBudget() };
  return { url, asked, ask: connect(await openModel(`${provider}/m`, settings)).ask };
}

function kindOf(error) {
  if (error instanceof BadReply) return 'bad reply';
  if (error instanceof UnfitQuestion) return error instanceof TooLong ? 'too long' : 'unfit';
  return error.name === 'Outage' && (error.lasting ? 'lasting' : 'passing');
}

const openai = (message, code) => ({ error: { message, code } });
const anthropic = (type, message, details) => ({ type: 'error', error: { type, message, details } });
const completion = (choice, usage) => ({ choices: [{ message: { content: '{"rating":1}' }, ...choice }], usage });
const QUOTA = 'You exceeded your current quota, please check your plan and billing details.';

describe("a provider's error", () => {
  // biome-ignore format: a table
  it.each([
    ['OpenRouter, in a 200', 'passing', 200, openai('Upstream overloaded', 502), 'Upstream overloaded'],
    ['OpenRouter, in a choice', 'passing', 200, completion({ finish_reason: 'error', error: { code: 502, message: 'Disconnected' } }), 'Disconnected'],
    ['a bare finish_reason', 'passing', 200, completion({ finish_reason: 'error' }), 'no reason'],
    ['OpenRouter, no credit in a 200', 'lasting', 200, openai('Add more', 402), 'Add credit'],
    ['OpenRouter, moderation', 'unfit', 403, openai('Your input was flagged', 403), 'flagged'],
    ['OpenRouter, passing on an error', 'too long', 400, { error: { message: 'Provider returned error', metadata: { raw: 'prompt is too long' } } }, 'too long'],
    ['OpenAI, no credit', 'lasting', 429, openai(QUOTA, 'insufficient_quota'), 'Add credit'],
    ['OpenAI, a rate limit', 'passing', 429, openai('Rate limit reached. See https://platform.openai.com/account/billing', 'rate_limit_exceeded'), 'Rate limit'],
    ['OpenAI, a request above the rate limit', 'too long', 429, openai('Request too large for m on tokens per min', 'rate_limit_exceeded'), 'too large'],
    ['OpenAI, the context', 'too long', 400, openai('Input tokens exceed the configured limit', 'context_length_exceeded'), 'Input tokens'],
    ['OpenAI, a temperature', 'lasting', 400, openai("Unsupported value: 'temperature' does not support 0", 'unsupported_value'), 'temperature'],
    ['Gemini, a bad key', 'lasting', 400, [openai('API key not valid. Please pass a valid API key.', 400)], 'Check the key'],
    ['Gemini, a rate limit', 'passing', 429, [openai(QUOTA, 429)], 'quota'],
    ['Gemini, the context', 'too long', 400, [openai('The input token count (9) exceeds the maximum', 400)], 'token count'],
    ['llama.cpp, the context', 'too long', 400, openai('request (9 tokens) exceeds the available context size (8 tokens)', 400), 'context size'],
    ['llama.cpp, a picture', 'unfit', 500, openai('image input is not supported', 500), 'image'],
    ['Ollama, no such model', 'lasting', 404, { error: "model 'm' not found" }, 'not found'],
    ['a choice with no message', 'passing', 200, { choices: [{}] }, 'not a chat completion'],
    ['Anthropic, no credit', 'lasting', 400, anthropic('invalid_request_error', 'Your credit balance is too low'), 'Add credit'],
    ['Anthropic, a spending limit', 'lasting', 429, anthropic('rate_limit_error', 'No more', { error_code: 'enforced_spend_limit_reached' }), 'raise its limit'],
    ['Anthropic, the context', 'too long', 400, anthropic('invalid_request_error', 'prompt is too long: 9 tokens > 8 maximum'), '9 tokens'],
    ['Anthropic, overloaded', 'passing', 529, anthropic('overloaded_error', 'Overloaded'), 'Overloaded'],
    ['Anthropic, in a 200', 'passing', 200, anthropic('api_error', 'Internal'), 'Internal'],
    ['Anthropic, malformed', 'passing', 200, { type: 'message' }, "not a message of Anthropic's API"],
  ])('%s is %s', async (name, kind, status, body, words) => {
    const { ask, asked } = await open(name.startsWith('Anthropic') ? 'anthropic' : 'compatible', () => ({ status, body }));
    const error = await ask(question).catch((error) => error);
    expect([kindOf(error), error.message]).toEqual([kind, expect.stringContaining(words)]);
    if (kind !== 'passing') expect(asked).toHaveLength(1);
  });

  it('that came with status 200 is retried', async () => {
    const replies = [{ status: 200, body: completion({ finish_reason: 'error' }) }, GOOD];
    expect(await (await open('openai', () => replies.shift())).ask(question)).toEqual({ rating: 4 });
  });
});

it.each(['openai', 'anthropic'])("a call to %s outlasts fetch's own limit", async (provider) => {
  // Node's limit of 300 s, scaled down. Undici checks it about once a second.
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  let control = null;
  const { ask, url, asked } = await open(provider, async ({ model }) => {
    if (model === 'control') return 'stall';
    control ??= fetch(url, { method: 'POST', body: '{"model":"control","messages":[{"content":""}]}' })
      .then((response) => response.text())
      .catch(({ cause }) => cause.code);
    await control;
    await pause(100);
    return GOOD;
  });
  expect(await ask(question)).toEqual({ rating: 4 });
  expect(await control).toMatch(/UND_ERR_\w+_TIMEOUT/);
  expect(asked.filter(({ model }) => model === 'm')).toHaveLength(1);
});

it("names the category of Anthropic's refusal", async () => {
  const details = { type: 'refusal', category: 'cyber', explanation: 'Declined.' };
  const body = { content: [], stop_reason: 'refusal', stop_details: details, usage: { input_tokens: 9 } };
  await expect((await open('anthropic', () => ({ status: 200, body }))).ask(question)).rejects.toMatchObject({
    message: 'The reply of anthropic/m was a refusal (cyber).',
    reply: 'Declined.',
  });
});

it.each(['compatible', 'anthropic'])('checks bounds on our side, and sends none to %s', async (provider) => {
  const schema = z.object({ maximum: z.int().min(1).max(5), notes: z.array(z.string().min(1).max(2000)).max(3) });
  const { ask, asked } = await open(provider, () => ({ answer: { maximum: 6, notes: [] } }));
  await expect(ask({ ...question, schema })).rejects.toThrow('did not fit');
  expect(asked[0].fields).toEqual(['maximum', 'notes']);
  expect(JSON.stringify(asked[0].body)).not.toMatch(/"(min|max)(imum|Length|Items)":-?\d/);
});

it.each([
  ['openai', ['secret', 'Bearer other']],
  ['compatible', [undefined, 'Bearer own']],
])('sends OPENAI_CUSTOM_HEADERS only to OpenAI: %s', async (provider, sent) => {
  const env = { OPENAI_CUSTOM_HEADERS: 'X-Gateway: secret\nAuthorization: Bearer other', COMPATIBLE_API_KEY: 'own' };
  const { ask, asked } = await open(provider, () => GOOD, env);
  await ask(question);
  expect([asked[0].headers['x-gateway'], asked[0].headers.authorization]).toEqual(sent);
});

describe('a full context', () => {
  const WORDS = 'The ferry left at nine. ';

  it.each([
    ['a prompt that was cut to half of the context', 700, [2050, 9], 'stop', 'too long'],
    ['a prompt that was cut to the context', 2000, [4096, 9], 'stop', 'too long'],
    ['a prompt that was read whole', 680, [4096, 9], 'stop', 'answered'],
    ['a server that counts no tokens', 2000, [0, 0], 'stop', 'answered'],
    ['a prompt that leaves no room for the reply', 680, [4090, 6], 'length', 'too long'],
    ['a reply that runs on to the end', 100, [610, 3486], 'length', 'bad reply'],
  ])('%s', async (_, sentences, [input, output], reason, outcome) => {
    const body = completion({ finish_reason: reason }, { prompt_tokens: input, completion_tokens: output });
    const { ask } = await open('compatible', () => ({ status: 200, body }));
    expect(await ask({ ...question, prompt: WORDS.repeat(sentences) }).then(() => 'answered', kindOf)).toBe(outcome);
  });

  function modelHolding(characters) {
    const prompts = [];
    const ask = async ({ prompt }) => {
      prompts.push(prompt);
      if (prompt.length > characters) throw new TooLong('No room.');
      return prompt;
    };
    return { prompts, ask: withinContext({ id: 'fake/m', ask }).ask };
  }

  it("trims a member's longest sections, and keeps the request, the latest line and the instruction", () =>
    holdsFor(50, fc.integer({ min: 2000, max: 20_000 }), fc.nat(3000), fc.nat(30_000), async (room, lines, size) => {
      const { ask, prompts } = modelHolding(room);
      const [Chat, Now] = [`Plan a trip.\n${WORDS.repeat(lines)}\nNo boats.`, `Choose. ${WORDS.repeat(30)}`];
      const prompt = sections({ Chat, Scratchpad: 'Two people.', Workspace: '🛶'.repeat(size), Now });
      const sent = await ask({ prompt });
      for (const kept of ['Plan a trip.', 'No boats.', 'Two people.', Now]) expect(sent).toContain(kept);
      expect([sent.isWellFormed(), sent === prompt]).toEqual([true, prompt.length <= room]);
      const tries = prompts.length;
      await ask({ prompt });
      expect(prompts).toHaveLength(tries + 1);
    }));

  it('gives up where not even a short prompt fits', () =>
    expect(modelHolding(500).ask({ prompt: WORDS.repeat(1000) })).rejects.toThrow('No room.'));
});
