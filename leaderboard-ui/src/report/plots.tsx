import type { JSX } from 'preact';
import type { RunEffortScaling } from '../../../src/evaluation/metrics/effort-scaling.ts';
import type { EvaluationSummary } from '../../../src/evaluation/metrics/summary.ts';
import { CurveChart, type CurvePoint, countingAxis, type Series } from '../components/curves.tsx';

const UTILITY = { label: 'Utility', domain: [0, 1] };

/** An autonomous run takes no effort of the user's, so it is a level across every plot. */
export function Plots({ summaries }: { summaries: EvaluationSummary[] }): JSX.Element {
  const seriesOf = (pointsOf: (scaling: RunEffortScaling) => CurvePoint[] | undefined): Series[] =>
    summaries.flatMap(({ run: name, autonomous, effortScaling }, colour) => {
      const points = autonomous ? effortScaling.final?.value : pointsOf(effortScaling);
      return points === undefined ? [] : { name, colour, points };
    });
  const byRound = seriesOf(({ curve }) => curve?.map((point) => ({ x: point.round, ...point })));
  const plots = [
    { title: 'Utility against rounds', series: byRound, x: countingAxis('Round', byRound), keepsLast: true },
    {
      title: "Utility against the user's tokens",
      series: seriesOf(({ tokenCurve }) => tokenCurve?.map((point) => ({ x: point.tokens, ...point }))),
      x: { label: 'Tokens read and written', ticks: 5 },
      keepsLast: true,
    },
    {
      title: 'Final utility against the effort ratio',
      series: seriesOf(({ effortRatio }) => effortRatio?.map((point) => ({ x: point.ratio, ...point }))),
      x: { label: "Agent's tokens ÷ user's", ticks: 5, nice: true, zero: true },
    },
    {
      title: "Usability drop against the user's tolerance",
      series: summaries.flatMap(({ run: name, autonomous, effortScaling: { toleranceCurve } }, colour) =>
        toleranceCurve && !autonomous
          ? { name, colour, points: toleranceCurve.map((point) => ({ x: point.tau, ...point })) }
          : [],
      ),
      x: { label: 'τ, in rounds without progress', ticks: 4, tickFormat: 'd' },
      y: { label: 'Drop', nice: true },
    },
  ];
  return (
    <div class="pair">
      {plots
        .filter(({ series }) => series.some(({ points }) => typeof points !== 'number'))
        .map((plot) => (
          <CurveChart key={plot.title} y={UTILITY} digits={3} {...plot} />
        ))}
    </div>
  );
}
