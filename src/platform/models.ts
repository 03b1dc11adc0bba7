import type { TokenBudget } from '../llm/budget.ts';
import type { ModelConnection } from '../llm/connect.ts';
import type { Provider, ProviderSettings } from '../llm/provider.ts';

export interface ModelSettings extends Pick<ProviderSettings, 'maxOutputTokens' | 'temperature' | 'timeoutMs'> {
  /** The server of the `compatible` provider. */
  baseUrl?: string;
  budget: TokenBudget;
}

/** Each provider's variables are those that its own SDK reads. */
const ACCOUNTS = {
  openai: {
    keyVariable: 'OPENAI_API_KEY',
    keyPage: 'https://platform.openai.com/api-keys',
    urlVariable: 'OPENAI_BASE_URL',
    url: 'https://api.openai.com/v1',
  },
  anthropic: {
    keyVariable: 'ANTHROPIC_API_KEY',
    keyPage: 'https://console.anthropic.com/settings/keys',
    urlVariable: 'ANTHROPIC_BASE_URL',
    url: 'https://api.anthropic.com',
  },
  google: {
    keyVariable: 'GEMINI_API_KEY',
    keyPage: 'https://aistudio.google.com/apikey',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    url: 'https://generativelanguage.googleapis.com',
  },
};

export type ProviderName = keyof typeof ACCOUNTS | 'compatible';

export interface Account {
  apiKey: string;
  baseUrl: string;
  /** Only for OpenAI itself. */
  account?: { organization?: string; project?: string };
}

/** `user` is what needs the key, for the message if it is missing. `baseUrl` is the server of `compatible`. */
export function accountAt(provider: ProviderName, user: string, baseUrl?: string): Account {
  const { env } = process;
  if (provider === 'compatible') {
    if (!baseUrl) throw new Error(`${user} needs --base-url, such as http://localhost:11434/v1 for Ollama.`);
    // Its own variable, so that an OpenAI key never goes to another host.
    return { apiKey: env.COMPATIBLE_API_KEY || 'none', baseUrl };
  }
  const { keyVariable, keyPage, urlVariable, url } = ACCOUNTS[provider];
  const apiKey = env[keyVariable]?.trim();
  if (!apiKey) throw new Error(`${user} needs ${keyVariable}. Keys are issued at ${keyPage}.`);
  const account = { organization: env.OPENAI_ORG_ID?.trim(), project: env.OPENAI_PROJECT_ID?.trim() };
  return { apiKey, baseUrl: env[urlVariable]?.trim() || url, ...(provider === 'openai' && { account }) };
}

export function parseModelId(id: string): { provider: ProviderName; name: string } {
  const [, provider = '', name] = /^([^/]+)\/(.+)$/.exec(id) ?? [];
  if (provider !== 'compatible' && !Object.hasOwn(ACCOUNTS, provider))
    throw new Error(
      `Write the model "${id}" as openai/NAME, anthropic/NAME, google/NAME, or compatible/NAME with --base-url.`,
    );
  return { provider: provider as ProviderName, name };
}

/** Each SDK loads only if it is used. Gemini is asked through its copy of OpenAI's API. */
async function providerOf(provider: ProviderName, settings: ProviderSettings & Account): Promise<Provider> {
  if (provider === 'anthropic') return (await import('../llm/anthropic.ts')).anthropicProvider(settings);
  const baseUrl = provider === 'google' ? `${settings.baseUrl.replace(/\/+$/, '')}/v1beta/openai` : settings.baseUrl;
  return (await import('../llm/openai.ts')).openAiProvider({ ...settings, baseUrl });
}

/** Checks the name and the key. Nothing is sent until the first question. */
export async function openModel(id: string, { budget, ...settings }: ModelSettings): Promise<ModelConnection> {
  const { provider, name } = parseModelId(id);
  const account = accountAt(provider, id, settings.baseUrl);
  return {
    id,
    budget,
    timeoutMs: settings.timeoutMs,
    provider: await providerOf(provider, { ...settings, ...account, name }),
  };
}
