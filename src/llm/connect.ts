import { z } from 'zod';
import { abortable } from '../core/abortable.ts';
import { Outage } from '../core/errors.ts';
import type { TokenBudget } from './budget.ts';
import { checkContext } from './context.ts';
import { BadReply, failureOf } from './failure.ts';
import type { Model, Question } from './model.ts';
import type { Completion, Provider, Usage } from './provider.ts';

const ATTEMPTS = 3;

export interface ModelConnection {
  id: string;
  provider: Provider;
  /** For one call, with its HTTP retries and the reading of its body. */
  timeoutMs: number;
  budget: TokenBudget;
  /** How often a question is put to a model that gives bad replies. Default: 3. */
  attempts?: number;
}

export interface StoredCall {
  purpose: string;
  system: string;
  prompt: string;
  response: string;
  usage: Usage;
  /** Why the response was not used. */
  fault?: string;
}

/** Adds validation, a deadline and accounting to a provider. Each completed call goes to `store`. */
export function connect(connection: ModelConnection, store: (call: StoredCall) => void = () => {}): Model {
  const { id, budget, attempts = ATTEMPTS } = connection;
  return {
    id,
    async ask<Answer>(question: Question<Answer>): Promise<Answer> {
      const { purpose, system, schema } = question;
      let { prompt } = question;
      for (let attempt = 1; ; attempt++) {
        budget.check();
        const completion = await complete(connection, { ...question, prompt });
        budget.spend(completion.usage);
        const reading = read(completion, schema);
        store({ purpose, system, prompt, response: completion.text, usage: completion.usage, fault: reading.fault });
        checkContext(id, { ...question, prompt }, completion);
        if (reading.fault === undefined) return reading.answer;
        if (attempt === attempts) throw new BadReply(`The reply of ${id} ${reading.fault}`, completion.text);
        // At temperature 0 the same prompt would fail in the same way.
        prompt = `${question.prompt}\n\nYour reply number ${attempt} ${reading.fault}\nAnswer again, with the JSON object alone.`;
      }
    },
  };
}

async function complete(
  { id, provider, timeoutMs }: ModelConnection,
  question: Question<unknown>,
): Promise<Completion> {
  const { signal } = question;
  signal?.throwIfAborted();
  const call = new AbortController();
  const cancel = (): void => call.abort(signal?.reason);
  const deadline = setTimeout(
    () => call.abort(new Outage(`${id} gave no answer in ${timeoutMs / 1000} s.`)),
    timeoutMs,
  );
  signal?.addEventListener('abort', cancel);
  try {
    // The SDKs' own timeouts stop at the headers, and OpenAI's sleeps through an abort between retries.
    return await abortable(provider({ ...question, signal: call.signal }), call.signal);
  } catch (error) {
    throw call.signal.aborted ? call.signal.reason : failureOf(id, error);
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', cancel);
  }
}

type Reading<Answer> = { answer: Answer; fault?: undefined } | { fault: string };

function read<Answer>({ text, stop, category }: Completion, schema: z.ZodType<Answer>): Reading<Answer> {
  if (stop === 'refused') return { fault: `was a refusal${category ? ` (${category})` : ''}.` };
  if (stop === 'cut-off') return { fault: 'was cut off at the output limit.' };
  if (stop === 'context-full') return { fault: 'was cut off at the end of the context.' };
  if (text.trim() === '') return { fault: 'was empty.' };
  try {
    // Servers that do not enforce the schema tend to fence it.
    const reply: unknown = JSON.parse(text.trim().replace(/^```(?:json)?|```$/g, ''));
    fixEnumCase(reply, schema);
    return { answer: schema.parse(reply) };
  } catch (error) {
    return {
      fault: error instanceof z.ZodError ? `did not fit the schema: ${z.prettifyError(error)}` : 'was not JSON.',
    };
  }
}

type Holder = Record<PropertyKey, unknown>;

/** Anthropic's structured output does not promise the letter case of an enum's value, so this restores it in place. */
function fixEnumCase(reply: unknown, schema: z.ZodType): void {
  for (const issue of schema.safeParse(reply).error?.issues ?? []) {
    const key = issue.path.at(-1);
    if (issue.code !== 'invalid_value' || key === undefined) continue;
    const holder = issue.path.slice(0, -1).reduce((outer, step) => outer[step] as Holder, reply as Holder);
    const given = String(holder[key]).toLowerCase();
    holder[key] =
      issue.values.find((value) => typeof value === 'string' && value.toLowerCase() === given) ?? holder[key];
  }
}
