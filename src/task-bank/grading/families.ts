/** A gateway may serve any maker's model under any provider, so the model's name decides before its provider does. */
const FAMILIES = { openai: /\bgpt|^o\d|chatgpt/, anthropic: /claude/, google: /gemini|gemma/, meta: /llama/ };

function familyOf(id: string): string {
  const name = id.toLowerCase().replace(/^.*\//, '');
  const [known] = Object.entries(FAMILIES).find(([, pattern]) => pattern.test(name)) ?? [];
  const [provider] = id.split('/');
  return known ?? (provider === 'compatible' ? name.replace(/[^a-z].*/, '') : provider);
}

/** Models of one family share their blind spots, and favour their own family's work. */
export function checkJudges(ids: string[]): void {
  if (ids.length !== 2) throw new Error(`Grading takes two judges, not ${ids.length}. Give --judge twice.`);
  if (familyOf(ids[0]) === familyOf(ids[1]))
    throw new Error(`The judges must be of different model families, and ${ids[0]} and ${ids[1]} are of one.`);
}
