import { z } from 'zod';
import {
  anything,
  argumentsOf,
  beginsWith,
  content,
  joinText,
  lenient,
  messageText,
  modelName,
  optionalText,
  type ReadOptions,
  resultOf,
  spanOf,
  type TranscriptFormat,
  time,
  tokenCount,
} from './format.ts';
import type { TokenCounts, ToolCall, TranscriptStep } from './transcript.ts';

const header = z
  .object({ sessionId: z.string(), projectHash: z.string(), kind: lenient(z.string()) })
  .transform(({ sessionId, kind }) => ({ id: sessionId, isSubagent: kind === 'subagent' }));

/** What Gemini CLI sends in the user's name: context, nudges to the model, summaries and shell escapes. */
const INJECTED = beginsWith(
  /<(session_context|hook_context|state_snapshot|scratchpad)>/,
  /This is the Gemini CLI\. We are setting up the context|- \*\*Workspace Directories:/,
  /Here is (the|a summary of changes in the) user's editor context/,
  /System: (Potential loop detected|Please continue)|\[System: |Please continue\.$/,
  /I ran the following shell command:\n```/,
);

const isTyped = (text: string): boolean => text !== '' && !INJECTED.test(text);

const usageSchema = z
  .object({ input: tokenCount, cached: tokenCount, output: tokenCount, thoughts: tokenCount, tool: tokenCount })
  .transform(
    ({ input, cached, output, thoughts, tool }): TokenCounts => ({
      input: input + tool,
      cached,
      output: output + thoughts,
    }),
  );

const responseSchema = z.object({ functionResponse: z.object({ response: z.looseObject({}) }) });

const callSchema = z
  .object({ id: optionalText, name: optionalText, args: anything, result: anything, status: optionalText })
  .catch({});

const messageSchema = z.object({
  id: z.string(),
  type: z.string(),
  timestamp: time,
  model: modelName,
  content,
  displayContent: content,
  thoughts: z.array(z.object({ subject: optionalText, description: optionalText })).catch([]),
  tokens: lenient(usageSchema),
  toolCalls: z.array(callSchema).catch([]),
});

function callOf(call: z.output<typeof callSchema>, position: number, options: ReadOptions): ToolCall {
  const { id = `call ${position}`, name = 'tool', args, result, status } = call;
  const response = responseSchema.safeParse([result].flat()[0]).data?.functionResponse.response;
  return {
    id,
    name,
    arguments: argumentsOf(args, options),
    result: resultOf(response?.output ?? response?.error ?? response ?? result, options),
    ...(status === 'error' && { hasFailed: true }),
  };
}

function stepOf(message: z.output<typeof messageSchema>, options: ReadOptions): TranscriptStep {
  const { type, timestamp: at, content: parts, displayContent, model, thoughts, tokens, toolCalls } = message;
  const text = messageText(displayContent) || messageText(parts);
  // The results of tools come back as messages of the user.
  const isPrompt = type === 'user' && !parts.some(({ functionResponse }) => functionResponse) && isTyped(text);
  if (type !== 'gemini') return { source: isPrompt ? 'user' : 'system', text, at };
  const reasoning = thoughts.map(({ subject, description }) => joinText(subject, description)).join('\n\n');
  return {
    source: 'agent',
    text,
    at,
    model,
    reasoning: reasoning || undefined,
    toolCalls: toolCalls.map((call, position) => callOf(call, position, options)),
    tokens,
  };
}

/** A message is written again whenever it changes, at times without its figures. */
function updated(earlier: TranscriptStep, later: TranscriptStep): TranscriptStep {
  if (earlier.source !== 'agent') return earlier;
  const { toolCalls = [] } = later;
  return {
    ...earlier,
    text: later.text || earlier.text,
    model: later.model ?? earlier.model,
    reasoning: later.reasoning ?? earlier.reasoning,
    toolCalls: toolCalls.length < (earlier.toolCalls?.length ?? 0) ? earlier.toolCalls : toolCalls,
    tokens: later.tokens ?? earlier.tokens,
  };
}

const list = lenient(z.array(z.unknown()));
const lineSchema = z.object({
  messages: list,
  $set: lenient(z.object({ messages: list })),
});

export const geminiCli: TranscriptFormat = {
  name: 'gemini-cli',
  title: 'Gemini CLI',
  folder: '~/.gemini/tmp/*/chats',
  header,

  read(records, { id: session }, options) {
    // A message that was later rewound stays: the effort was spent.
    const byId = new Map<string, TranscriptStep>();

    for (const record of records) {
      const { data: line } = lineSchema.safeParse(record);
      for (const candidate of line?.messages ?? line?.$set?.messages ?? [record]) {
        const { data: message } = messageSchema.safeParse(candidate);
        if (!message) continue;
        const [earlier, step] = [byId.get(message.id), stepOf(message, options)];
        if (step.source === 'agent') step.id = `${session} ${message.id}`;
        byId.set(message.id, earlier ? updated(earlier, step) : step);
      }
    }
    const steps = [...byId.values()];
    return {
      steps: steps.filter(({ source, text }) => source !== 'system' || text !== ''),
      ...spanOf(steps.map(({ at }) => at)),
    };
  },
};
