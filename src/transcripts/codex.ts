import { z } from 'zod';
import {
  beginsWith,
  content,
  fuller,
  type LogHeader,
  lenient,
  messageText,
  modelName,
  numbered,
  sumTokens,
  type TokenCounts,
  type TranscriptFormat,
  time,
  tokenCount,
} from './format.ts';

const text = lenient(z.string());

const spawnSchema = z.object({ thread_spawn: z.object({ parent_thread_id: z.string() }) });
const metaSchema = z
  .object({
    id: text,
    parent_thread_id: text,
    thread_source: text,
    source: lenient(z.object({ subagent: z.unknown() })),
  })
  .transform(({ id, parent_thread_id, thread_source, source }): LogHeader => {
    const parent = parent_thread_id ?? spawnSchema.safeParse(source?.subagent).data?.thread_spawn.parent_thread_id;
    return { id, parent, isSubagent: Boolean(source?.subagent) || thread_source === 'subagent' };
  });

const header = z.union([
  z.object({ type: z.literal('session_meta'), payload: metaSchema }).transform(({ payload }) => payload),
  // The earliest releases wrote a bare header, and items with no envelope.
  z
    .object({ id: z.string(), timestamp: z.string(), instructions: z.string().nullable() })
    .transform(({ id }) => ({ id, isSubagent: false })),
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

const totalsSchema = z.object({ total_token_usage: usageSchema, last_token_usage: lenient(usageSchema) });

const itemSchema = z.object({
  type: text,
  id: text,
  turn_id: text,
  forked_from_id: text,
  subagent_history_start_ordinal: lenient(z.int()),
  model: modelName,
  role: text,
  content,
  message: text,
  name: text,
  input: text,
  item: lenient(z.object({ type: z.string(), content })),
  info: lenient(totalsSchema),
  response_id: text,
  usage: lenient(usageSchema),
});

const lineSchema = itemSchema.extend({ timestamp: time, ordinal: lenient(z.int()), payload: lenient(itemSchema) });

type Item = z.output<typeof itemSchema>;
type Line = z.output<typeof lineSchema>;

const TOOL_CALL = /^(function|custom_tool|local_shell|web_search|tool_search|image_generation)_call$/;
/** As the interface showed them. Only some releases keep these. */
const TOOL_RUN = /^(CommandExecution|FileChange|McpToolCall|DynamicToolCall|WebSearch|ImageView)$/;

const INJECTED = beginsWith(
  /<(environment_context|user_instructions|user_shell_command|user_action|turn_aborted|skill|recommended_plugins)[ >]/,
  /<(subagent_notification|codex_internal_context|goal_context|hook_prompt|heartbeat)[ >]/,
  /# AGENTS\.md instructions/,
);

const STRING_OR_COMMENT = /(["'`])(?:\\.|(?!\1)[^\\])*\1?|\/\/[^\n]*/gs;
const LONGEST_SCRIPT = 200_000;

/** `exec` runs a script, which may call any number of tools. */
function callsIn({ type = '', name, input = '' }: Item): number {
  if (!TOOL_CALL.test(type)) return 0;
  if (name !== 'exec') return 1;
  const code = input.slice(0, LONGEST_SCRIPT).replace(STRING_OR_COMMENT, '');
  return code.match(/(?<![\w.])tools(\.\w+|\[\])\s*\(/g)?.length ?? 1;
}

/** What a report of the running total adds. Reports repeat, and the total may start again when a session is resumed. */
function spentSince(before: TokenCounts | undefined, totals: z.output<typeof totalsSchema>): TokenCounts {
  const { total_token_usage: total, last_token_usage: last } = totals;
  if (!before) return last ?? total;
  const [input, cached, output] = [
    total.input - before.input,
    total.cached - before.cached,
    total.output - before.output,
  ];
  const isFirstRequest = last?.input === total.input && last.output === total.output;
  const hasRestarted = Math.min(input, cached, output) < 0 || (isFirstRequest && input + output > 0);
  return hasRestarted ? (last ?? total) : { input, cached, output };
}

/** A UUID of version 7 begins with the time at which it was made. */
function timeOfId(id = ''): number | undefined {
  const [, high, low] = /^([\da-f]{8})-([\da-f]{4})-7/.exec(id) ?? [];
  return high ? Number.parseInt(high + low, 16) : undefined;
}

/** In milliseconds. Copied lines follow each other faster than this. */
const PAUSE = 1000;

/**
 * A fork's log opens with a copy of its parent's, stamped with the time of the fork. Given the first line, this tells of
 * each later one whether it is such a copy: by the header's count, else by the age of its turn, else until the first pause.
 */
function copyDetector({ payload: meta, timestamp: start = 0 }: Line): (line: Line) => boolean {
  const firstOwn = meta?.subagent_history_start_ordinal;
  const forkedAt = timeOfId(meta?.id) ?? start;
  let isCopying = meta?.forked_from_id !== undefined;
  let isSecondLine = true;
  let latest = start;
  let turnAt: number | undefined;

  return ({ type, ordinal, timestamp = latest, payload }) => {
    if (firstOwn !== undefined && ordinal !== undefined) return ordinal < firstOwn;
    isCopying ||= isSecondLine && type === 'session_meta' && payload?.id !== meta?.id;
    isSecondLine = false;
    if (payload?.turn_id) turnAt = timeOfId(payload.turn_id);
    isCopying &&= turnAt === undefined ? timestamp - latest < PAUSE : turnAt < forkedAt;
    latest = Math.max(latest, timestamp);
    return isCopying;
  };
}

export const codex: TranscriptFormat = {
  name: 'codex',
  title: 'Codex',
  folder: '~/.codex/sessions',
  header,

  count(records, { id: session = '' }) {
    // Prompts, tool calls and tokens are each written in several layers. Only one layer of each may be counted.
    const prompts = { shown: 0, completed: 0, sent: 0 };
    const tools = { called: 0, run: 0 };
    const increments: TokenCounts[] = [];
    const responses = new Map<string, TokenCounts>();
    const models: (string | undefined)[] = [];
    const times: (number | undefined)[] = [];
    let total: TokenCounts | undefined;
    let isCopy: ((line: Line) => boolean) | undefined;

    for (const record of records) {
      const { data: line } = lineSchema.safeParse(record);
      if (!line) continue;
      const payload = line.payload ?? line;
      const { type, item, info, usage, response_id } = payload;
      // A fork's total starts from its parent's, and any other from nothing.
      if (!isCopy && !payload.forked_from_id) total = sumTokens([]);
      const before = total;
      total = info?.total_token_usage ?? total;
      if (isCopy?.(line)) continue;
      isCopy ??= copyDetector(line);

      times.push(line.timestamp);
      if (line.type === 'turn_context') models.push(payload.model);
      tools.called += callsIn(payload);
      if (type === 'item_completed' && TOOL_RUN.test(item?.type ?? '')) tools.run++;
      if (type === 'token_count' && info) increments.push(spentSince(before, info));
      if (line.type === 'token_usage_record' && usage && response_id) responses.set(response_id, usage);

      if (INJECTED.test(payload.message?.trim() ?? messageText(item?.content ?? payload.content))) continue;
      if (type === 'user_message') prompts.shown++;
      if (type === 'item_completed' && item?.type === 'UserMessage') prompts.completed++;
      if (type === 'message' && payload.role === 'user') prompts.sent++;
    }
    return {
      models,
      humanTurns: prompts.shown || prompts.completed || prompts.sent,
      toolCalls: new Set(numbered(session, Math.max(tools.called, tools.run))),
      tokens: new Map([[session, fuller(sumTokens(increments), sumTokens(responses.values()))]]),
      times,
    };
  },
};
