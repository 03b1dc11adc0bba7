import { type Clusters, estimateMean, estimateRatio, type MeanEstimate } from '../../rating/mean-interval.ts';
import type { MeasuredSession } from '../evaluate-session.ts';
import { groupByCase, RANGES } from './cases.ts';

/** A curve has levelled off once no further effort adds more than this. */
const LEVEL = 0.01;
/** Less than this is rounding error. */
const RISE = 1e-9;
const GOOD_LIKERT = 3;
const TOLERANCES = [1, 2, 3, 4, 5];
const [MOST_ROUNDS, TOKEN_STEPS, RATIO_GROUPS] = [100, 12, 5];

export interface ScalingOptions {
  tau: number;
  progress: 'likert' | 'utility';
}

export interface RunEffortScaling {
  overallUtility: MeanEstimate | null;
  firstDraft: MeanEstimate | null;
  final: MeanEstimate | null;
  refinementGain: MeanEstimate | null;
  usabilityDrop: MeanEstimate | null;
  /** As a share of the mean final utility. */
  relativeUsabilityDrop: MeanEstimate | null;
  /** The usability drop at other tolerances. */
  toleranceCurve: (MeanEstimate & { tau: number })[] | null;
  tau: number;
  progress: ScalingOptions['progress'];
  /** Mean utility after each round, from 1. A session that is over keeps its last; `active` counts the others. */
  curve: (MeanEstimate & { round: number; active: number })[] | null;
  levelsOffAtRound: MeanEstimate | null;
  /** Mean utility once the user has read and written so many tokens. */
  tokenCurve: (MeanEstimate & { tokens: number })[] | null;
  levelsOffAtTokens: MeanEstimate | null;
  /** Mean final utility in groups of sessions, by the agent's tokens over the user's. */
  effortRatio: (MeanEstimate & { ratio: number })[] | null;
  rounds: MeanEstimate | null;
  userTokens: MeanEstimate | null;
  agentTokens: MeanEstimate | null;
}

type ScoredSession = MeasuredSession & { utility: number[] };

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const firstOf = ({ firstDraft }: ScoredSession): number => firstDraft?.utility ?? 0;
const finalOf = ({ utility }: ScoredSession): number => utility[utility.length - 1];
const bestOf = ({ utility }: ScoredSession): number => Math.max(...utility);

export const tokensOf = ({ tokens }: MeasuredSession, side: 'agent' | 'user'): number =>
  sum(tokens.map((round) => round[side]));

export function effortScaling(sessions: MeasuredSession[], options: ScalingOptions): RunEffortScaling {
  const scored = sessions.filter((session): session is ScoredSession => session.utility !== undefined);
  const [scoredCases, allCases] = [groupByCase(scored), groupByCase(sessions)];
  const meanUtility = (measure: (session: ScoredSession) => number): MeanEstimate | null =>
    estimateMean(scoredCases, measure, RANGES.unit);
  const meanCount = (measure: (session: MeasuredSession) => number): MeanEstimate | null =>
    estimateMean(allCases, measure, RANGES.count);
  return {
    overallUtility: meanUtility(bestOf),
    firstDraft: meanUtility(firstOf),
    final: meanUtility(finalOf),
    refinementGain: meanUtility((session) => bestOf(session) - firstOf(session)),
    ...usabilityDrop(scored, options),
    tau: options.tau,
    progress: options.progress,
    ...againstRounds(scored),
    ...againstTokens(scored),
    effortRatio: againstRatio(scored),
    rounds: estimateMean(allCases, ({ tokens }) => tokens.length, RANGES.rounds),
    userTokens: meanCount((session) => tokensOf(session, 'user')),
    agentTokens: meanCount((session) => tokensOf(session, 'agent')),
  };
}

/** Whether each round made progress. */
function progressOf(
  { utility, likert, firstDraft }: ScoredSession,
  by: ScalingOptions['progress'],
): boolean[] | undefined {
  // A judge rates neither an empty round nor the last, and those are not held against the agent.
  if (by === 'likert')
    return likert && utility.map((_, round) => (likert[round]?.rating ?? GOOD_LIKERT) >= GOOD_LIKERT);
  // Utility cannot tell a good question from a stall, so the rounds before the first draft are not held against it either.
  const drafted = firstDraft?.round ?? utility.length;
  return utility.map((value, round) => round < drafted || value > (utility[round - 1] ?? 0) + RISE);
}

/** The utility that a user leaves with, who gives up before the τ-th round in a row without progress. */
function utilityOnLeaving(utility: number[], progress: boolean[], tau: number): number {
  let stalled = 0;
  for (const [round, hasProgress] of progress.entries()) {
    stalled = hasProgress ? 0 : stalled + 1;
    if (stalled === tau) return utility[round - 1] ?? 0;
  }
  return utility[utility.length - 1];
}

function usabilityDrop(
  sessions: ScoredSession[],
  { tau, progress: by }: ScalingOptions,
): Pick<RunEffortScaling, 'usabilityDrop' | 'relativeUsabilityDrop' | 'toleranceCurve'> {
  const cases = groupByCase(
    sessions.flatMap((session) => {
      const progress = progressOf(session, by);
      return progress ? { ...session, progress } : [];
    }),
  );
  const dropAt = (tolerance: number): MeanEstimate | null =>
    estimateMean(
      cases,
      (session) => utilityOnLeaving(session.utility, session.progress, tolerance) - finalOf(session),
      RANGES.gap,
    );
  const kept = estimateRatio(cases, ({ utility, progress }) => utilityOnLeaving(utility, progress, tau), finalOf);
  return {
    usabilityDrop: dropAt(tau),
    relativeUsabilityDrop: kept && {
      value: kept.value - 1,
      interval: [kept.interval[0] - 1, kept.interval[1] - 1],
      n: kept.n,
    },
    toleranceCurve:
      cases.length === 0 ? null : TOLERANCES.map((one) => ({ tau: one, ...(dropAt(one) as MeanEstimate) })),
  };
}

/** The mean utility at each effort, and the effort at which that levels off. */
function curveOver(
  sessions: ScoredSession[],
  efforts: number[],
  utilityAt: (session: ScoredSession, effort: number) => number,
): { points: MeanEstimate[]; levelsOff: MeanEstimate } {
  const curves = groupByCase(sessions).map((repeats) =>
    repeats.map((session) => efforts.map((effort) => utilityAt(session, effort))),
  );
  const points = efforts.map((_, at) => estimateMean(curves, (curve) => curve[at], RANGES.unit) as MeanEstimate);
  return { points, levelsOff: levelsOffAt(efforts, points, curves) };
}

/**
 * The least effort at which the mean curve is within `LEVEL` of its peak. The interval starts after the efforts that are
 * clearly short of the peak, and ends at the first after which clearly nothing is gained. It takes hundreds of cases to show
 * that, and with fewer the curve may go on rising beyond the longest session seen.
 */
function levelsOffAt(efforts: number[], points: MeanEstimate[], curves: Clusters<number[]>): MeanEstimate {
  const means = points.map(({ value }) => value);
  const peak = means.indexOf(Math.max(...means));
  const level = means.findIndex((mean) => mean + LEVEL + RISE >= means[peak]);
  const gainsOver = (at: number, later: (curve: number[]) => number): MeanEstimate['interval'] =>
    (estimateMean(curves, (curve) => later(curve) - curve[at], RANGES.gap) as MeanEstimate).interval;

  const mayBeLevel = efforts.findIndex((_, at) => at === level || gainsOver(at, (curve) => curve[peak])[0] <= LEVEL);
  const surelyLevel = efforts.find(
    (_, at) => at >= level && gainsOver(at, (curve) => Math.max(...curve.slice(at)))[1] <= LEVEL,
  );
  const low = mayBeLevel === 0 ? efforts[0] : efforts[mayBeLevel - 1] + 1;
  const high = surelyLevel ?? effortFewExceed(largest(efforts), curves.length);
  return { value: efforts[level], interval: [low, high], n: points[0].n };
}

/**
 * An effort that so few sessions pass that they cannot add `LEVEL` to the curve, if lengths fall off at least exponentially.
 * With 97.5% confidence, the longest of the cases outlasts at least the share `outlasted` of all sessions.
 */
function effortFewExceed(longest: number, cases: number): number {
  const outlasted = 0.025 ** (1 / cases);
  return Math.ceil(Math.max(1, longest) * Math.max(1, Math.log(LEVEL) / Math.log(1 - outlasted)));
}

const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

function againstRounds(sessions: ScoredSession[]): Pick<RunEffortScaling, 'curve' | 'levelsOffAtRound'> {
  if (sessions.length === 0) return { curve: null, levelsOffAtRound: null };
  const lengths = sessions.map(({ utility }) => utility.length);
  const rounds = Array.from({ length: Math.min(MOST_ROUNDS, largest(lengths)) }, (_, at) => at + 1);
  const { points, levelsOff } = curveOver(
    sessions,
    rounds,
    ({ utility }, round) => utility[Math.min(round, utility.length) - 1],
  );
  return {
    curve: rounds.map((round, at) => ({
      round,
      ...points[at],
      active: lengths.filter((length) => length >= round).length,
    })),
    levelsOffAtRound: levelsOff,
  };
}

/** The utility after the last round that ended within an allowance of the user's tokens. */
function utilityWithin({ utility, tokens }: ScoredSession, allowance: number): number {
  let [spent, reached] = [0, 0];
  for (const [round, { user }] of tokens.entries()) {
    spent += user;
    if (spent <= allowance) reached = utility[round];
  }
  return reached;
}

function againstTokens(sessions: ScoredSession[]): Pick<RunEffortScaling, 'tokenCurve' | 'levelsOffAtTokens'> {
  const most = largest(sessions.map((session) => tokensOf(session, 'user')));
  if (sessions.length === 0) return { tokenCurve: null, levelsOffAtTokens: null };
  const steps = [
    ...new Set(Array.from({ length: TOKEN_STEPS + 1 }, (_, step) => Math.ceil((most * step) / TOKEN_STEPS))),
  ];
  const { points, levelsOff } = curveOver(sessions, steps, utilityWithin);
  return { tokenCurve: steps.map((tokens, at) => ({ tokens, ...points[at] })), levelsOffAtTokens: levelsOff };
}

function againstRatio(sessions: ScoredSession[]): RunEffortScaling['effortRatio'] {
  const ranked = sessions
    .map((session) => ({ ...session, ratio: tokensOf(session, 'agent') / tokensOf(session, 'user') }))
    .filter(({ ratio }) => Number.isFinite(ratio))
    .sort((a, b) => a.ratio - b.ratio);
  const groups = Math.min(RATIO_GROUPS, ranked.length);
  if (groups === 0) return null;
  return Array.from({ length: groups }, (_, group) => {
    const members = ranked.slice(
      Math.floor((group * ranked.length) / groups),
      Math.floor(((group + 1) * ranked.length) / groups),
    );
    const utility = estimateMean(groupByCase(members), finalOf, RANGES.unit) as MeanEstimate;
    return { ratio: sum(members.map(({ ratio }) => ratio)) / members.length, ...utility };
  });
}
