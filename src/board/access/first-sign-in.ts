import type { Keys } from './keys.ts';

const LINK_LABEL = 'First sign-in link';

interface FirstSignIn {
  hasOperator: boolean;
  signInKey?: string;
  withdraw(): Promise<void>;
}

/**
 * Makes the key of a sign-in link, if one is wanted and nobody has an operator key. The console trades that key for a
 * lasting one and revokes it, so the link works once.
 */
export async function prepareFirstSignIn(keys: Keys, isWanted = false): Promise<FirstSignIn> {
  const operators = (await keys.list()).filter(({ role, revokedAt }) => role === 'operator' && !revokedAt);
  // A server that was killed could not withdraw its link.
  const leftOver = operators.filter(({ label }) => label === LINK_LABEL);
  for (const { id } of leftOver) await keys.revoke(id);

  const hasOperator = operators.length > leftOver.length;
  const link = isWanted && !hasOperator ? await keys.create({ role: 'operator', label: LINK_LABEL }) : undefined;
  return { hasOperator, signInKey: link?.key, withdraw: async () => void (link && (await keys.revoke(link.id))) };
}
