import { Outage } from '../core/errors.ts';

/*
 * Every failure of a model is one of four:
 *
 * - `BadReply`: it answered, but not as asked. From an agent's model, that is the team's fault. No other kind may
 *   become a score.
 * - A passing `Outage`, such as a rate limit. The question is asked again soon.
 * - A lasting `Outage`, such as a wrong key or an empty account. The work waits until it is mended.
 * - `UnfitQuestion`: this model will not take this question. An agent shortens it, and a judge hands the work over.
 */

/** The model answered, but not as asked. */
export class BadReply extends Error {
  override readonly name = 'BadReply';

  constructor(
    message: string,
    readonly reply: string,
  ) {
    super(message);
  }
}

/** The model will not take this question, however often it is sent. It is an `Outage`, so that it never becomes a score. */
export class UnfitQuestion extends Outage {}

/** The question does not fit in the model's context. */
export class TooLong extends UnfitQuestion {}

/** The provider's moderation rejected the question. That says nothing about the next question, but this one needs another model. */
export class Flagged extends UnfitQuestion {}

/** A passing outage with a 5xx status. Some servers also answer so when they cannot take a picture. */
export class ServerError extends Outage {}

/** What a provider's error means. */
export type Cause = 'key' | 'credit' | 'model' | 'setting' | 'too-long' | 'flagged' | 'rejected' | 'passing';

/** Providers give one status to many causes, so their words decide first. The first match wins. */
const CAUSE_BY_WORDS: [Cause, RegExp][] = [
  // Gemini words a rate limit as OpenAI does an empty account, so only OpenAI's code tells them apart.
  [
    'credit',
    /insufficient[_ ](quota|credits|balance)|credit balance|billing_\w+|API usage limits|spend_limit_reached/i,
  ],
  [
    'key',
    /API[_ ]key[_ ](not valid|invalid|expired)|(valid|incorrect)[_ ]API[_ ]key|organization.*(disabled|on.hold)/i,
  ],
  ['too-long', /context[_ ](length|window|size|limit)|(prompt|input) is too long|maximum prompt length/i],
  ['too-long', /input token count|request[_ ]too[_ ]large|reduce the length/i],
  ['flagged', /flagged|moderation|content[_ ](filter|policy)/i],
  ['rejected', /image/i],
  ['model', /model_not_found|(invalid|unknown|not a valid) model/i],
  ['setting', /temperature|max_(completion_)?tokens|response_format|output_config|schema|grammar|location is not/i],
];

const CAUSE_BY_STATUS: Record<number, Cause> = {
  400: 'rejected',
  401: 'key',
  402: 'credit',
  403: 'key',
  404: 'model',
  413: 'too-long',
  422: 'rejected',
};

/** A rate limit or a server's error passes, unless it says one of these. */
const HIDDEN_CAUSES: (Cause | undefined)[] = ['credit', 'key', 'too-long'];

/** `status` is 0 if no response came. */
export function causeOf(status: number, message: string): Cause {
  const [worded] = CAUSE_BY_WORDS.find(([, words]) => words.test(message)) ?? [];
  if (status in CAUSE_BY_STATUS) return worded ?? CAUSE_BY_STATUS[status];
  // llama.cpp refuses a picture with status 500.
  if (/image input is not supported/i.test(message)) return 'rejected';
  return worded && HIDDEN_CAUSES.includes(worded) ? worded : 'passing';
}

const LASTING_ADVICE: Partial<Record<Cause, string>> = {
  key: 'Check the key, and what it may use.',
  credit: 'Add credit to the account, or raise its limit.',
  model: "Check the model's name and the base URL.",
  setting: 'Run `collabskill models check` to find the setting that it refuses.',
};

/** Sorts what a provider's SDK threw. */
export function failureOf(modelId: string, error: unknown): Outage {
  const { status = 0, message } = error as { status?: number; message: string };
  const cause = causeOf(status, message);
  const text = `${modelId} failed: ${message.slice(0, 500)}`;
  if (cause === 'too-long') return new TooLong(text);
  if (cause === 'rejected') return new UnfitQuestion(text);
  if (cause === 'flagged') return new Flagged(text);
  if (cause === 'passing') return status >= 500 ? new ServerError(text) : new Outage(text);
  return new Outage(`${text.replace(/\.?$/, '.')} ${LASTING_ADVICE[cause]}`, true);
}
