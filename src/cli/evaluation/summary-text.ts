import type { EvaluationSummary } from '../../evaluation/metrics/summary.ts';
import {
  countsInWords,
  figureAt,
  formatInterval,
  formatValue,
  MEASURES,
  NOT_COMPUTED,
  progressInWords,
  type Unit,
} from '../../evaluation/output/measures.ts';
import type { MeanEstimate } from '../../rating/mean-interval.ts';
import { table } from '../output.ts';

type Row = { label: string; figure?: MeanEstimate | null; unit?: Unit };

function rowsText(rows: Row[]): string {
  return table(rows, {
    measure: ({ label }) => label,
    ['value'.padStart(NOT_COMPUTED.length)]: ({ figure, unit }) =>
      unit && (figure ? formatValue(figure.value, unit) : NOT_COMPUTED).padStart(NOT_COMPUTED.length),
    '95% interval': ({ figure, unit }) => figure && unit && formatInterval(figure, unit),
    n: ({ figure }) => figure?.n,
  });
}

function runText(summary: EvaluationSummary): string {
  const { run, tasks, rules, autonomous, winRate, comparisons } = summary;
  const groups = Object.entries(MEASURES).flatMap(([group, measures]): Row[] => {
    const rows = measures.map(([path, label, unit]) => ({
      label: `  ${label}`,
      figure: figureAt(summary, path),
      unit,
    }));
    return rows.some(({ figure }) => figure) ? [{ label: group }, ...rows] : [{ label: group, unit: 'count' }];
  });
  const paired = comparisons.flatMap(({ against, ...figures }): Row[] => [
    { label: `Against ${against}, case by case` },
    { label: '  Collaboration score, gap', figure: figures.collaborationScore, unit: 'utility' },
    { label: '  Overall utility, gap', figure: figures.overallUtility, unit: 'utility' },
    { label: '  Win rate', figure: figures.winRate, unit: 'share' },
  ]);
  return [
    `${run}: ${[...tasks, `${rules} rules`, ...(autonomous ? ['autonomous'] : [])].join(', ')}`,
    `Sessions: ${countsInWords(summary)}`,
    `Usability drop: ${progressInWords(summary)}`,
    ...(winRate ? [`Autonomous run: ${winRate.against}`] : []),
    '',
    rowsText([...groups, ...paired]),
  ].join('\n');
}

export const summariesText = (summaries: EvaluationSummary[]): string => summaries.map(runText).join('\n\n\n');
