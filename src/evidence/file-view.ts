import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import type { Transcript } from '../transcripts/transcript.ts';
import { EVIDENCE_LIMITS } from './store.ts';

const CHARACTERS_SHOWN = 200_000;

export const fileViewSchema = z.object({
  transcript: (z.unknown() as z.ZodType<Transcript>).optional().describe('As `readTranscript` gives it.'),
  text: z.string().optional(),
  problem: z.string().optional().describe('Why it is not shown, or not in full.'),
});

export async function viewOfFile(file: {
  size: number;
  bytes: AsyncIterable<Uint8Array>;
}): Promise<z.output<typeof fileViewSchema>> {
  if (file.size > EVIDENCE_LIMITS.viewedBytes) return { problem: 'It is too large to show here. Download it.' };
  const bytes = await buffer(file.bytes);
  const transcript = (await import('../transcripts/read-transcript.ts')).readTranscript(bytes);
  if (transcript) return { transcript };
  const text = textOf(bytes);
  if (text === undefined) return { problem: 'It is not text. Download it.' };
  const problem = text.length > CHARACTERS_SHOWN ? 'This is only its start. Download it for the rest.' : undefined;
  return { text: text.slice(0, CHARACTERS_SHOWN), problem };
}

/** Undefined unless it is UTF-8, or UTF-16 that says so. */
export function textOf(bytes: Uint8Array): string | undefined {
  try {
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes('\0') || text.startsWith('%PDF') ? undefined : text;
  } catch {
    return undefined;
  }
}
