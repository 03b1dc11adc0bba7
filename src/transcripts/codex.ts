import { z } from 'zod';
import {
  content,
  lenient,
  messageText,
  modelName,
  sumTokens,
  type TokenCounts,
  type TranscriptCounts,
  type TranscriptFormat,
  time,
  tokenCount,
} from './format.ts';

const signature = z.union([
  z.object({ type: z.literal('session_meta'), payload: z.object({}) }),
  // The earliest releases wrote a bare header, and items with no envelope.
  z.object({ id: z.string(), timestamp: z.string(), instructions: z.string().nullable() }),
]);

const usageSchema = z
  .object({ input_tokens: tokenCount, cached_input_tokens: tokenCount, output_tokens: tokenCount })
  .transform(
    (usage): TokenCounts => ({
      input: usage.input_tokens,
      cached: usage.cached_input_tokens,
      output: usage.output_tokens,
    }),
  );

const itemSchema = z.object({
  type: lenient(z.string()),
  role: lenient(z.string()),
  content,
  model: modelName,
  item: lenient(z.object({ type: z.string() })),
  info: lenient(z.object({ total_token_usage: usageSchema })),
});

const lineSchema = itemSchema.extend({ timestamp: time, payload: lenient(itemSchema) });

const TOOL_CALLS = new Set(['function_call', 'custom_tool_call', 'local_shell_call', 'web_search_call']);
const INJECTED =
  /^(<(environment_context|user_instructions|user_shell_command|turn_aborted)>|# AGENTS\.md instructions)/;

export const codex: TranscriptFormat = {
  name: 'codex',
  title: 'Codex',
  folder: '~/.codex/sessions',
  recognises: (record) => signature.safeParse(record).success,

  count(records) {
    const counts: TranscriptCounts = { models: [], humanTurns: 0, toolCalls: 0, tokens: sumTokens([]), times: [] };
    // A prompt is written in up to three layers. Only one of them may be counted.
    const prompts = { shown: 0, completed: 0, sent: 0 };

    for (const record of records) {
      const { data: line } = lineSchema.safeParse(record);
      if (!line) continue;
      const { type = '', role, content: parts, model, item, info } = line.payload ?? line;
      counts.times.push(line.timestamp);
      if (line.type === 'turn_context') counts.models.push(model);
      if (TOOL_CALLS.has(type)) counts.toolCalls++;
      if (type === 'token_count' && info) counts.tokens = info.total_token_usage;
      if (type === 'user_message') prompts.shown++;
      if (type === 'item_completed' && item?.type === 'UserMessage') prompts.completed++;
      if (type === 'message' && role === 'user' && !INJECTED.test(messageText(parts))) prompts.sent++;
    }
    return { ...counts, humanTurns: prompts.shown || prompts.completed || prompts.sent };
  },
};
