/* The one shape that every log is read into. It is plain JSON, and all of its text is untrusted. */

export interface TokenCounts {
  /** Includes cached tokens. */
  input: number;
  cached: number;
  /** Includes reasoning tokens. */
  output: number;
}

export interface ToolCall {
  /** Unique in its step. */
  id: string;
  name: string;
  arguments: Record<string, unknown>;
  /** Absent if the log holds none. */
  result?: string;
  hasFailed?: boolean;
  /** For a script that calls several tools, how many. */
  count?: number;
}

export interface TranscriptStep {
  /** Only the user's own words and deeds are `user`. What a program sends in their name is `system`. */
  source: 'user' | 'agent' | 'system';
  text: string;
  /** In milliseconds since 1970. */
  at?: number;
  /** Which member of a team it was. */
  member?: string;
  /** A user's own edit, which is no turn in the conversation. */
  isOwnWork?: boolean;
  /** The rest are for an agent's steps. The id tells a reply from its copy in a sub-agent's log. */
  id?: string;
  model?: string;
  reasoning?: string;
  toolCalls?: ToolCall[];
  tokens?: TokenCounts;
}

export interface Transcript {
  /** What it was read from, such as `claude-code` or `atif`. */
  format: string;
  /** The session's id, where the log names one. */
  id?: string;
  agent: { name: string; version?: string };
  /** The model that gave the most replies. */
  model?: string;
  /** The first and the last record, in milliseconds since 1970. */
  startedAt?: number;
  endedAt?: number;
  steps: TranscriptStep[];
  /** A total that the log states apart from its steps, with its sub-agents'. */
  tokens?: TokenCounts;
  subagents: Transcript[];
  isSubagent?: boolean;
  /** How many lines could not be read, with its sub-agents'. A last line that is cut off is normal. */
  damagedLines?: number;
}
