import { z } from 'zod';

export interface TokenCounts {
  /** Includes cached tokens. */
  input: number;
  cached: number;
  /** Includes reasoning tokens. */
  output: number;
}

export interface TranscriptCounts {
  /** The model of each reply, where the log names it. */
  models: (string | undefined)[];
  humanTurns: number;
  toolCalls: number;
  tokens: TokenCounts;
  /** When each record was written, in milliseconds since 1970. */
  times: (number | undefined)[];
}

export interface TranscriptFormat {
  /** As `effort --json` and a study's exports show it, such as `claude-code`. */
  name: string;
  /** The agent's own name, and where it keeps its logs, for messages. */
  title: string;
  folder: string;
  recognises(record: unknown): boolean;
  /** Passes over the records that it does not know, since every release of an agent adds some. */
  count(records: Iterable<unknown>): TranscriptCounts;
}

/** A field that may be absent, or of a shape that a later release gave it. */
export const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

export const tokenCount = z.int().nonnegative().catch(0);
export const modelName = lenient(z.string().min(1).max(200));
export const time = lenient(z.iso.datetime({ offset: true }).transform(Date.parse));

const blockSchema = z
  .object({ type: lenient(z.string()), id: lenient(z.string()), text: lenient(z.string()) })
  .catch({});

export type ContentBlock = z.output<typeof blockSchema>;

/** A message's content, which agents write as a string or as a list of blocks. */
export const content = z
  .union([z.string().transform((text): ContentBlock[] => [{ type: 'text', text }]), z.array(blockSchema)])
  .catch([]);

export const messageText = (parts: ContentBlock[]): string =>
  parts
    .map(({ text = '' }) => text)
    .join('\n')
    .trim();

export function sumTokens(replies: Iterable<TokenCounts>): TokenCounts {
  const sum = { input: 0, cached: 0, output: 0 };
  for (const { input, cached, output } of replies) {
    sum.input += input;
    sum.cached += cached;
    sum.output += output;
  }
  return sum;
}
