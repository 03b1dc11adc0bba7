import type { Usage } from '../../llm/provider.ts';
import type { Score } from '../runtime/environment.ts';
import type { Ending, MemberKind, Teammate } from '../runtime/events.ts';

/* The contents of a session's folder, for runs on disk and for the export of live sessions alike. */

export const SESSION_FORMAT = { format: 'collabskill-result', version: 1 } as const;

/** `session.json`. It is written last, so a session without one is unfinished. */
export interface SessionRecord {
  case: number;
  team: Teammate[];
  ending: Ending;
  steps: Record<MemberKind, number>;
  score: Score;
  /** In a sweep: the hash of its suite as that was when the session was scored, and which play of the case it is. */
  suite?: string;
  repeat?: number;
}

/** The final text, and the request that it answers. */
export interface Deliverable {
  outcome: string;
  query: string;
}

/** A line of a `.jsonl` file. */
export const jsonLine = (value: unknown): string => `${JSON.stringify(value)}\n`;

/** A member's tokens, as its `info.json` holds them. */
export const tokenUsage = ({ input, output }: Usage): Record<string, number> => ({
  prompt_tokens: input,
  completion_tokens: output,
});

/**
 * A finished session's JSON files by name, in the order to write them. A session that could not be scored has no
 * `task_performance.json`, so that nothing can read it as a zero. A person's own request has no case.
 */
export function resultFiles(
  record: Omit<SessionRecord, 'case'> & { case?: number },
  deliverable: Deliverable,
): Record<string, unknown> {
  const { score } = record;
  const marks =
    score.status === 'scored'
      ? { ...score.details, task_completion: 1, performance_rating: score.performance }
      : { task_completion: 0, performance_rating: 0 };
  return {
    ...(score.status !== 'unscored' && { 'task_performance.json': { ...deliverable, ...marks } }),
    'session.json': { ...SESSION_FORMAT, ...record, score: { ...score, details: undefined } },
  };
}
