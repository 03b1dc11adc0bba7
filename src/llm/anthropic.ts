import Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import { z } from 'zod';
import type { Image } from './model.ts';
import { type Completion, HTTP_RETRIES, type Provider, type ProviderSettings } from './provider.ts';
import { providerFetch } from './provider-fetch.ts';

const STOPS: Partial<Record<string, Completion['stop']>> = {
  refusal: 'refused',
  max_tokens: 'cut-off',
  model_context_window_exceeded: 'context-full',
  schema_enforcement_failed: 'cut-off',
};

const tokens = z.number().catch(0);

/** The SDK passes on whatever a server sends. */
const messageSchema = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().default('') })),
  stop_reason: z.string().nullish(),
  stop_details: z.object({ category: z.string().nullish(), explanation: z.string().nullish() }).nullish(),
  usage: z.object({
    input_tokens: tokens,
    cache_creation_input_tokens: tokens,
    cache_read_input_tokens: tokens,
    output_tokens: tokens,
  }),
});

const imageBlock = ({ mediaType, base64 }: Image): Anthropic.ImageBlockParam => ({
  type: 'image',
  source: { type: 'base64', media_type: mediaType, data: base64 },
});

/** The Messages API takes no temperature. */
export function anthropicProvider(settings: ProviderSettings): Provider {
  const { apiKey, baseUrl: baseURL, timeoutMs: timeout } = settings;
  const client = new Anthropic({
    apiKey,
    authToken: null,
    baseURL,
    timeout,
    maxRetries: HTTP_RETRIES,
    fetch: providerFetch,
  });

  return async ({ system, prompt, images = [], schema, signal }) => {
    const reply = await client.messages.create(
      {
        model: settings.name,
        system,
        messages: [
          {
            role: 'user',
            content: images.length > 0 ? [...images.map(imageBlock), { type: 'text', text: prompt }] : prompt,
          },
        ],
        output_config: { format: zodOutputFormat(schema) },
        max_tokens: settings.maxOutputTokens,
      },
      { signal },
    );
    const { data: message } = messageSchema.safeParse(reply);
    if (!message) throw new Error("the answer is not a message of Anthropic's API. Is ANTHROPIC_BASE_URL right?");
    const { content, stop_reason: reason, stop_details: refusal, usage } = message;
    const cached = usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
    return {
      text: content.map((block) => (block.type === 'text' ? block.text : '')).join('') || (refusal?.explanation ?? ''),
      stop: STOPS[reason ?? ''] ?? 'done',
      category: refusal?.category ?? undefined,
      usage: { input: usage.input_tokens + cached, output: usage.output_tokens },
    };
  };
}
