import { z } from 'zod';
import {
  beginsWith,
  type ContentBlock,
  content,
  fuller,
  lenient,
  messageText,
  modelName,
  sumTokens,
  type TokenCounts,
  type TranscriptFormat,
  time,
  tokenCount,
} from './format.ts';

const flag = lenient(z.boolean());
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

/** Is shown each line in turn, and counts the prompts that a person typed. */
class Prompts {
  readonly #ids = new Set<string>();
  /** A prompt typed while the agent works is in the queue's records, in an attachment, or in both. By its text. */
  readonly #queued = new Map<string, { absorbed: Set<unknown>; attached: Set<unknown> }>();
  /** The last prompt, while it is a slash command that the model has not answered. */
  #command?: string;

  add(line: Line): void {
    const { type, uuid, message, attachment } = line;
    if (isAbsorbed(line)) this.#queuedAs(line.content).absorbed.add(line.timestamp);
    if (attachment) this.#queuedAs(attachment.prompt).attached.add(uuid);

    const text = messageText(message?.content ?? line.content);
    if (uuid && isHumanTurn(line)) {
      this.#ids.add(uuid);
      this.#command = isPromptCommand(text) ? uuid : undefined;
    } else if (type === 'assistant' || text.startsWith('<command-')) {
      this.#command = undefined;
    } else if (this.#command && text.startsWith('<local-command-std')) {
      // Claude Code answered by itself, as it does `/model NAME`.
      this.#ids.delete(this.#command);
    }
  }

  get size(): number {
    const unattached = [...this.#queued.values()].map(({ absorbed, attached }) => absorbed.size - attached.size);
    return unattached.reduce((sum, more) => sum + Math.max(0, more), this.#ids.size);
  }

  #queuedAs(parts: ContentBlock[]): { absorbed: Set<unknown>; attached: Set<unknown> } {
    const text = messageText(parts);
    const records = this.#queued.get(text) ?? { absorbed: new Set(), attached: new Set() };
    this.#queued.set(text, records);
    return records;
  }
}

export const claudeCode: TranscriptFormat = {
  name: 'claude-code',
  title: 'Claude Code',
  folder: '~/.claude/projects',
  header,

  count(records) {
    // By id: a resumed conversation repeats its history, and a reply takes a line for each block, with its usage so far.
    const models = new Map<string, string | undefined>();
    const tokens = new Map<string, TokenCounts>();
    const toolCalls = new Set<string>();
    const prompts = new Prompts();
    const times: (number | undefined)[] = [];

    for (const record of records) {
      const { data: line } = lineSchema.safeParse(record);
      if (!line) continue;
      prompts.add(line);
      const { type, uuid, message } = line;
      if (!uuid) continue;
      times.push(line.timestamp);
      if (type !== 'assistant' || !message || message.model === '<synthetic>') continue;
      const { id = uuid, model, usage } = message;
      models.set(id, model);
      if (usage) tokens.set(id, fuller(usage, tokens.get(id)));
      for (const part of message.content) if (TOOL_CALL.test(part.type ?? '')) toolCalls.add(part.id ?? uuid);
    }
    return { models: [...models.values()], humanTurns: prompts.size, toolCalls, tokens, times };
  },
};
