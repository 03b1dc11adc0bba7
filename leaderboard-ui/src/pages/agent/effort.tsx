import type { JSX } from 'preact';
import type { EffortMeasure } from '../../../../src/board/leaderboard/jobs/effort.ts';
import type { AgentReport } from '../../../../src/client/index.ts';
import { Chart } from '../../components/chart.tsx';
import { Section } from '../../components/figures.tsx';
import { count, fixed } from '../../format.ts';

export function Effort({ agent: { effort } }: { agent: AgentReport }): JSX.Element | null {
  if (!effort?.costUsd && !effort?.minutes) return null;
  return (
    <Section
      title="Score against cost and time"
      about="Each dot is a recent episode. The dashed lines cross at the averages."
    >
      <div class="pair">
        {effort.costUsd && (
          <Scatter
            measure={effort.costUsd}
            axis="Cost (US$)"
            format={(value) => `$${value.toFixed(value < 0.1 ? 3 : 2)}`}
          />
        )}
        {effort.minutes && (
          <Scatter measure={effort.minutes} axis="Minutes" format={(value) => `${fixed(value, 0)} minutes`} />
        )}
      </div>
    </Section>
  );
}

function Scatter({
  measure,
  axis,
  format,
}: {
  measure: EffortMeasure;
  axis: string;
  format(value: number): string;
}): JSX.Element {
  const { n, mean, meanScore, points } = measure;
  const dashed = { strokeDasharray: '3 3', strokeOpacity: 0.6 };
  return (
    <Chart
      title={`${format(mean)} on average, over ${count(n, 'episode')}`}
      description={`Score against ${axis}. The average score is ${fixed(meanScore, 1)}.`}
      draw={(plot) => ({
        x: { label: axis, zero: true, nice: true, ticks: 5 },
        y: { label: 'Score', domain: [0, 100], grid: true, ticks: 5 },
        marks: [
          plot.ruleX([mean], dashed),
          plot.ruleY([meanScore], dashed),
          plot.dot(points, { x: 'value', y: 'score', fill: 'var(--accent)', fillOpacity: 0.6, r: 3.5, tip: true }),
        ],
      })}
    />
  );
}
