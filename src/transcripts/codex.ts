import { z } from 'zod';
import {
  anything,
  argumentsOf,
  beginsWith,
  content,
  fuller,
  joinText,
  type LogHeader,
  lenient,
  messageText,
  modelName,
  parseJson,
  type ReadOptions,
  resultOf,
  shownText,
  spanOf,
  sumTokens,
  type TranscriptFormat,
  optionalText as text,
  time,
  tokenCount,
} from './format.ts';
import type { TokenCounts, ToolCall, TranscriptStep } from './transcript.ts';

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
  cli_version: text,
  summary: content,
  call_id: text,
  arguments: anything,
  action: anything,
  output: anything,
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
function callsIn({ name, input = '' }: Item): number {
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

type Spending = { reply: TranscriptStep; tokens: TokenCounts }[];

const totalOf = (spending: Spending): TokenCounts => sumTokens(spending.map(({ tokens }) => tokens));

/**
 * Is shown each of a session's own lines, and builds the steps. Prompts, tool calls and tokens are each written in several
 * layers. Only one layer of each may be kept, and which one is known only at the end.
 */
class Conversation {
  readonly #session: string;
  readonly #options: ReadOptions;
  readonly #steps: TranscriptStep[] = [];
  readonly #prompts: Record<'shown' | 'completed' | 'sent', TranscriptStep[]> = { shown: [], completed: [], sent: [] };
  readonly #calls = new Map<string, ToolCall>();
  /** Each run that the interface showed, with the call that came before it. */
  readonly #runs: { name: string; reply: TranscriptStep; call?: ToolCall }[] = [];
  readonly #increments: Spending = [];
  readonly #responses = new Map<string, Spending[number]>();
  #called = 0;
  #reply?: TranscriptStep;
  /** The model has been given something since its last reply, so what it says next is a new one. */
  #isReplyOver = false;
  #at?: number;
  model?: string;

  constructor(session: string, options: ReadOptions) {
    this.#session = session;
    this.#options = options;
  }

  /** `before` is the running total of tokens until this line. */
  add(line: Line, before: TokenCounts | undefined): void {
    const payload = line.payload ?? line;
    const { type = '', role, item, info, usage, response_id } = payload;
    this.#at = line.timestamp;
    if (line.type === 'turn_context') this.model = payload.model ?? this.model;

    if (type === 'token_count' && info) {
      const tokens = spentSince(before, info);
      if (tokens.input + tokens.cached + tokens.output > 0) this.#increments.push({ reply: this.#lastReply(), tokens });
    } else if (line.type === 'token_usage_record' && usage && response_id) {
      this.#responses.set(response_id, { reply: this.#lastReply(), tokens: usage });
    } else if (type === 'item_completed' && item && TOOL_RUN.test(item.type)) {
      const reply = this.#lastReply();
      this.#runs.push({ name: item.type, reply, call: reply.toolCalls?.at(-1) });
    } else if (TOOL_CALL.test(type)) {
      this.#addCall(payload);
    } else if (type.endsWith('_output')) {
      const call = this.#calls.get(payload.call_id ?? '');
      if (call) call.result = resultOf(payload.output, this.#options);
      this.#isReplyOver = true;
    } else if (type === 'reasoning') {
      const reply = this.#openReply();
      reply.reasoning = joinText(reply.reasoning, shownText(payload.summary)) || undefined;
    } else if (type === 'message' && role === 'assistant') {
      const reply = this.#openReply();
      reply.text = joinText(reply.text, shownText(payload.content));
    } else {
      this.#addPrompt(payload);
    }
  }

  /** Call it once, after the last line. */
  finish(): TranscriptStep[] {
    const responses = [...this.#responses.values()];
    const reported = totalOf(this.#increments);
    const spending = fuller(reported, totalOf(responses)) === reported ? this.#increments : responses;
    for (const { reply, tokens } of spending)
      reply.tokens = sumTokens(reply.tokens ? [reply.tokens, tokens] : [tokens]);
    this.#addUncountedRuns();

    const [, ...otherLayers] = Object.values(this.#prompts).filter((layer) => layer.length > 0);
    const repeats = new Set(otherLayers.flat());
    return this.#steps.filter((step) => !repeats.has(step));
  }

  #addPrompt({ type, role, message, item, content: parts }: Item): void {
    const layer =
      type === 'user_message'
        ? 'shown'
        : type === 'item_completed' && item?.type === 'UserMessage'
          ? 'completed'
          : type === 'message'
            ? 'sent'
            : undefined;
    if (!layer) return;
    const isTyped =
      (layer !== 'sent' || role === 'user') && !INJECTED.test(message?.trim() ?? messageText(item?.content ?? parts));
    if (!isTyped && layer !== 'sent') return;
    const step: TranscriptStep = {
      source: isTyped ? 'user' : 'system',
      text: message ?? shownText(item?.content ?? parts),
      at: this.#at,
    };
    this.#steps.push(step);
    if (isTyped) this.#prompts[layer].push(step);
    this.#reply = undefined;
  }

  #addCall(item: Item): void {
    const { type = '', name = type, call_id: given, arguments: written, input, action } = item;
    const id = given === undefined || this.#calls.has(given) ? `call ${this.#called}` : given;
    const count = callsIn(item);
    const decoded = typeof written === 'string' ? parseJson(written) : undefined;
    const call = {
      id,
      name,
      arguments: argumentsOf(decoded ?? written ?? input ?? action, this.#options),
      ...(count > 1 && { count }),
    };
    this.#calls.set(given ?? id, call);
    this.#called += count;
    addCall(this.#openReply(), call);
  }

  /** A script's text does not show how often a loop ran. Where the log lists more runs than calls, the runs count. */
  #addUncountedRuns(): void {
    let missing = this.#runs.length - this.#called;
    const runsOf = new Map<ToolCall, number>();
    for (const { name, reply, call } of this.#runs) {
      if (missing <= 0) return;
      if (call) {
        const runs = (runsOf.get(call) ?? 0) + 1;
        runsOf.set(call, runs);
        if (runs <= (call.count ?? 1)) continue;
        call.count = runs;
      } else {
        addCall(reply, { id: `run ${missing}`, name, arguments: {} });
      }
      missing--;
    }
  }

  #openReply(): TranscriptStep {
    if (this.#isReplyOver) this.#reply = undefined;
    return this.#lastReply();
  }

  #lastReply(): TranscriptStep {
    if (this.#reply) return this.#reply;
    const id = `${this.#session} ${this.#steps.length}`;
    this.#reply = { source: 'agent', text: '', at: this.#at, id, model: this.model };
    this.#isReplyOver = false;
    this.#steps.push(this.#reply);
    return this.#reply;
  }
}

function addCall(reply: TranscriptStep, call: ToolCall): void {
  reply.toolCalls ??= [];
  reply.toolCalls.push(call);
}

export const codex: TranscriptFormat = {
  name: 'codex',
  title: 'Codex',
  folder: '~/.codex/sessions',
  header,

  read(records, { id: session = '' }, options) {
    const conversation = new Conversation(session, options);
    const times: (number | undefined)[] = [];
    let version: string | undefined;
    let total: TokenCounts | undefined;
    let isCopy: ((line: Line) => boolean) | undefined;

    for (const record of records) {
      const { data: line } = lineSchema.safeParse(record);
      if (!line) continue;
      const { forked_from_id, cli_version, info } = line.payload ?? line;
      // A fork's total starts from its parent's, and any other from nothing.
      if (!isCopy && !forked_from_id) total = sumTokens([]);
      const before = total;
      total = info?.total_token_usage ?? total;
      if (isCopy?.(line)) continue;
      isCopy ??= copyDetector(line);

      version ??= cli_version;
      times.push(line.timestamp);
      conversation.add(line, before);
    }
    return {
      agent: { name: 'codex', version },
      model: conversation.model,
      steps: conversation.finish(),
      ...spanOf(times),
    };
  },
};
