import { type CsvCell, csvText } from '../../files/write-csv.ts';
import type { MeanEstimate } from '../../rating/mean-interval.ts';
import type { RunEvaluation } from '../evaluate-run.ts';
import type { MeasuredSession } from '../evaluate-session.ts';
import { scoreOf } from '../metrics/compare.ts';
import { tokensOf } from '../metrics/effort-scaling.ts';
import type { EvaluationSummary } from '../metrics/summary.ts';
import { figureAt, MEASURES } from './measures.ts';

const csv = (header: string, rows: CsvCell[][]): string => csvText([header.split(','), ...rows]);

const cellsOf = (figure: MeanEstimate | null): CsvCell[] => [
  figure?.value,
  figure?.interval[0],
  figure?.interval[1],
  figure?.n ?? 0,
];

/** A figure that was not computed has empty cells, and an n of 0. */
export const figuresCsv = (summaries: EvaluationSummary[]): string =>
  csv(
    'run,measure,against,value,low,high,n',
    summaries.flatMap((summary) => [
      ...Object.values(MEASURES)
        .flat()
        .map(([path]) => [
          summary.run,
          path,
          path === 'winRate' ? summary.winRate?.against : '',
          ...cellsOf(figureAt(summary, path)),
        ]),
      ...summary.comparisons.flatMap(({ against, ...figures }) =>
        Object.entries(figures).map(([name, figure]) => [
          summary.run,
          `comparisons.${name}`,
          against,
          ...cellsOf(figure),
        ]),
      ),
    ]),
  );

const curvesCsv = (summaries: EvaluationSummary[]): string =>
  csv(
    'run,axis,at,value,low,high,n',
    summaries.flatMap(({ run, effortScaling: { curve, tokenCurve, effortRatio, toleranceCurve } }) => [
      ...(curve ?? []).map((point) => [run, 'round', point.round, ...cellsOf(point)]),
      ...(tokenCurve ?? []).map((point) => [run, 'tokens', point.tokens, ...cellsOf(point)]),
      ...(effortRatio ?? []).map((point) => [run, 'ratio', point.ratio, ...cellsOf(point)]),
      ...(toleranceCurve ?? []).map((point) => [run, 'tau', point.tau, ...cellsOf(point)]),
    ]),
  );

const sessionCells = (session: MeasuredSession): CsvCell[] => {
  const { task, result, utility, tokens, actions, messages, controlledAutonomy: autonomy, ratings } = session;
  return [
    ...[
      task,
      session.case,
      result.status,
      scoreOf(session),
      utility && (session.firstDraft?.utility ?? 0),
      utility && Math.max(...utility),
    ],
    ...[tokens.length, session.minutes, tokensOf(session, 'user'), tokensOf(session, 'agent')],
    ...[actions.user, actions.agent, messages.user, messages.agent],
    ...[session.initiativeEntropy, autonomy?.confirmations, autonomy?.halts],
    ...[ratings?.outcomeRating, ratings?.agentRating, ratings?.communicationRating, ratings?.preferred],
  ];
};

const SESSION_COLUMNS = [
  'task,case,status,score,firstDraft,bestUtility',
  'rounds,minutes,userTokens,agentTokens',
  'userActions,agentActions,userMessages,agentMessages',
  'initiativeEntropy,confirmations,halts',
  'outcomeRating,agentRating,communicationRating,preferred',
].join(',');

/** By file name. */
export function csvFiles(evaluations: RunEvaluation[], summaries: EvaluationSummary[]): Record<string, string> {
  const bySession = (header: string, rowsOf: (session: MeasuredSession) => CsvCell[][]): string =>
    csv(
      `run,session,${header}`,
      evaluations.flatMap(({ run, sessions }) =>
        sessions.flatMap((session) => rowsOf(session).map((row) => [run.name, session.name, ...row])),
      ),
    );
  return {
    'figures.csv': figuresCsv(summaries),
    'curves.csv': curvesCsv(summaries),
    'sessions.csv': bySession(SESSION_COLUMNS, (session) => [sessionCells(session)]),
    'rounds.csv': bySession('round,utility,likert,userTokens,agentTokens', ({ tokens, utility, likert }) =>
      tokens.map(({ user, agent }, at) => [at + 1, utility?.[at], likert?.[at]?.rating, user, agent]),
    ),
    'failures.csv': bySession('kind,events,explanation', ({ failures = [] }) =>
      failures.map(({ kind, events, explanation }) => [kind, events.join(' '), explanation]),
    ),
  };
}
