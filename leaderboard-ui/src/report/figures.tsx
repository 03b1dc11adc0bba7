import type { JSX } from 'preact';
import type { EvaluationSummary } from '../../../src/evaluation/metrics/summary.ts';
import {
  figureAt,
  formatInterval,
  formatValue,
  type Measure,
  NOT_COMPUTED,
  type Unit,
} from '../../../src/evaluation/output/measures.ts';
import type { MeanEstimate } from '../../../src/rating/mean-interval.ts';
import { type Column, Table } from '../components/table.tsx';
import { count } from '../format.ts';

function EstimateCell({ figure, unit }: { figure: MeanEstimate | null; unit: Unit }): JSX.Element {
  if (!figure) return <span class="absent">{NOT_COMPUTED}</span>;
  return (
    <>
      {formatValue(figure.value, unit)}
      <small>{`${formatInterval(figure, unit)}, n\u00a0=\u00a0${count(figure.n)}`}</small>
    </>
  );
}

interface Props {
  label: string;
  measures: Measure[];
  summaries: EvaluationSummary[];
}

export function MeasureTable({ label, measures, summaries }: Props): JSX.Element {
  if (!summaries.some((summary) => measures.some(([path]) => figureAt(summary, path))))
    return <p class="absent">Not computed for any run.</p>;
  return (
    <Table
      label={`${label}: figures`}
      rows={measures}
      columns={[
        ['Measure', ([, name]) => name],
        ...summaries.map(
          (summary): Column<Measure> => [
            summary.run,
            ([path, , unit]) => <EstimateCell figure={figureAt(summary, path)} unit={unit} />,
            'number',
          ],
        ),
      ]}
    />
  );
}

/** Each pair once. */
export function ComparisonTable({ summaries }: { summaries: EvaluationSummary[] }): JSX.Element | null {
  const pairs = summaries.flatMap(({ run, comparisons }, at) =>
    comparisons
      .filter(({ against }) => summaries.slice(at).some((later) => later.run === against))
      .map((comparison) => ({ run, ...comparison })),
  );
  if (pairs.length === 0) return null;
  return (
    <Table
      label="Runs compared on the same cases"
      rows={pairs}
      columns={[
        ['On the same cases', ({ run, against }) => `${run} against ${against}`],
        [
          'Collaboration score, gap',
          (pair) => <EstimateCell figure={pair.collaborationScore} unit="utility" />,
          'number',
        ],
        ['Overall utility, gap', (pair) => <EstimateCell figure={pair.overallUtility} unit="utility" />, 'number'],
        ['Win rate', (pair) => <EstimateCell figure={pair.winRate} unit="share" />, 'number'],
      ]}
    />
  );
}
