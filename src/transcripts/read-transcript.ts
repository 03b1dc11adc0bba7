import { encodingOf } from '../files/plain-text.ts';
import { atif } from './atif.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { countEffort, type TranscriptEffort } from './effort.ts';
import { commonest, fuller, type LogHeader, parseJson, type ReadOptions, type TranscriptFormat } from './format.ts';
import { geminiCli } from './gemini-cli.ts';
import { sessionLog } from './session-log.ts';
import type { Transcript, TranscriptStep } from './transcript.ts';

export const FORMATS = [claudeCode, codex, geminiCli, atif, sessionLog];

/** Claude Code may open a log with many summaries and snapshots. */
const RECORDS_TO_RECOGNISE = 1000;

const NEWLINE = 10;

/** A log has a few lines that were cut off, at most. Past this many, the rest of the file is taken to be something else. */
const MOST_UNREADABLE_LINES = 1000;

/**
 * Reads a log of Claude Code, Codex or Gemini CLI, an ATIF trajectory or one of our session logs, with the logs of its
 * sub-agents. Anything else gives undefined; nothing throws.
 *
 * @example
 * readTranscript(readFileSync('session.jsonl'))?.steps;
 */
export function readTranscript(
  bytes: Uint8Array,
  subagentLogs: Iterable<Uint8Array> = [],
  options: ReadOptions = {},
): Transcript | undefined {
  const transcript = readLog(bytes, options);
  if (!transcript) return undefined;
  const replies = new Map(transcript.steps.flatMap((step) => (step.id === undefined ? [] : [[step.id, step]])));
  for (const log of subagentLogs) {
    const subagent = readLog(log, options);
    if (subagent?.format !== transcript.format) continue;
    transcript.subagents.push({ ...subagent, steps: withoutCopies(subagent.steps, replies) });
    if (subagent.damagedLines) transcript.damagedLines = (transcript.damagedLines ?? 0) + subagent.damagedLines;
  }
  return transcript;
}

/**
 * The effort in what `readTranscript` reads, without holding the tools' arguments and results in memory.
 *
 * @example
 * readEffort(readFileSync('session.jsonl'))?.humanTurns;
 */
export function readEffort(bytes: Uint8Array, subagentLogs: Iterable<Uint8Array> = []): TranscriptEffort | undefined {
  const transcript = readTranscript(bytes, subagentLogs, { isCountOnly: true });
  return transcript && countEffort(transcript);
}

function readLog(bytes: Uint8Array, options: ReadOptions): Transcript | undefined {
  const log = identify(bytes);
  if (!log) return undefined;
  const { format, header } = log;
  let unreadable = 0;
  const content = format.read(
    recordsOf(bytes, () => unreadable++),
    header,
    options,
  );
  const damagedLines = unreadable + (content.damagedLines ?? 0);
  return {
    format: format.name,
    id: header.id,
    agent: { name: format.name },
    subagents: [],
    ...content,
    model: commonest(content.steps.map(({ model }) => model)) ?? content.model,
    ...(header.isSubagent && { isSubagent: true }),
    ...(damagedLines > 0 && { damagedLines }),
  };
}

/** A sub-agent's log may copy replies from its parent's. The first stays, and takes any figures that only its copy has. */
function withoutCopies(steps: TranscriptStep[], replies: Map<string, TranscriptStep>): TranscriptStep[] {
  return steps.filter((step) => {
    if (step.id === undefined) return true;
    const first = replies.get(step.id);
    if (!first) {
      replies.set(step.id, step);
      return true;
    }
    const { toolCalls = [] } = first;
    const known = new Set(toolCalls.map(({ id }) => id));
    first.toolCalls = toolCalls.concat(step.toolCalls?.filter(({ id }) => !known.has(id)) ?? []);
    if (step.tokens) first.tokens = fuller(step.tokens, first.tokens);
    return false;
  });
}

export interface IdentifiedLog {
  format: TranscriptFormat;
  header: LogHeader;
}

/** Which agent wrote a log, and for which session. The start of the file is enough. */
export function identify(bytes: Uint8Array): IdentifiedLog | undefined {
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

/** The values of JSON Lines, one at a time, or the one value of an indented JSON file. */
function* recordsOf(file: Uint8Array, onDamage?: () => void): Generator<unknown> {
  const encoding = encodingOf(file);
  const bytes = encoding === 'utf-8' ? file : new TextEncoder().encode(new TextDecoder(encoding).decode(file));
  const decoder = new TextDecoder();
  if (/^\s*\{\s*\n/.test(decoder.decode(bytes.subarray(0, 100)))) return yield parseJson(decoder.decode(bytes));

  let unreadable = 0;
  let followsUnreadable = false;
  for (let start = 0; start < bytes.length && unreadable < MOST_UNREADABLE_LINES; ) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    // Too short to be a record, as an empty line is.
    if (end - start > 4) {
      const record = parseJson(decoder.decode(bytes.subarray(start, end)));
      if (followsUnreadable) onDamage?.();
      followsUnreadable = record === undefined;
      if (followsUnreadable) unreadable++;
      else yield record;
    }
    start = end;
  }
}
