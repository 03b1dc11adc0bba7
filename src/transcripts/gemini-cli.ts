import { z } from 'zod';
import {
  beginsWith,
  content,
  lenient,
  messageText,
  modelName,
  numbered,
  type TokenCounts,
  type TranscriptFormat,
  time,
  tokenCount,
} from './format.ts';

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

const messageSchema = z
  .object({
    id: z.string(),
    type: z.string(),
    timestamp: time,
    model: modelName,
    content,
    displayContent: content,
    tokens: lenient(usageSchema),
    toolCalls: z.array(z.unknown()).catch([]),
  })
  .transform(({ type, content: parts, displayContent, toolCalls, ...message }) => ({
    ...message,
    // The results of tools come back as messages of the user.
    isPrompt:
      type === 'user' &&
      !parts.some(({ functionResponse }) => functionResponse) &&
      isTyped(messageText(displayContent) || messageText(parts)),
    toolCalls: toolCalls.length,
  }));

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

  count(records, { id: session }) {
    // A message is written again whenever it changes, at times without its figures. One that was later rewound still
    // counts: the effort was spent.
    const byId = new Map<string, z.output<typeof messageSchema>>();

    for (const record of records) {
      const { data: line } = lineSchema.safeParse(record);
      for (const candidate of line?.messages ?? line?.$set?.messages ?? [record]) {
        const { data: message } = messageSchema.safeParse(candidate);
        if (!message) continue;
        const earlier = byId.get(message.id) ?? message;
        byId.set(message.id, {
          ...earlier,
          model: message.model ?? earlier.model,
          tokens: message.tokens ?? earlier.tokens,
          toolCalls: Math.max(message.toolCalls, earlier.toolCalls),
        });
      }
    }
    const messages = [...byId.values()];
    return {
      models: messages.map(({ model }) => model),
      humanTurns: messages.filter(({ isPrompt }) => isPrompt).length,
      toolCalls: new Set(messages.flatMap(({ id, toolCalls }) => numbered(`${session} ${id}`, toolCalls))),
      tokens: new Map(messages.flatMap(({ id, tokens }) => (tokens ? [[`${session} ${id}`, tokens]] : []))),
      times: messages.map(({ timestamp }) => timestamp),
    };
  },
};
