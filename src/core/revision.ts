import { z } from 'zod';
import { Refusal } from './errors.ts';
import { sha256 } from './hash.ts';

export const basedOn = z
  .string()
  .max(64)
  .optional()
  .describe('The `revision` that this edit started from. If that has changed since, the edit is refused.');

/** Names the present content of something that several people may edit. */
export const revisionOf = (content: unknown): string => sha256(JSON.stringify(content)).slice(0, 16);

/** Call it in the transaction that writes. */
export function checkRevision(what: string, content: unknown, expected: string | undefined): void {
  if (expected !== undefined && expected !== revisionOf(content))
    throw new Refusal('conflict', `Someone else has just changed ${what}, so nothing was saved. Try again.`);
}
