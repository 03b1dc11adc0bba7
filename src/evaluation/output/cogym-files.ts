import { EDIT } from '../../gym/runtime/action.ts';
import { formatAction } from '../../gym/runtime/action-string.ts';
import type { Score } from '../../gym/runtime/environment.ts';
import type { EvaluatedSession } from '../evaluate-session.ts';
import type { Round } from '../rounds/rounds.ts';

const openingOf = ({ opening }: Round): string =>
  opening.type === 'act'
    ? formatAction(opening.action)
    : `START(task_description=${opening.description}, query=${opening.query})`;

/** The fields that both files share. Rounds count from 0 here, and `global_step` is a line of Co-Gym's log. */
function stepsOf(rounds: Round[]): { agent_actions: string[]; has_result_updates: boolean }[] {
  let line = 0;
  return rounds.map((round, at) => {
    const actions = round.acts.map(({ action }) => formatAction(action));
    // Upstream lists the last round's opening among its actions.
    if (at === rounds.length - 1) actions.unshift(openingOf(round));
    const step = {
      global_step: line,
      user_step: at,
      user_action: openingOf(round),
      agent_actions: actions,
      has_result_updates: round.draft !== undefined || actions.some((action) => action.includes(EDIT)),
    };
    line += 1 + round.acts.length;
    return step;
  });
}

const ratingOf = (score: Score): number => (score.status === 'scored' ? score.performance : 0);

/** The session's entry in `agent_progress_eval.json`, which is empty with no hand-off. Undefined if a draft is unscored. */
export function progressEntry({ measured, rounds, scores }: EvaluatedSession): object[] | undefined {
  if (!measured.utility) return undefined;
  if (rounds.length === 1) return [];
  return stepsOf(rounds).map((step, at) => {
    const [score, { draft }] = [scores[at], rounds[at]];
    const content = draft ? { text: draft.text } : null;
    const evaluation = score && {
      outcome: content,
      task_completion: Number(score.status === 'scored'),
      ...(score.status === 'scored' && score.details),
      performance_rating: ratingOf(score),
    };
    return {
      ...step,
      last_result_update_content: content,
      evaluation: evaluation ?? null,
      performance_rating: score ? ratingOf(score) : null,
    };
  });
}

/** The session's entry in `likert_score.json`, where a rating is a string. Undefined if it was not rated. */
export function likertEntry({ measured: { likert }, rounds }: EvaluatedSession): object[] | undefined {
  if (!likert) return undefined;
  return stepsOf(rounds)
    .slice(0, -1)
    .map((step, at) => ({
      ...step,
      last_result_update_content: step.agent_actions.findLast((action) => action.includes(EDIT)) ?? null,
      rating: likert[at] ? String(likert[at].rating) : null,
      explanation: likert[at]?.explanation ?? null,
      next_user_action: openingOf(rounds[at + 1]),
    }));
}
