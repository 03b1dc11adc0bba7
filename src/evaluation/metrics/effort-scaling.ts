import type { MeasuredSession } from '../evaluate-session.ts';
import { Bootstrap, type Estimate, meanOf } from './bootstrap.ts';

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
  seed: number;
}

export interface RunEffortScaling {
  overallUtility: Estimate | null;
  firstDraft: Estimate | null;
  final: Estimate | null;
  refinementGain: Estimate | null;
  usabilityDrop: Estimate | null;
  /** As a share of the mean final utility. */
  relativeUsabilityDrop: Estimate | null;
  /** The usability drop at other tolerances. */
  toleranceCurve: (Estimate & { tau: number })[] | null;
  tau: number;
  progress: ScalingOptions['progress'];
  /** Mean utility after each round, from 1. A session that is over keeps its last; `active` counts the others. */
  curve: (Estimate & { round: number; active: number })[] | null;
  levelsOffAtRound: Estimate | null;
  /** Mean utility once the user has read and written so many tokens. */
  tokenCurve: (Estimate & { tokens: number })[] | null;
  levelsOffAtTokens: Estimate | null;
  /** Mean final utility in groups of sessions, by the agent's tokens over the user's. */
  effortRatio: (Estimate & { ratio: number })[] | null;
  rounds: Estimate | null;
  userTokens: Estimate | null;
  agentTokens: Estimate | null;
}

type Scaled = MeasuredSession & { utility: number[] };

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const finalOf = ({ utility }: Scaled): number => utility[utility.length - 1];
const bestOf = ({ utility }: Scaled): number => Math.max(...utility);

export const tokensOf = ({ tokens }: MeasuredSession, side: 'agent' | 'user'): number =>
  sum(tokens.map((round) => round[side]));

export function effortScaling(sessions: MeasuredSession[], options: ScalingOptions): RunEffortScaling {
  const { tau, progress, seed } = options;
  const scaled = sessions.filter((session): session is Scaled => session.utility !== undefined);
  const utilities = new Bootstrap(
    [scaled.map(bestOf), scaled.map(({ firstDraft = 0 }) => firstDraft), scaled.map(finalOf)],
    seed,
  );
  const spent = new Bootstrap(
    [
      sessions.map(({ tokens }) => tokens.length),
      ...(['user', 'agent'] as const).map((side) => sessions.map((session) => tokensOf(session, side))),
    ],
    seed,
  );
  return {
    overallUtility: utilities.mean(0),
    firstDraft: utilities.mean(1),
    final: utilities.mean(2),
    refinementGain: utilities.figure(([best, first]) => best - first),
    ...usabilityDrop(scaled, options),
    tau,
    progress,
    ...againstRounds(scaled, seed),
    ...againstTokens(scaled, seed),
    effortRatio: againstRatio(scaled, seed),
    rounds: spent.mean(0),
    userTokens: spent.mean(1),
    agentTokens: spent.mean(2),
  };
}

/** Whether each round made progress. One that a judge does not rate, being empty or the last, is not held against it. */
function progressOf({ utility, likert }: Scaled, by: ScalingOptions['progress']): boolean[] | undefined {
  if (by === 'utility') return utility.map((value, round) => value > (utility[round - 1] ?? 0) + RISE);
  return likert && utility.map((_, round) => (likert[round]?.rating ?? GOOD_LIKERT) >= GOOD_LIKERT);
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
  sessions: Scaled[],
  { tau, progress: by, seed }: ScalingOptions,
): Pick<RunEffortScaling, 'usabilityDrop' | 'relativeUsabilityDrop' | 'toleranceCurve'> {
  const judged = sessions.flatMap((session) => {
    const progress = progressOf(session, by);
    return progress ? { utility: session.utility, progress, final: finalOf(session) } : [];
  });
  const dropsAt = (tolerance: number): number[] =>
    judged.map(({ utility, progress, final }) => utilityOnLeaving(utility, progress, tolerance) - final);
  const bootstrap = new Bootstrap([dropsAt(tau), judged.map(({ final }) => final), ...TOLERANCES.map(dropsAt)], seed);
  return {
    usabilityDrop: bootstrap.mean(0),
    relativeUsabilityDrop: bootstrap.figure(([drop, final]) => drop / final),
    toleranceCurve:
      judged.length === 0 ? null : TOLERANCES.map((one, at) => ({ tau: one, ...(bootstrap.mean(2 + at) as Estimate) })),
  };
}

/** The mean utility at each effort, and the first effort that no later one betters by more than `LEVEL`. */
function curveOver(
  efforts: number[],
  utilityAt: (effort: number) => number[],
  seed: number,
): { points: Estimate[]; levelsOff: Estimate | null } {
  const bootstrap = new Bootstrap(efforts.map(utilityAt), seed);
  return {
    points: efforts.map((_, at) => bootstrap.mean(at) as Estimate),
    levelsOff: bootstrap.figure((means) => {
      const peak = Math.max(...means);
      return efforts[means.findIndex((mean) => mean + LEVEL + RISE >= peak)];
    }),
  };
}

const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

function againstRounds(sessions: Scaled[], seed: number): Pick<RunEffortScaling, 'curve' | 'levelsOffAtRound'> {
  if (sessions.length === 0) return { curve: null, levelsOffAtRound: null };
  const lengths = sessions.map(({ utility }) => utility.length);
  const rounds = Array.from({ length: Math.min(MOST_ROUNDS, largest(lengths)) }, (_, at) => at + 1);
  const { points, levelsOff } = curveOver(
    rounds,
    (round) => sessions.map(({ utility }) => utility[Math.min(round, utility.length) - 1]),
    seed,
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

/** The utility after the last round that the user could have paid for. */
function utilityWithin({ utility, tokens }: Scaled, allowance: number): number {
  let [spent, reached] = [0, 0];
  for (const [round, { user }] of tokens.entries()) {
    spent += user;
    if (spent <= allowance) reached = utility[round];
  }
  return reached;
}

function againstTokens(sessions: Scaled[], seed: number): Pick<RunEffortScaling, 'tokenCurve' | 'levelsOffAtTokens'> {
  const most = largest(sessions.map((session) => tokensOf(session, 'user')));
  if (sessions.length === 0) return { tokenCurve: null, levelsOffAtTokens: null };
  const steps = [
    ...new Set(Array.from({ length: TOKEN_STEPS + 1 }, (_, step) => Math.ceil((most * step) / TOKEN_STEPS))),
  ];
  const { points, levelsOff } = curveOver(
    steps,
    (tokens) => sessions.map((session) => utilityWithin(session, tokens)),
    seed,
  );
  return { tokenCurve: steps.map((tokens, at) => ({ tokens, ...points[at] })), levelsOffAtTokens: levelsOff };
}

function againstRatio(sessions: Scaled[], seed: number): RunEffortScaling['effortRatio'] {
  const ranked = sessions
    .map((session) => ({ ratio: tokensOf(session, 'agent') / tokensOf(session, 'user'), utility: finalOf(session) }))
    .filter(({ ratio }) => Number.isFinite(ratio))
    .sort((a, b) => a.ratio - b.ratio);
  const groups = Math.min(RATIO_GROUPS, ranked.length);
  if (groups === 0) return null;
  return Array.from({ length: groups }, (_, group) => {
    const members = ranked.slice(
      Math.floor((group * ranked.length) / groups),
      Math.floor(((group + 1) * ranked.length) / groups),
    );
    const utility = meanOf(
      members.map((member) => member.utility),
      seed,
    ) as Estimate;
    return { ratio: sum(members.map(({ ratio }) => ratio)) / members.length, ...utility };
  });
}
