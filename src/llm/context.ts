import { TooLong } from './failure.ts';
import type { Model, Question } from './model.ts';
import type { Completion } from './provider.ts';

/** What tokenizers split text into before they encode it, so each piece takes a token or more. */
const PIECE = /[^\s\p{L}\p{N}]?(\p{sc=Han}\p{L}{0,3}|[\p{L}\p{M}]+(['’]\p{L}+)?)|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu;
/** Allows for tokenizers that join some pieces. */
const FEWEST_TOKENS_A_PIECE = 0.9;
/** A server that reports fewer tokens than this is not reporting the size of its context. */
const SMALLEST_CONTEXT = 256;

/** Throws `TooLong` if a server ran out of context and answered all the same, as Ollama does. */
export function checkContext(modelId: string, { system, prompt }: Question<unknown>, completion: Completion): void {
  const { input, output } = completion.usage;
  if (input < SMALLEST_CONTEXT) return;
  // A reply that is longer than its prompt has filled the context by itself, which is the model's fault.
  if (completion.stop === 'context-full' && output < input)
    throw new TooLong(`The prompt of ${input} tokens left ${modelId} no room in its context for the reply.`);
  const fewest = Math.floor(FEWEST_TOKENS_A_PIECE * (`${system}\n${prompt}`.match(PIECE)?.length ?? 0));
  if (input < fewest)
    throw new TooLong(
      `${modelId} read only ${input} tokens of a prompt of at least ${fewest}. Raise its server's context length, which for Ollama is OLLAMA_CONTEXT_LENGTH.`,
    );
}

/** The share of a prompt that is kept, each time that it proves too long. */
const KEPT = 0.6;
/** In characters. With less, an agent could not see what it is doing. */
const SHORTEST_PROMPT = 2_000;
const GAP = '\n[… left out, to fit the context …]\n';

/**
 * A model for a member of a team. Once a prompt has proved too long, it and all later ones are trimmed to fit. A judge
 * must never have one, since it would score work that it has not seen.
 *
 * @example const member = create({ random, model: withinContext(model) });
 */
export function withinContext(model: Model | undefined): Model | undefined {
  if (!model) return undefined;
  let room = Number.POSITIVE_INFINITY;
  return {
    id: model.id,
    async ask(question) {
      for (;;) {
        const prompt = trim(question.prompt, room);
        try {
          return await model.ask({ ...question, prompt });
        } catch (error) {
          if (!(error instanceof TooLong) || prompt.length <= SHORTEST_PROMPT) throw error;
          room = Math.min(room, Math.max(SHORTEST_PROMPT, Math.floor(KEPT * prompt.length)));
        }
      }
    },
  };
}

/** The longest sections give way first. The last one says what to do, and is cut only if nothing else helps. */
function trim(prompt: string, room: number): string {
  if (prompt.length <= room) return prompt;
  const parts = prompt.split(/(?=\n\n## )/);
  const last = parts.pop() as string;
  let [left, share] = [room - last.length, 0];
  for (const [at, length] of parts
    .map(({ length }) => length)
    .sort((a, b) => a - b)
    .entries()) {
    share = Math.floor(left / (parts.length - at));
    if (length > share) break;
    left -= length;
  }
  return cutMiddle(parts.map((part) => cutMiddle(part, Math.max(share, 4 * GAP.length))).join('') + last, room);
}

/** Keeps the start, where a chat has its request, and more of the end, which is the latest. */
function cutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = Math.floor((length - GAP.length) / 4);
  const cut = text.slice(0, head) + GAP + text.slice(head + GAP.length - length);
  // Providers refuse half of a surrogate pair.
  return cut.replace(/\p{Surrogate}/gu, '');
}
