import { isOutage, messageOf } from '../../core/errors.ts';
import { answerOf, type Judgement } from '../../llm/judgement.ts';
import { BadReply } from '../../llm/model.ts';
import type { Environment, Score, ScoreContext } from './environment.ts';
import type { Components } from './workspace.ts';

/** Scores any state of a session. A scorer's failure is never the team's; an `Outage` is left to the caller. */
export async function scoreState<Case>(
  environment: Environment<Case>,
  item: Case,
  shared: Components,
  context: ScoreContext,
): Promise<Score> {
  if (String(shared[environment.editor]).trim() === '') return { status: 'undelivered' };
  try {
    const score = await environment.score(item, shared, context);
    if (score.status === 'undelivered' || score.status === 'unscored') return score;
    if (score.status === 'scored' && score.performance >= 0 && score.performance <= 1) return score;
    return { status: 'unscored', reason: 'The scorer must give status "scored" and a performance from 0 to 1.' };
  } catch (error) {
    if (isOutage(error)) throw error;
    return { status: 'unscored', reason: messageOf(error), reply: error instanceof BadReply ? error.reply : undefined };
  }
}

/** A judgement as a `Score`. A rejected question is thrown as an `Outage`, so that a batch stops if all are rejected. */
export function scoreJudgement<Answer>(judgement: Judgement<Answer>, scoreOf: (answer: Answer) => Score): Score {
  if (judgement.status === 'unjudged' && judgement.cause === 'bad-reply')
    return { status: 'unscored', reason: judgement.reason, reply: judgement.reply };
  return scoreOf(answerOf(judgement));
}

export const NO_JUDGE: Score = { status: 'unscored', reason: 'This task needs a judge. Name one with --judge-model.' };
