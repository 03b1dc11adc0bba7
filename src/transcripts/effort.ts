import { fuller, sumTokens } from './format.ts';
import type { TokenCounts, Transcript } from './transcript.ts';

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

/** With its sub-agents' tokens. */
export const tokensOf = ({ steps, subagents, tokens: stated }: Transcript): TokenCounts =>
  fuller(sumTokens([...steps.flatMap(({ tokens }) => tokens ?? []), ...subagents.map(tokensOf)]), stated);

const familyOf = (transcript: Transcript): Transcript[] => [transcript, ...transcript.subagents.flatMap(familyOf)];

/** Sub-agents add their tokens and tool calls, and work within their parent's minutes. */
export function countEffort(transcript: Transcript): TranscriptEffort {
  const { format, model = null, steps, startedAt = 0, endedAt = startedAt, isSubagent, damagedLines } = transcript;
  const family = familyOf(transcript);
  const calls = family.flatMap((member) => member.steps).flatMap(({ toolCalls }) => toolCalls ?? []);
  return {
    format,
    model,
    humanTurns: isSubagent ? 0 : steps.filter(({ source, isOwnWork }) => source === 'user' && !isOwnWork).length,
    toolCalls: calls.reduce((sum, { count = 1 }) => sum + count, 0),
    minutes: (endedAt - startedAt) / 60_000,
    tokens: tokensOf(transcript),
    ...(family.length > 1 && { subagents: family.length - 1 }),
    ...(isSubagent && { isSubagent }),
    ...(damagedLines && { damagedLines }),
  };
}
