import type { MeanEstimate } from '../../rating/mean-interval.ts';
import type { EvaluationSummary } from '../metrics/summary.ts';

export type Unit = 'share' | 'utility' | 'count' | 'whole';

/** `path` is the figure's place in the JSON, and its name in CSV. */
export type Measure = [path: string, label: string, unit: Unit];

export const FAILURE_LABELS = {
  communication: 'Communication',
  situationalAwareness: 'Situational awareness',
  planning: 'Planning',
  environmentUse: 'Use of the environment',
  personalisation: 'Personalisation',
};

/** Every figure of a run, in the groups that the terminal and the report show. */
export const MEASURES: Record<string, Measure[]> = {
  Outcome: [
    ['deliveryRate', 'Delivery rate', 'share'],
    ['taskPerformance', 'Task performance', 'utility'],
    ['collaborationScore', 'Collaboration score', 'utility'],
    ['winRate', 'Wins against autonomous', 'share'],
  ],
  'Effort scaling': [
    ['effortScaling.firstDraft', 'First draft', 'utility'],
    ['effortScaling.final', 'Final', 'utility'],
    ['effortScaling.overallUtility', 'Overall utility', 'utility'],
    ['effortScaling.refinementGain', 'Refinement gain', 'utility'],
    ['effortScaling.usabilityDrop', 'Usability drop', 'utility'],
    ['effortScaling.relativeUsabilityDrop', 'Usability drop, relative', 'share'],
    ['effortScaling.levelsOffAtRound', 'Levels off at round', 'whole'],
    ['effortScaling.levelsOffAtTokens', 'Levels off at user tokens', 'whole'],
    ['effortScaling.rounds', 'Rounds', 'count'],
    ['effortScaling.userTokens', "User's tokens", 'whole'],
    ['effortScaling.agentTokens', "Agent's tokens", 'whole'],
  ],
  Process: [
    ['shares.agentActions', "Agent's share of actions", 'share'],
    ['shares.userActions', "User's share of actions", 'share'],
    ['shares.agentMessages', "Agent's share of messages", 'share'],
    ['shares.userMessages', "User's share of messages", 'share'],
    ['initiativeEntropy', 'Initiative entropy', 'utility'],
    ['controlledAutonomy.confirmations', 'Questions answered (CA+)', 'count'],
    ['controlledAutonomy.halts', 'Orders to stop (CA−)', 'count'],
  ],
  Satisfaction: [
    ['satisfaction.outcome', 'With the outcome, 1–5', 'count'],
    ['satisfaction.agent', 'With the agent, 1–5', 'count'],
    ['satisfaction.communication', 'With communication, 1–5', 'count'],
    ['satisfaction.preferredToAutonomous', 'Preferred to autonomous', 'share'],
  ],
  'Failures (model-labelled)': Object.entries(FAILURE_LABELS).map(([kind, label]) => [
    `failures.${kind}`,
    label,
    'share',
  ]),
};

export const figureAt = (summary: EvaluationSummary, path: string): MeanEstimate | null =>
  path
    .split('.')
    .reduce((part: unknown, key) => (part as Record<string, unknown>)[key], summary) as MeanEstimate | null;

export const NOT_COMPUTED = 'not computed';

const DIGITS: Record<Unit, number> = { share: 1, utility: 3, count: 2, whole: 0 };

export function formatValue(value: number, unit: Unit): string {
  const digits = { minimumFractionDigits: DIGITS[unit], maximumFractionDigits: DIGITS[unit] };
  const style = unit === 'share' ? 'percent' : 'decimal';
  return value.toLocaleString('en-US', { ...digits, style, signDisplay: 'negative' });
}

export const formatInterval = ({ interval }: MeanEstimate, unit: Unit): string =>
  interval.map((end) => formatValue(end, unit)).join(' to ');

export const countsInWords = ({ counts }: EvaluationSummary): string =>
  Object.entries(counts)
    .flatMap(([status, count]) => (count > 0 ? `${count.toLocaleString('en-US')} ${status}` : []))
    .join(', ');

export const progressInWords = ({ effortScaling: { tau, progress } }: EvaluationSummary): string =>
  `τ = ${tau}; progress is ${progress === 'likert' ? "a judge's rating of 3 or more" : 'a rise in utility, counted from the first draft'}`;
