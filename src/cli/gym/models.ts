import { TokenBudget } from '../../llm/budget.ts';
import type { ModelConnection } from '../../llm/connect.ts';
import { openModel } from '../../platform/models.ts';
import { tell } from '../output.ts';
import type { ModelOptions } from './options.ts';

/** Opens each model once, under one budget. */
export async function openModels(
  ids: (string | undefined)[],
  { baseUrl, temperature, maxOutputTokens, callTimeout, tokenBudget }: ModelOptions,
  budget: TokenBudget = new TokenBudget(tokenBudget),
): Promise<{ models: Map<string, ModelConnection>; budget: TokenBudget }> {
  const settings = {
    baseUrl,
    maxOutputTokens,
    budget,
    temperature: temperature === 'default' ? undefined : temperature,
    timeoutMs: Math.ceil(callTimeout * 1000),
  };
  const models = new Map<string, ModelConnection>();
  for (const id of new Set(ids)) if (id !== undefined) models.set(id, tellingOfRefusals(await openModel(id, settings)));
  return { models, budget };
}

/** Names each category of refusal once, since a member that is refused just loses its move. */
function tellingOfRefusals(connection: ModelConnection): ModelConnection {
  const told = new Set<string>();
  return {
    ...connection,
    async provider(question) {
      const completion = await connection.provider(question);
      const { stop, category = 'no category' } = completion;
      if (stop === 'refused' && !told.has(category)) {
        told.add(category);
        tell(`${connection.id} refused a request for ${question.purpose} (${category}).`);
      }
      return completion;
    },
  };
}
