import { z } from 'zod';
import {
  type ContentBlock,
  content,
  lenient,
  modelName,
  sumTokens,
  type TokenCounts,
  type TranscriptFormat,
  time,
  tokenCount,
} from './format.ts';

const signature = z.object({ sessionId: z.string(), uuid: z.string(), message: z.object({}) });
const origin = lenient(z.object({ kind: z.string() }));

const usageSchema = z
  .object({
    input_tokens: tokenCount,
    cache_creation_input_tokens: tokenCount,
    cache_read_input_tokens: tokenCount,
    output_tokens: tokenCount,
  })
  .transform(
    (usage): TokenCounts => ({
      input: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
      cached: usage.cache_read_input_tokens,
      output: usage.output_tokens,
    }),
  );

const lineSchema = z.object({
  type: z.string(),
  uuid: z.string(),
  timestamp: time,
  isMeta: lenient(z.boolean()),
  isCompactSummary: lenient(z.boolean()),
  isSidechain: lenient(z.boolean()),
  origin,
  message: lenient(z.object({ id: lenient(z.string()), model: modelName, content, usage: lenient(usageSchema) })),
  attachment: lenient(
    z.object({ type: z.literal('queued_command'), commandMode: lenient(z.string()), prompt: content, origin }),
  ),
});

/** Output of commands and notices, and the slash commands and shell escapes that a person types but are no prompt. */
const NOT_A_PROMPT = /^(<(local-command-|bash-|command-|task-notification>)|\[Request interrupted by user)/;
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
  return typed === undefined ? parts.some(({ type }) => type === 'image') : !NOT_A_PROMPT.test(typed);
}

function isHumanTurn(line: z.output<typeof lineSchema>): boolean {
  const { type, message, attachment } = line;
  if (line.isMeta || line.isCompactSummary || line.isSidechain) return false;
  if (((attachment?.origin ?? line.origin)?.kind ?? 'human') !== 'human') return false;
  // A prompt typed while the agent works is stored as an attachment.
  if (attachment) return (attachment.commandMode ?? 'prompt') === 'prompt' && isPrompt(attachment.prompt);
  return type === 'user' && message !== undefined && isPrompt(message.content);
}

export const claudeCode: TranscriptFormat = {
  name: 'claude-code',
  title: 'Claude Code',
  folder: '~/.claude/projects',
  recognises: (record) => signature.safeParse(record).success,

  count(records) {
    // By id: a resumed conversation repeats its history, and a reply takes a line for each block, the last with its usage.
    const [prompts, calls] = [new Set<string>(), new Set<string>()];
    const replies = new Map<string, { model?: string; usage?: TokenCounts }>();
    const times: (number | undefined)[] = [];

    for (const record of records) {
      const { data: line } = lineSchema.safeParse(record);
      if (!line) continue;
      const { type, uuid, message } = line;
      times.push(line.timestamp);
      if (isHumanTurn(line)) prompts.add(uuid);
      if (type !== 'assistant' || !message || message.model === '<synthetic>') continue;
      const { id = uuid, model, usage = replies.get(id)?.usage } = message;
      replies.set(id, { model, usage });
      for (const part of message.content) if (part.type === 'tool_use') calls.add(part.id ?? uuid);
    }
    return {
      models: [...replies.values()].map(({ model }) => model),
      humanTurns: prompts.size,
      toolCalls: calls.size,
      tokens: sumTokens([...replies.values()].flatMap(({ usage }) => usage ?? [])),
      times,
    };
  },
};
