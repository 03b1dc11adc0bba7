import { TokenBudget } from '../../llm/budget.ts';
import type { ModelConnection } from '../../llm/connect.ts';
import { openModel } from '../../platform/models.ts';
import type { ModelOptions } from './options.ts';

/** Opens each model once, under one budget. */
export async function openModels(
  ids: (string | undefined)[],
  { baseUrl, temperature, maxOutputTokens, callTimeout, tokenBudget }: ModelOptions,
): Promise<{ models: Map<string, ModelConnection>; budget: TokenBudget }> {
  const budget = new TokenBudget(tokenBudget);
  const settings = {
    baseUrl,
    maxOutputTokens,
    budget,
    temperature: temperature === 'default' ? undefined : temperature,
    timeoutMs: Math.ceil(callTimeout * 1000),
  };
  const models = new Map<string, ModelConnection>();
  for (const id of new Set(ids)) if (id !== undefined) models.set(id, await openModel(id, settings));
  return { models, budget };
}
