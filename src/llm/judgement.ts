import { BadReply, Flagged, TooLong, UnfitQuestion } from './failure.ts';
import type { Model, PromptVersion, Question } from './model.ts';

export interface Judged<Answer> {
  status: 'judged';
  answer: Answer;
}

export interface Unjudged {
  status: 'unjudged';
  /** The judge answered, but not as asked; or the question was too long for it, flagged, or unfit in another way. None is the team's fault. */
  cause: 'bad-reply' | 'too-long' | 'flagged' | 'unfit';
  reason: string;
  /** The judge's last reply, or '' if there was none. */
  reply: string;
}

/** What came of asking a model to judge something. An outage is no judgement: it is thrown, and the work is retried. */
export type Judgement<Answer> = { model: string; promptVersion: PromptVersion } & (Judged<Answer> | Unjudged);

export type Ask = <Answer>(question: Question<Answer>) => Promise<Answer>;

/**
 * Runs `decide`, which may ask the judge any number of questions, and may throw `BadReply` at an answer that it cannot use.
 * Rejects with `Outage` if the judge cannot be reached.
 *
 * @example
 * const judgement = await askJudge(model, 'tone-1', (ask) => ask({ purpose: 'tone', system, prompt, schema }));
 * console.log(judgement.status === 'judged' ? judgement.answer : judgement.reason);
 */
export async function askJudge<Answer>(
  judge: Model,
  promptVersion: PromptVersion,
  decide: (ask: Ask) => Promise<Answer>,
): Promise<Judgement<Answer>> {
  const asked = { model: judge.id, promptVersion };
  try {
    return {
      ...asked,
      status: 'judged',
      answer: await decide((question) => judge.ask({ ...question, promptVersion })),
    };
  } catch (error) {
    if (error instanceof BadReply)
      return { ...asked, status: 'unjudged', cause: 'bad-reply', reason: error.message, reply: error.reply };
    if (!(error instanceof UnfitQuestion)) throw error;
    const cause = error instanceof TooLong ? 'too-long' : error instanceof Flagged ? 'flagged' : 'unfit';
    return { ...asked, status: 'unjudged', cause, reason: error.message, reply: '' };
  }
}

/** For a caller that cannot go on without the answer. Throws what `Model.ask` threw. */
export function answerOf<Answer>(judgement: Judged<Answer> | Unjudged): Answer {
  if (judgement.status === 'judged') return judgement.answer;
  const { cause, reason, reply } = judgement;
  if (cause === 'bad-reply') throw new BadReply(reason, reply);
  throw new { 'too-long': TooLong, flagged: Flagged, unfit: UnfitQuestion }[cause](reason);
}

/**
 * Whether a judge's outcome may stand in for asking again. A failure with no reply may not: other settings could get
 * the question through, and earlier releases stored some outages in that form.
 */
export const isReusable = (outcome: object): boolean => !('reply' in outcome) || outcome.reply !== '';
