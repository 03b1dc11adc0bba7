import { z } from 'zod';
import {
  argumentsOf,
  beginsWith,
  type ContentBlock,
  content,
  flag,
  fuller,
  joinText,
  lenient,
  messageText,
  modelName,
  optionalText,
  type ReadOptions,
  resultOf,
  shownText,
  spanOf,
  sumTokens,
  type TranscriptFormat,
  time,
  tokenCount,
} from './format.ts';
import type { TokenCounts, ToolCall, TranscriptStep } from './transcript.ts';

const origin = lenient(z.object({ kind: z.string() }));

// A sub-agent's lines carry the id of the session that started it.
const header = z
  .object({ sessionId: z.string(), uuid: z.string(), message: z.object({}), isSidechain: flag })
  .transform(({ sessionId, isSidechain }) =>
    isSidechain ? { isSubagent: true, parent: sessionId } : { isSubagent: false, id: sessionId },
  );

const requestSchema = z.object({
  input_tokens: tokenCount,
  cache_creation_input_tokens: tokenCount,
  cache_read_input_tokens: tokenCount,
  output_tokens: tokenCount,
});

const tokensOf = (usage: z.output<typeof requestSchema>): TokenCounts => ({
  input: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
  cached: usage.cache_read_input_tokens,
  output: usage.output_tokens,
});

// The totals leave out an advisor's and a compaction's requests, which only `iterations` lists.
const usageSchema = requestSchema
  .extend({ iterations: z.array(requestSchema).catch([]) })
  .transform((usage) => fuller(tokensOf(usage), sumTokens(usage.iterations.map(tokensOf))));

const lineSchema = z.object({
  type: z.string(),
  uuid: lenient(z.string()),
  timestamp: time,
  version: optionalText,
  isMeta: flag,
  isCompactSummary: flag,
  isSidechain: flag,
  origin,
  message: lenient(z.object({ id: lenient(z.string()), model: modelName, content, usage: lenient(usageSchema) })),
  attachment: lenient(
    z.object({
      type: z.literal('queued_command'),
      commandMode: lenient(z.string()),
      prompt: content,
      isMeta: flag,
      origin,
    }),
  ),
  // Of a `queue-operation`, and `content` of a `system` line too.
  operation: lenient(z.string()),
  reason: lenient(z.string()),
  content,
});

type Line = z.output<typeof lineSchema>;

const TOOL_CALL = /^(server_|mcp_)?tool_use$/;

/** Shell escapes and the output of commands, Claude Code's notices, and what other agents and hooks send. */
const NOT_A_PROMPT = beginsWith(
  /<(local-command-|bash-|command-|user-memory-input>|user-prompt-submit-hook>)/,
  /<(task-notification|teammate-message|agent-message|cross-session-message|channel|tick)[ >]/,
  /Another Claude session sent a message|Stop hook feedback:|\[SYSTEM NOTIFICATION|\[Request interrupted by user/,
  /This session is being continued from a previous conversation|Caveat: The messages below were generated/,
);

/** A slash command that may be for the model: it has arguments, or is written as those that expand to a prompt are. */
const isPromptCommand = (text: string): boolean =>
  text.startsWith('<command-') &&
  text.includes('<command-name>/') &&
  /^<command-message>|<command-args>\s*(?!<\/)\S/.test(text);

const CONTEXT_TAG = /^<(system-reminder|ide_\w{1,40})>/;

/** What is left after the blocks of context that the editor or the agent puts before a prompt. */
function withoutContext(text: string): string {
  let rest = text.trim();
  for (let tag = CONTEXT_TAG.exec(rest); tag; tag = CONTEXT_TAG.exec(rest)) {
    const closing = `</${tag[1]}>`;
    const end = rest.indexOf(closing);
    rest = end < 0 ? '' : rest.slice(end + closing.length).trimStart();
  }
  return rest;
}

function isPrompt(parts: ContentBlock[]): boolean {
  if (parts.some(({ type }) => type === 'tool_result')) return false;
  const typed = parts.map(({ text = '' }) => withoutContext(text)).find(Boolean);
  if (typed === undefined) return parts.some(({ type }) => type === 'image');
  return isPromptCommand(typed) || !NOT_A_PROMPT.test(typed);
}

function isHumanTurn(line: Line): boolean {
  const { type, message, attachment } = line;
  if (line.isMeta || attachment?.isMeta || line.isCompactSummary || line.isSidechain) return false;
  if (((attachment?.origin ?? line.origin)?.kind ?? 'human') !== 'human') return false;
  if (attachment) return (attachment.commandMode ?? 'prompt') === 'prompt' && isPrompt(attachment.prompt);
  return type === 'user' && message !== undefined && isPrompt(message.content);
}

/** A queued prompt that the agent took in while it worked. Earlier releases give no reason. */
const isAbsorbed = ({ operation, reason = 'absorbed_mid_turn', content: parts }: Line): boolean =>
  operation === 'remove' && reason === 'absorbed_mid_turn' && isPrompt(parts);

interface Queued {
  /** By their times. */
  absorbed: Map<unknown, TranscriptStep>;
  attached: Set<unknown>;
}

/** Is shown each line in turn, and builds the steps. A resumed conversation repeats its history, so all is kept by id. */
class Conversation {
  readonly #options: ReadOptions;
  readonly #steps: TranscriptStep[] = [];
  readonly #lines = new Set<string>();
  readonly #replies = new Map<string, TranscriptStep>();
  readonly #calls = new Map<string, ToolCall>();
  /** A prompt typed while the agent works is in the queue's records, in an attachment, or in both. By its text. */
  readonly #queued = new Map<string, Queued>();
  /** The last prompt, while it is a slash command that the model has not answered. */
  #command?: TranscriptStep;

  constructor(options: ReadOptions) {
    this.#options = options;
  }

  add(line: Line): void {
    const { type, uuid, timestamp, message, attachment } = line;
    if (isAbsorbed(line)) this.#addAbsorbed(line);
    if (attachment) this.#queuedAs(attachment.prompt).attached.add(uuid);

    const isNew = uuid !== undefined && !this.#lines.has(uuid);
    if (uuid) this.#lines.add(uuid);
    const parts = message?.content ?? attachment?.prompt ?? line.content;
    const step: TranscriptStep = {
      source: isHumanTurn(line) ? 'user' : 'system',
      text: shownText(parts),
      at: timestamp,
    };
    if (uuid && type === 'assistant' && message && message.model !== '<synthetic>')
      this.#addReply(line, uuid, message, isNew);
    else if (uuid && isNew && (step.source === 'user' || step.text)) this.#steps.push(step);
    for (const part of parts) this.#addResult(part);

    if (step.source === 'user') {
      this.#command = isPromptCommand(step.text) ? step : undefined;
    } else if (type === 'assistant' || step.text.startsWith('<command-')) {
      this.#command = undefined;
    } else if (this.#command && step.text.startsWith('<local-command-std')) {
      // Claude Code answered by itself, as it does `/model NAME`.
      this.#command.source = 'system';
    }
  }

  get steps(): TranscriptStep[] {
    const twice = new Set(
      [...this.#queued.values()].flatMap(({ absorbed, attached }) => [...absorbed.values()].slice(0, attached.size)),
    );
    return this.#steps.filter((step) => !twice.has(step));
  }

  #addAbsorbed({ timestamp: at, content: parts }: Line): void {
    const { absorbed } = this.#queuedAs(parts);
    if (absorbed.has(at)) return;
    const step: TranscriptStep = { source: 'user', text: shownText(parts), at };
    absorbed.set(at, step);
    this.#steps.push(step);
  }

  /** A reply takes a line for each block, with its usage so far. */
  #addReply({ timestamp: at }: Line, uuid: string, message: NonNullable<Line['message']>, isNew: boolean): void {
    const { id = uuid, model, usage, content: parts } = message;
    const reply = this.#replies.get(id) ?? { source: 'agent', text: '', at, id };
    if (!this.#replies.has(id)) this.#steps.push(reply);
    this.#replies.set(id, reply);
    reply.model = model ?? reply.model;
    if (usage) reply.tokens = fuller(usage, reply.tokens);
    if (isNew) reply.text = joinText(reply.text, shownText(parts));

    for (const { type = '', id: callId = uuid, name = type, input, thinking } of parts) {
      if (isNew && thinking) reply.reasoning = joinText(reply.reasoning, thinking);
      if (!TOOL_CALL.test(type) || this.#calls.has(callId)) continue;
      const call = { id: callId, name, arguments: argumentsOf(input, this.#options) };
      this.#calls.set(callId, call);
      reply.toolCalls ??= [];
      reply.toolCalls.push(call);
    }
  }

  #addResult({ tool_use_id: id, content: output = '', is_error: hasFailed }: ContentBlock): void {
    const call = id && this.#calls.get(id);
    if (call) Object.assign(call, { result: resultOf(output, this.#options) }, hasFailed && { hasFailed });
  }

  #queuedAs(parts: ContentBlock[]): Queued {
    const text = messageText(parts);
    const records = this.#queued.get(text) ?? { absorbed: new Map(), attached: new Set() };
    this.#queued.set(text, records);
    return records;
  }
}

export const claudeCode: TranscriptFormat = {
  name: 'claude-code',
  title: 'Claude Code',
  folder: '~/.claude/projects',
  header,

  read(records, _header, options) {
    const conversation = new Conversation(options);
    const times: (number | undefined)[] = [];
    let version: string | undefined;

    for (const record of records) {
      const { data: line } = lineSchema.safeParse(record);
      if (!line) continue;
      conversation.add(line);
      version ??= line.version;
      if (line.uuid) times.push(line.timestamp);
    }
    return { agent: { name: 'claude-code', version }, steps: conversation.steps, ...spanOf(times) };
  },
};
