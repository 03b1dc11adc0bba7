import type { Score } from '../../gym/runtime/environment.ts';
import type { Components } from '../../gym/runtime/workspace.ts';
import type { Round } from './rounds.ts';

/** Scores one state of the shared workspace, as `scoreState` does for a task and a case. */
export type DraftScorer = (shared: Components) => Promise<Score>;

/** The score of each round's draft. A round that wrote none has none. */
export type RoundScores = (Score | undefined)[];

/** A text is scored once, and the last draft not at all if the session's `result` is known. */
export function scoreRounds(rounds: Round[], scorer: DraftScorer, result?: Score): Promise<RoundScores> {
  const byText = new Map<string, Score | Promise<Score>>();
  const last = rounds.findLast(({ draft }) => draft)?.draft;
  if (last) byText.set(last.text, result ?? scorer(last.shared));
  // A log that was cut off may lack the draft that the result is for.
  const unlogged = !last && result?.status === 'scored' ? rounds[rounds.length - 1] : undefined;

  return Promise.all(
    rounds.map((round) => {
      const { draft } = round;
      if (!draft) return round === unlogged ? result : undefined;
      if (draft.text.trim() === '') return { status: 'undelivered' } as const;
      if (!byText.has(draft.text)) byText.set(draft.text, scorer(draft.shared));
      return byText.get(draft.text);
    }),
  );
}

/** U_k, from 0 to 1: carried forward, and 0 before the first draft. Undefined if a draft could not be scored. */
export function utilityOf(scores: RoundScores): number[] | undefined {
  if (scores.some((score) => score?.status === 'unscored')) return undefined;
  let utility = 0;
  return scores.map((score) => {
    if (score) utility = score.status === 'scored' ? score.performance : 0;
    return utility;
  });
}
