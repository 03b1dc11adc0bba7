import type { TokenBudget } from '../llm/budget.ts';
import type { ModelConnection } from '../llm/connect.ts';
import type { Provider, ProviderSettings } from '../llm/provider.ts';

export interface ModelSettings extends Pick<ProviderSettings, 'maxOutputTokens' | 'temperature' | 'timeoutMs'> {
  /** The server of the `compatible` provider. */
  baseUrl?: string;
  budget: TokenBudget;
}

function keyIn(variable: string, id: string, page: string): string {
  const key = process.env[variable]?.trim();
  if (!key) throw new Error(`${id} needs ${variable}. Keys are issued at ${page}.`);
  return key;
}

/** Each SDK loads only if it is used. */
const PROVIDERS: Record<string, (id: string, settings: Omit<ProviderSettings, 'apiKey'>) => Promise<Provider>> = {
  async openai(id, settings) {
    const apiKey = keyIn('OPENAI_API_KEY', id, 'https://platform.openai.com/api-keys');
    return (await import('../llm/openai.ts')).openAiProvider({
      ...settings,
      apiKey,
      baseUrl: process.env.OPENAI_BASE_URL,
      account: { organization: process.env.OPENAI_ORG_ID?.trim(), project: process.env.OPENAI_PROJECT_ID?.trim() },
    });
  },
  async anthropic(id, settings) {
    const apiKey = keyIn('ANTHROPIC_API_KEY', id, 'https://console.anthropic.com/settings/keys');
    const baseUrl = process.env.ANTHROPIC_BASE_URL;
    return (await import('../llm/anthropic.ts')).anthropicProvider({ ...settings, apiKey, baseUrl });
  },
  async compatible(id, settings) {
    if (!settings.baseUrl) throw new Error(`${id} needs --base-url, such as http://localhost:11434/v1 for Ollama.`);
    // Its own variable, so that an OpenAI key never goes to another host.
    const apiKey = process.env.COMPATIBLE_API_KEY || 'none';
    return (await import('../llm/openai.ts')).openAiProvider({ ...settings, apiKey });
  },
};

/** Checks the name and the key. Nothing is sent until the first question. */
export async function openModel(id: string, { budget, ...settings }: ModelSettings): Promise<ModelConnection> {
  const [, provider = '', name] = /^([^/]+)\/(.+)$/.exec(id) ?? [];
  if (!Object.hasOwn(PROVIDERS, provider))
    throw new Error(`Write the model "${id}" as openai/NAME, anthropic/NAME, or compatible/NAME with --base-url.`);
  return { id, budget, timeoutMs: settings.timeoutMs, provider: await PROVIDERS[provider](id, { ...settings, name }) };
}
