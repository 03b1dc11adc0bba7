import { z } from 'zod';
import {
  content,
  lenient,
  messageText,
  modelName,
  sumTokens,
  type TokenCounts,
  type TranscriptFormat,
  time,
  tokenCount,
} from './format.ts';

const signature = z.object({ sessionId: z.string(), projectHash: z.string() });

const usageSchema = z
  .object({ input: tokenCount, cached: tokenCount, output: tokenCount, thoughts: tokenCount })
  .transform(({ input, cached, output, thoughts }): TokenCounts => ({ input, cached, output: output + thoughts }));

const messageSchema = z
  .object({
    id: z.string(),
    type: z.string(),
    timestamp: time,
    model: modelName,
    content,
    tokens: lenient(usageSchema),
    toolCalls: z.array(z.unknown()).catch([]),
  })
  .transform(({ type, content: parts, toolCalls, ...message }) => ({
    ...message,
    // The results of tools come back as messages of the user that hold no text.
    isPrompt: type === 'user' && /^(?!<session_context>)./.test(messageText(parts)),
    toolCalls: toolCalls.length,
  }));

const list = lenient(z.array(z.unknown()));
const lineSchema = z.object({
  kind: lenient(z.string()),
  messages: list,
  $set: lenient(z.object({ messages: list })),
});

export const geminiCli: TranscriptFormat = {
  name: 'gemini-cli',
  title: 'Gemini CLI',
  folder: '~/.gemini/tmp/*/chats',
  recognises: (record) => signature.safeParse(record).success,

  count(records) {
    // A message is written again whenever it changes. One that was later rewound still counts: the effort was spent.
    const byId = new Map<string, z.output<typeof messageSchema>>();
    let isSubagent = false;

    for (const record of records) {
      const { data: line } = lineSchema.safeParse(record);
      isSubagent ||= line?.kind === 'subagent';
      for (const candidate of line?.messages ?? line?.$set?.messages ?? [record]) {
        const { data: message } = messageSchema.safeParse(candidate);
        if (message) byId.set(message.id, message);
      }
    }
    const messages = [...byId.values()];
    return {
      models: messages.map(({ model }) => model),
      humanTurns: isSubagent ? 0 : messages.filter(({ isPrompt }) => isPrompt).length,
      toolCalls: messages.reduce((sum, { toolCalls }) => sum + toolCalls, 0),
      tokens: sumTokens(messages.flatMap(({ tokens }) => tokens ?? [])),
      times: messages.map(({ timestamp }) => timestamp),
    };
  },
};
