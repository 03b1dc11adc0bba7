import type { Question } from './model.ts';

export interface Usage {
  /** Cached tokens included. */
  input: number;
  output: number;
}

export interface Completion {
  text: string;
  /** `cut-off` is at the output limit, and `context-full` before it. */
  stop: 'done' | 'cut-off' | 'context-full' | 'refused';
  /** The provider's category for a refusal. */
  category?: string;
  usage: Usage;
}

/** One request in a provider's wire format. Its SDK retries rate limits and server errors. */
export type Provider = (question: Question<unknown>) => Promise<Completion>;

export interface ProviderSettings {
  name: string;
  apiKey: string;
  baseUrl?: string;
  maxOutputTokens: number;
  temperature?: number;
  timeoutMs: number;
}

export const HTTP_RETRIES = 4;
