import { estimateMean, type MeanEstimate } from '../../rating/mean-interval.ts';
import type { RunEvaluation } from '../evaluate-run.ts';
import type { MeasuredSession } from '../evaluate-session.ts';
import { RANGES } from './cases.ts';

/** Closer scores are tied. */
const TIE = 1e-9;

/** This run minus another, over the cases that both have a result for. */
export interface RunComparison {
  against: string;
  collaborationScore: MeanEstimate;
  overallUtility: MeanEstimate | null;
  /** The share of cases on which this run scored higher. A tie is half a win. */
  winRate: MeanEstimate;
}

/** Delivered × performance. Undefined while the session has no result. */
export const scoreOf = ({ result }: MeasuredSession): number | undefined =>
  result.status === 'scored' ? result.performance : result.status === 'undelivered' ? 0 : undefined;

/** Where delivered work has no rating, only the zeros would be left to average. */
export const isRated = ({ sessions }: RunEvaluation): boolean =>
  sessions.every(({ result }) => result.status !== 'unrated');

type Measure = (session: MeasuredSession) => number | undefined;

/** A case that was played more than once counts once, with its mean. */
function byCase({ sessions }: RunEvaluation, measure: Measure): Map<string, number> {
  const totals = new Map<string, { sum: number; n: number }>();
  for (const session of sessions) {
    const value = measure(session);
    const { sum, n } = totals.get(session.caseId) ?? { sum: 0, n: 0 };
    if (value !== undefined) totals.set(session.caseId, { sum: sum + value, n: n + 1 });
  }
  return new Map([...totals].map(([id, { sum, n }]) => [id, sum / n]));
}

/** One gap for each case that both runs have, as a cluster of its own. */
function gapsByCase(ours: RunEvaluation, theirs: RunEvaluation, measure: Measure): [gap: number][] {
  const other = byCase(theirs, measure);
  return [...byCase(ours, measure)]
    .filter(([id]) => other.has(id))
    .map(([id, value]) => [value - (other.get(id) as number)]);
}

/** Undefined if the two share no case, or were scored under different rules. */
export function compareRuns(ours: RunEvaluation, theirs: RunEvaluation): RunComparison | undefined {
  const gaps = ours.rules === theirs.rules && isRated(ours) && isRated(theirs) ? gapsByCase(ours, theirs, scoreOf) : [];
  if (gaps.length === 0) return undefined;
  const utilityGaps = gapsByCase(ours, theirs, ({ utility }) => utility && Math.max(...utility));
  return {
    against: theirs.run.name,
    collaborationScore: estimateMean(gaps, (gap) => gap, RANGES.gap) as MeanEstimate,
    overallUtility: estimateMean(utilityGaps, (gap) => gap, RANGES.gap),
    winRate: estimateMean(gaps, (gap) => (Math.abs(gap) < TIE ? 0.5 : Number(gap > 0)), RANGES.unit) as MeanEstimate,
  };
}
