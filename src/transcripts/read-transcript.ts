import { encodingOf } from '../files/plain-text.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { fuller, type LogHeader, sumTokens, type TokenCounts, type TranscriptFormat } from './format.ts';
import { geminiCli } from './gemini-cli.ts';

export const FORMATS = [claudeCode, codex, geminiCli];

/** Claude Code may open a log with many summaries and snapshots. */
const RECORDS_TO_RECOGNISE = 1000;

const NEWLINE = 10;

/** A log has a few lines that were cut off, at most. Past this many, the rest of the file is taken to be something else. */
const MOST_UNREADABLE_LINES = 1000;

export interface TranscriptEffort {
  format: string;
  /** The model that gave the most replies. Null if the log names none. */
  model: string | null;
  /** Prompts that a person typed. */
  humanTurns: number;
  toolCalls: number;
  /** From the first record to the last, idle time included. */
  minutes: number;
  tokens: TokenCounts;
  /** How many sub-agents' logs were added in, if any. */
  subagents?: number;
  /** Present if the log is itself a sub-agent's. */
  isSubagent?: true;
  /** How many lines could not be read, if any. The counts may then be too low. A last line that is cut off is normal. */
  damagedLines?: number;
}

/**
 * Counts the effort in a log of one of the `FORMATS`, with the tokens and tool calls of its sub-agents' logs. Anything
 * else gives undefined; nothing throws.
 *
 * @example
 * readTranscript(readFileSync('session.jsonl'))?.humanTurns;
 */
export function readTranscript(
  bytes: Uint8Array,
  subagentLogs: Iterable<Uint8Array> = [],
): TranscriptEffort | undefined {
  const log = identify(bytes);
  if (!log) return undefined;
  const { format, header } = log;
  let damagedLines = 0;
  const onDamage = (): number => damagedLines++;
  const { models, humanTurns, toolCalls, times, tokens } = format.count(recordsOf(bytes, onDamage), header);

  let subagents = 0;
  for (const other of subagentLogs) {
    const subagent = identify(other);
    if (subagent?.format !== format) continue;
    subagents++;
    const counts = format.count(recordsOf(other, onDamage), subagent.header);
    for (const id of counts.toolCalls) toolCalls.add(id);
    for (const [id, spent] of counts.tokens) tokens.set(id, fuller(spent, tokens.get(id)));
  }
  return {
    format: format.name,
    model: commonest(models),
    humanTurns: header.isSubagent ? 0 : humanTurns,
    toolCalls: toolCalls.size,
    minutes: spanOf(times),
    tokens: sumTokens(tokens.values()),
    ...(subagents > 0 && { subagents }),
    ...(header.isSubagent && { isSubagent: true }),
    ...(damagedLines > 0 && { damagedLines }),
  };
}

/** Which agent wrote a log, and for which session. The start of the file is enough. */
export function identify(bytes: Uint8Array): { format: TranscriptFormat; header: LogHeader } | undefined {
  let seen = 0;
  for (const record of recordsOf(bytes)) {
    for (const format of FORMATS) {
      const { data: header } = format.header.safeParse(record);
      if (header) return { format, header };
    }
    if (++seen === RECORDS_TO_RECOGNISE) break;
  }
  return undefined;
}

function commonest(names: (string | undefined)[]): string | null {
  const tally = new Map<string, number>();
  for (const name of names) if (name !== undefined) tally.set(name, (tally.get(name) ?? 0) + 1);
  return [...tally].sort(([, a], [, b]) => b - a)[0]?.[0] ?? null;
}

function spanOf(times: (number | undefined)[]): number {
  const known = times.filter((time) => time !== undefined).sort((a, b) => a - b);
  return known.length === 0 ? 0 : (known[known.length - 1] - known[0]) / 60_000;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The values of JSON Lines, one at a time, or the one value of an indented JSON file. */
function* recordsOf(file: Uint8Array, onDamage?: () => void): Generator<unknown> {
  const encoding = encodingOf(file);
  const bytes = encoding === 'utf-8' ? file : new TextEncoder().encode(new TextDecoder(encoding).decode(file));
  const decoder = new TextDecoder();
  if (/^\s*\{\s*\n/.test(decoder.decode(bytes.subarray(0, 100)))) return yield parsed(decoder.decode(bytes));

  let unreadable = 0;
  let followsUnreadable = false;
  for (let start = 0; start < bytes.length && unreadable < MOST_UNREADABLE_LINES; ) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    // Too short to be a record, as an empty line is.
    if (end - start > 4) {
      const record = parsed(decoder.decode(bytes.subarray(start, end)));
      if (followsUnreadable) onDamage?.();
      followsUnreadable = record === undefined;
      if (followsUnreadable) unreadable++;
      else yield record;
    }
    start = end;
  }
}
