import { Outage } from '../core/errors.ts';
import type { Question } from './model.ts';

export interface Usage {
  /** Cached tokens included. */
  input: number;
  output: number;
}

export interface Completion {
  text: string;
  stop: 'done' | 'cut-off' | 'refused';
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

/** HTTP statuses that a retry will not change: a wrong key, no access, or no such model. */
const LASTING_STATUSES = [401, 403, 404];

/** HTTP statuses that refuse one question, as for a prompt that is too long or a picture that cannot be opened. */
const REJECTING_STATUSES = [400, 413, 422];

/** The provider will not take this question, however often it is sent. */
export class RejectedQuestion extends Outage {}

export function outageOf(modelId: string, error: unknown): Outage {
  const { status = 0, message } = error as { status?: number; message: string };
  const text = `${modelId} failed: ${message.slice(0, 500)}`;
  return REJECTING_STATUSES.includes(status)
    ? new RejectedQuestion(text)
    : new Outage(text, LASTING_STATUSES.includes(status));
}
