import { estimateMean, type MeanEstimate, type Range } from '../../rating/mean-interval.ts';
import type { RunEvaluation, SessionProblem } from '../evaluate-run.ts';
import type { MeasuredSession } from '../evaluate-session.ts';
import { agentModelOf } from '../folders/identities.ts';
import { FAILURE_KINDS, type FailureKind } from '../judges/failures.ts';
import { groupByCase, PREFERENCES, RANGES } from './cases.ts';
import { compareRuns, isRated, type RunComparison, scoreOf } from './compare.ts';
import { effortScaling, type RunEffortScaling } from './effort-scaling.ts';
import { leftOutInWords } from './left-out.ts';

type Figures<Name extends string> = Record<Name, MeanEstimate | null>;

/** What `evaluate --json` prints for one run. A figure that could not be computed is null. */
export interface EvaluationSummary extends Figures<'deliveryRate' | 'taskPerformance' | 'collaborationScore'> {
  run: string;
  tasks: string[];
  rules: string;
  /** The agents worked with no user. */
  autonomous: boolean;
  /** The sessions that could be read. */
  sessions: number;
  counts: Record<MeasuredSession['result']['status'] | 'unfinished' | 'broken', number>;
  /** Against the autonomous run that shares its cases, and its model if one does. */
  winRate: (MeanEstimate & { against: string }) | null;
  initiativeEntropy: MeanEstimate | null;
  controlledAutonomy: Figures<'confirmations' | 'halts'>;
  shares: Figures<'agentActions' | 'userActions' | 'agentMessages' | 'userMessages'>;
  satisfaction: Figures<'outcome' | 'agent' | 'communication' | 'preferredToAutonomous'>;
  /** The share of sessions in which `judge` found each kind. */
  failures: Figures<FailureKind>;
  effortScaling: RunEffortScaling;
  comparisons: RunComparison[];
  judge: string | null;
  problems: SessionProblem[];
  notes: string[];
}

export interface SummaryOptions {
  tau: number;
}

const isAutonomous = ({ sessions }: RunEvaluation): boolean =>
  sessions.length > 0 && sessions.every(({ isSolo }) => isSolo);

const complementOf = (share: MeanEstimate | null): MeanEstimate | null =>
  share && { value: 1 - share.value, interval: [1 - share.interval[1], 1 - share.interval[0]], n: share.n };

const shareOf = ({ agent, user }: MeasuredSession['actions']): number | undefined =>
  agent + user > 0 ? user / (agent + user) : undefined;

export function summarise(evaluations: RunEvaluation[], options: SummaryOptions): EvaluationSummary[] {
  return evaluations.map((evaluation) => {
    const others = evaluations.filter((other) => other !== evaluation);
    const comparisons = others.flatMap((other) => compareRuns(evaluation, other) ?? []);
    return summariseRun(evaluation, comparisons, winRateOf(evaluation, others, comparisons), options);
  });
}

function winRateOf(
  ours: RunEvaluation,
  others: RunEvaluation[],
  comparisons: RunComparison[],
): EvaluationSummary['winRate'] {
  if (isAutonomous(ours)) return null;
  const modelOf = ({ run, sessions }: RunEvaluation): string | undefined => agentModelOf(run, sessions[0]);
  // In a sweep every agent has its own solo baseline, and another's is no stand-in for it.
  const { agentId } = ours.run.conditions ?? {};
  const mayBeOurs = ({ run }: RunEvaluation): boolean => !agentId || (run.conditions?.agentId ?? agentId) === agentId;
  const candidates = others
    .filter(isAutonomous)
    .filter(mayBeOurs)
    .flatMap((other) => {
      const comparison = comparisons.find(({ against }) => against === other.run.name);
      return comparison ? { comparison, hasOurModel: modelOf(other) === modelOf(ours) } : [];
    });
  const chosen = (candidates.find(({ hasOurModel }) => hasOurModel) ?? candidates[0])?.comparison;
  return chosen ? { ...chosen.winRate, against: chosen.against } : null;
}

function summariseRun(
  evaluation: RunEvaluation,
  comparisons: RunComparison[],
  winRate: EvaluationSummary['winRate'],
  { tau }: SummaryOptions,
): EvaluationSummary {
  const { run, rules, sessions, unfinished, broken, progress } = evaluation;
  const withStatus = (status: string): number => sessions.filter(({ result }) => result.status === status).length;
  // A session that waits for its judge counts neither for the team nor against it.
  const settled = sessions.filter(({ result }) => result.status !== 'unscored');
  const teams = sessions.filter(({ isSolo }) => !isSolo);
  const mean = (
    over: MeasuredSession[],
    measure: (session: MeasuredSession) => number | null | undefined,
    range: Range = RANGES.unit,
  ): MeanEstimate | null => estimateMean(groupByCase(over), measure, range);
  const [userActions, userMessages] = [
    mean(teams, ({ actions }) => shareOf(actions)),
    mean(teams, ({ messages }) => shareOf(messages)),
  ];
  const failureShare = (kind: FailureKind): MeanEstimate | null =>
    mean(sessions, ({ failures }) => failures && Number(failures.some((failure) => failure.kind === kind)));
  const collaborationScore = isRated(evaluation) ? mean(settled, scoreOf) : null;
  const withoutResult = withStatus('unscored') + unfinished.length + broken.length;
  const leftOut = leftOutInWords(collaborationScore?.value ?? null, settled.length, withoutResult);

  return {
    run: run.name,
    tasks: [...new Set(sessions.map(({ task }) => task))],
    rules,
    autonomous: isAutonomous(evaluation),
    sessions: sessions.length,
    counts: {
      scored: withStatus('scored'),
      undelivered: withStatus('undelivered'),
      unscored: withStatus('unscored'),
      unrated: withStatus('unrated'),
      unfinished: unfinished.length,
      broken: broken.length,
    },
    deliveryRate: mean(settled, ({ result }) => Number(result.status !== 'undelivered')),
    taskPerformance: mean(settled, ({ result }) => (result.status === 'scored' ? result.performance : undefined)),
    collaborationScore,
    winRate,
    initiativeEntropy: mean(teams, ({ initiativeEntropy }) => initiativeEntropy),
    controlledAutonomy: {
      confirmations: mean(teams, ({ controlledAutonomy }) => controlledAutonomy?.confirmations, RANGES.count),
      halts: mean(teams, ({ controlledAutonomy }) => controlledAutonomy?.halts, RANGES.count),
    },
    shares: {
      agentActions: complementOf(userActions),
      userActions,
      agentMessages: complementOf(userMessages),
      userMessages,
    },
    satisfaction: {
      outcome: mean(teams, ({ ratings }) => ratings?.outcomeRating, RANGES.rating),
      agent: mean(teams, ({ ratings }) => ratings?.agentRating, RANGES.rating),
      communication: mean(teams, ({ ratings }) => ratings?.communicationRating, RANGES.rating),
      preferredToAutonomous: mean(teams, ({ ratings }) => ratings?.preferred && PREFERENCES[ratings.preferred]),
    },
    failures: Object.fromEntries(FAILURE_KINDS.map((kind) => [kind, failureShare(kind)])) as Figures<FailureKind>,
    effortScaling: effortScaling(settled, { tau, progress }),
    comparisons,
    judge: evaluation.judge ?? null,
    problems: [
      ...broken,
      ...unfinished.map((session) => ({ session, problem: 'unfinished' })),
      ...sessions.flatMap(({ name, problems }) => problems.map((problem) => ({ session: name, problem }))),
    ],
    notes: [...evaluation.notes, ...(leftOut ? [`Left out: ${leftOut}`] : [])],
  };
}
