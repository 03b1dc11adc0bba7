import { sha256 } from './hash.ts';
import type { Host } from './host.ts';

/** A prefix tells a person, or a secret scanner, what a token opens. */
const PREFIXES = {
  key: 'csk',
  worker: 'csw',
  openLink: 'cso',
  seat: 'css',
  invitation: 'csi',
  application: 'csa',
} as const;

export interface Secret {
  /** Shown once, and never stored. */
  token: string;
  hash: string;
}

/** What is stored in place of a token. Tokens hold 192 random bits, so a slow hash would add nothing. */
export const hashOfToken = (token: string): string => sha256(token);

/** The same token for the same `seed`, which must be random and known only to the token's holder. */
export function secretFrom(seed: string, kind: keyof typeof PREFIXES, id?: string): Secret {
  const token = [PREFIXES[kind], id, sha256(seed).slice(0, 48)].filter(Boolean).join('_');
  return { token, hash: hashOfToken(token) };
}

/** `id` is readable in the token, so that its holder can tell which one to revoke. */
export function newSecret(host: Pick<Host, 'randomHex'>, kind: keyof typeof PREFIXES, id?: string): Secret {
  const token = [PREFIXES[kind], id, host.randomHex(24)].filter(Boolean).join('_');
  return { token, hash: hashOfToken(token) };
}
