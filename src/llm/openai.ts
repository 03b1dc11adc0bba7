import OpenAI, { type ClientOptions } from 'openai';
import { zodResponseFormat } from 'openai/helpers/zod';
import { z } from 'zod';
import type { Image } from './model.ts';
import { type Completion, HTTP_RETRIES, type Provider, type ProviderSettings } from './provider.ts';
import { providerFetch } from './provider-fetch.ts';

interface OpenAiSettings extends ProviderSettings {
  /** Only for OpenAI itself. */
  account?: Pick<ClientOptions, 'organization' | 'project'>;
}

const tokens = z.number().catch(0);

const choiceSchema = z.object({
  message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
  finish_reason: z.string().nullish(),
});

/** The SDK passes on whatever a server sends. */
const completionSchema = z.object({
  choices: z.array(choiceSchema).min(1),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullish(),
});

/** Chat Completions rather than Responses, because it is what compatible servers speak. */
export function openAiProvider(settings: OpenAiSettings): Provider {
  const { apiKey, baseUrl: baseURL, timeoutMs: timeout, account } = settings;
  // The SDK adds headers from the environment, such as OPENAI_CUSTOM_HEADERS, so other servers get only these.
  const headers = { accept: 'application/json', 'content-type': 'application/json', authorization: `Bearer ${apiKey}` };
  const fetch: typeof providerFetch = (url, init) => providerFetch(url, account ? init : { ...init, headers });
  const client = new OpenAI({ ...account, apiKey, baseURL, timeout, fetch, maxRetries: HTTP_RETRIES });

  return async ({ purpose, system, prompt, images = [], schema, signal }) => {
    const reply = await client.chat.completions.create(
      {
        model: settings.name,
        messages: [
          { role: 'system', content: system },
          {
            role: 'user',
            content: images.length > 0 ? [...images.map(imagePart), { type: 'text', text: prompt }] : prompt,
          },
        ],
        response_format: withoutBounds(zodResponseFormat(schema, purpose)),
        max_completion_tokens: settings.maxOutputTokens,
        temperature: settings.temperature,
      },
      { signal },
    );
    const { data } = completionSchema.safeParse(reply);
    if (!data) throw new Error('the answer is not a chat completion. Does the base URL end in /v1?');
    const [choice] = data.choices;
    const usage = { input: data.usage?.prompt_tokens ?? 0, output: data.usage?.completion_tokens ?? 0 };
    const text = choice.message.refusal || choice.message.content || '';
    return { text, stop: stopOf(choice, usage.output < settings.maxOutputTokens), usage };
  };
}

const BOUND = /^((min|max)(imum|Length|Items)|exclusiveM(in|ax)imum|multipleOf|pattern|format)$/;

/** Azure and llama.cpp refuse some bounds, so they are checked only on the reply. A field of such a name is an object. */
const withoutBounds = <Format>(format: Format): Format =>
  JSON.parse(JSON.stringify(format), (key, value) =>
    BOUND.test(key) && typeof value !== 'object' ? undefined : value,
  );

const imagePart = ({ mediaType, base64 }: Image): OpenAI.ChatCompletionContentPartImage => ({
  type: 'image_url',
  image_url: { url: `data:${mediaType};base64,${base64}` },
});

function stopOf(choice: z.output<typeof choiceSchema>, isUnderOutputLimit: boolean): Completion['stop'] {
  if (choice.message.refusal || choice.finish_reason === 'content_filter') return 'refused';
  if (choice.finish_reason !== 'length') return 'done';
  return isUnderOutputLimit ? 'context-full' : 'cut-off';
}
