import type { Range } from '../../rating/mean-interval.ts';

/** The values that each kind of measure can take. */
export const RANGES = {
  /** A rate, a share or a utility. */
  unit: [0, 1],
  /** One utility minus another. */
  gap: [-1, 1],
  rating: [1, 5],
  rounds: [1, Number.POSITIVE_INFINITY],
  count: [0, Number.POSITIVE_INFINITY],
} satisfies Record<string, Range>;

/** What a blind choice adds to the team's win rate. */
export const PREFERENCES = { team: 1, tie: 0.5, autonomous: 0 };

/** Sessions on one case resemble each other, so an interval counts them as one observation. */
export function groupByCase<Session extends { caseId: string }>(sessions: Session[]): Session[][] {
  const groups = new Map<string, Session[]>();
  for (const session of sessions) {
    if (!groups.has(session.caseId)) groups.set(session.caseId, []);
    groups.get(session.caseId)?.push(session);
  }
  return [...groups.values()];
}
