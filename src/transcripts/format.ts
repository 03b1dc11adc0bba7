import { z } from 'zod';
import { parseInstant } from '../core/time.ts';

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
  /** These two are by id, so that what a sub-agent's log copies from its parent's counts once. */
  toolCalls: Set<string>;
  tokens: Map<string, TokenCounts>;
  /** When each record was written, in milliseconds since 1970. */
  times: (number | undefined)[];
}

/** Whose log it is. */
export interface LogHeader {
  id?: string;
  isSubagent: boolean;
  /** The session that started this sub-agent, where the log names it. */
  parent?: string;
}

export interface TranscriptFormat {
  /** As `effort --json` and a study's exports show it, such as `claude-code`. */
  name: string;
  /** The agent's own name, and where it keeps its logs, for messages. */
  title: string;
  folder: string;
  /** Matches a record that only this agent writes. */
  header: z.ZodType<LogHeader>;
  /** Passes over the records that it does not know, since every release of an agent adds some. */
  count(records: Iterable<unknown>, header: LogHeader): TranscriptCounts;
}

/** A field that may be absent, or of a shape that a later release gave it. */
export const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

export const tokenCount = z.coerce.number().int().nonnegative().catch(0);
export const modelName = lenient(z.string().min(1).max(200));
export const time = lenient(z.string().transform(parseInstant));

const blockSchema = z
  .object({
    type: lenient(z.string()),
    id: lenient(z.string()),
    text: lenient(z.string()),
    functionResponse: z.unknown().optional(),
  })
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

/** Of two accounts of the same work, the one that leaves less out. */
export const fuller = (a: TokenCounts, b: TokenCounts = a): TokenCounts =>
  b.input + b.output > a.input + a.output ? b : a;

/** Matches a text that begins with one of the patterns. */
export const beginsWith = (...patterns: RegExp[]): RegExp =>
  new RegExp(`^(?:${patterns.map(({ source }) => source).join('|')})`);

/** Ids for things that a log only counts. */
export const numbered = (prefix: string, length: number): string[] =>
  Array.from({ length }, (_, at) => `${prefix} ${at}`);
