import { z } from 'zod';
import { parseInstant } from '../core/time.ts';
import type { TokenCounts, ToolCall, Transcript } from './transcript.ts';

/** What a format reads from a log. Its `model` and `agent` may be left to the steps and the format's name. */
export type LogContent = Pick<Transcript, 'steps'> & Partial<Omit<Transcript, 'format'>>;

export interface ReadOptions {
  /** Leaves out tools' arguments and results, which are most of a log and are not needed to count. */
  isCountOnly?: boolean;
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
  folder?: string;
  /** Matches a record that only this agent writes. */
  header: z.ZodType<LogHeader>;
  /** Passes over the records that it does not know, since every release of an agent adds some. */
  read(records: Iterable<unknown>, header: LogHeader, options: ReadOptions): LogContent;
}

/** A field that may be absent, or of a shape that a later release gave it. */
export const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

export const tokenCount = z.coerce.number().int().nonnegative().catch(0);
export const modelName = lenient(z.string().min(1).max(200));
export const optionalText = lenient(z.string());
export const flag = lenient(z.boolean());
export const anything = z.unknown().optional();
export const time = lenient(z.string().transform(parseInstant));

const blockSchema = z
  .object({
    type: optionalText,
    id: optionalText,
    text: optionalText,
    thinking: optionalText,
    name: optionalText,
    input: anything,
    tool_use_id: optionalText,
    content: anything,
    is_error: flag,
    functionResponse: anything,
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

const MEDIA = /^(?:input_)?(image|audio|document)$/;

/** As a reader is shown it: a picture is named, and left out. */
export const shownText = (parts: ContentBlock[]): string =>
  parts
    .flatMap(({ type = '', text }) => text ?? (MEDIA.test(type) ? type.replace(MEDIA, '[$1]') : []))
    .join('\n')
    .trim();

export const joinText = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n\n');

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON of any depth can be parsed, but writing or showing it would overflow the stack. */
const DEEPEST = 50;
const TOO_DEEP = '[nested too deeply to show]';

const isTooDeep = (value: unknown, depth = 0): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === DEEPEST || Object.values(value).some((part) => isTooDeep(part, depth + 1)));

/** A tool's input that is no object, such as a patch or a script, becomes the argument `input`. */
export function argumentsOf(input: unknown, { isCountOnly }: ReadOptions): ToolCall['arguments'] {
  if (isCountOnly || input === undefined || input === null) return {};
  if (isTooDeep(input)) return { input: TOO_DEEP };
  return typeof input === 'object' && !Array.isArray(input) ? (input as ToolCall['arguments']) : { input };
}

/** A tool's output as text, whether the log holds text, blocks or other JSON. */
export function resultOf(output: unknown, { isCountOnly }: ReadOptions): string | undefined {
  if (isCountOnly || output === undefined || output === null) return undefined;
  if (typeof output === 'string') return output;
  return shownText(content.parse(output)) || (isTooDeep(output) ? TOO_DEEP : JSON.stringify(output));
}

export function spanOf(times: (number | undefined)[]): Pick<Transcript, 'startedAt' | 'endedAt'> {
  const known = times.filter((at) => at !== undefined);
  if (known.length === 0) return {};
  return { startedAt: known.reduce((a, b) => Math.min(a, b)), endedAt: known.reduce((a, b) => Math.max(a, b)) };
}

export function commonest(names: (string | undefined)[]): string | undefined {
  const tally = new Map<string, number>();
  for (const name of names) if (name !== undefined) tally.set(name, (tally.get(name) ?? 0) + 1);
  return [...tally].sort(([, a], [, b]) => b - a)[0]?.[0];
}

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
