import { isOutage, messageOf } from '../../core/errors.ts';
import { BadReply, TooLong } from '../../llm/failure.ts';
import { answerOf, type Judgement } from '../../llm/judgement.ts';
import { LIMITS } from './action.ts';
import type { Environment, Score, ScoreContext } from './environment.ts';
import { isFileList } from './files.ts';
import type { Components } from './workspace.ts';

/** Otherwise a team could escape a poor score by writing more than the judge can handle. */
const BLOATED: Score = {
  status: 'scored',
  performance: 0,
  details: {
    problem: `The work is over the limit of ${LIMITS.judgedLength} characters, and the judge could not read it.`,
  },
};

/** Scores any state of a session. A scorer's failure is never the team's; an `Outage` is left to the caller. */
export async function scoreState<Case>(
  environment: Environment<Case>,
  item: Case,
  shared: Components,
  context: ScoreContext,
): Promise<Score> {
  const deliverable = shared[environment.editor];
  const text = isFileList(deliverable) ? undefined : String(deliverable);
  if (text?.trim() === '') return { status: 'undelivered' };
  const isBloated = text !== undefined && text.length > LIMITS.judgedLength;
  try {
    const score = await environment.score(item, shared, context);
    if (isBloated && score.status === 'unscored' && score.reply) return BLOATED;
    if (score.status === 'undelivered' || score.status === 'unscored') return score;
    if (score.status === 'scored' && score.performance >= 0 && score.performance <= 1) return score;
    return { status: 'unscored', reason: 'The scorer must give status "scored" and a performance from 0 to 1.' };
  } catch (error) {
    if (isBloated && (error instanceof TooLong || (error instanceof BadReply && error.reply))) return BLOATED;
    if (isOutage(error)) throw error;
    return { status: 'unscored', reason: messageOf(error), reply: error instanceof BadReply ? error.reply : undefined };
  }
}

/** A judgement as a `Score`. An `UnfitQuestion` is thrown, so that a batch stops if all are unfit. */
export function scoreJudgement<Answer>(judgement: Judgement<Answer>, scoreOf: (answer: Answer) => Score): Score {
  if (judgement.status === 'unjudged' && judgement.cause === 'bad-reply')
    return { status: 'unscored', reason: judgement.reason, reply: judgement.reply };
  return scoreOf(answerOf(judgement));
}

export const NO_JUDGE: Score = { status: 'unscored', reason: 'This task needs a judge. Name one with --judge-model.' };
