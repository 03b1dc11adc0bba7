import { sha256 } from '../../core/hash.ts';
import type { Entry, LedgerEvent } from './entry.ts';

export const FORMAT_VERSION = 1;

/** The end of a chain. */
export interface Head {
  sequence: number;
  hash: string | null;
  recordedAt: number;
}

export const EMPTY_HEAD: Head = { sequence: 0, hash: null, recordedAt: 0 };

/** Chains events onto `head`. The lines are what is stored, exported and hashed, byte for byte. */
export function seal(head: Head, events: LedgerEvent[], recordedAt: string): string[] {
  const lines: string[] = [];
  for (const event of events) {
    const sequence = head.sequence + lines.length + 1;
    const previous = lines.length === 0 ? head.hash : sha256(lines[lines.length - 1]);
    lines.push(JSON.stringify({ v: FORMAT_VERSION, sequence, recordedAt, previous, ...event } satisfies Entry));
  }
  return lines;
}
