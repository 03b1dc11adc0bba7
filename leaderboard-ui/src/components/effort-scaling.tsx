import type { JSX } from 'preact';
import type { EffortScaling as Scaling } from '../../../src/board/leaderboard/jobs/effort-scaling.ts';
import { count, fixed, span } from '../format.ts';
import { CurveChart, countingAxis, type Series } from './curves.tsx';
import { Section } from './figures.tsx';
import { type Column, Table } from './table.tsx';

const MEASURES: [string, Exclude<keyof Scaling, 'curve'>][] = [
  ['First draft', 'firstDraft'],
  ['Best round', 'overallUtility'],
  ['Gain from refining', 'refinementGain'],
  ['Alone, on the same tasks', 'solo'],
];

/** Nothing, unless one of the agents has episodes that carry their utility per round. */
export function EffortScalingSection({
  agents,
}: {
  agents: { name: string; effortScaling?: Scaling | null }[];
}): JSX.Element | null {
  const measured = agents.flatMap(({ name, effortScaling }, colour) =>
    effortScaling ? { name, colour, ...effortScaling } : [],
  );
  if (measured.length === 0) return null;

  const series = measured.flatMap(({ name, colour, curve, solo }): Series[] => [
    { name, colour, points: curve.map((point) => ({ x: point.round, ...point })) },
    ...(solo ? [{ name: `${name}, alone`, colour, points: solo.value }] : []),
  ]);
  return (
    <Section
      title="What more effort buys"
      about="A new round begins each time that the worker replies. An episode that is over keeps its last score. These are plain averages with 95% intervals, which stay wide until many different tasks have been played."
    >
      <div class="pair">
        <CurveChart
          title="Score after each round"
          series={series}
          x={countingAxis('Round', series)}
          y={{ label: 'Score', domain: [0, 100] }}
          digits={1}
          keepsLast
        />
        <Table
          label="First drafts and best rounds"
          rows={MEASURES.filter(([, key]) => measured.some((agent) => agent[key]))}
          columns={[
            ['Measure', ([name]) => name],
            ...measured.map(
              (agent): Column<(typeof MEASURES)[number]> => [
                <>
                  {agent.name} <small>{count(agent.firstDraft.n, 'episode')}</small>
                </>,
                ([, key]) => <Mean mean={agent[key]} />,
                'number',
              ],
            ),
          ]}
        />
      </div>
    </Section>
  );
}

function Mean({ mean }: { mean: Scaling['solo'] }): JSX.Element {
  return (
    <>
      {mean ? fixed(mean.value, 1) : '–'} {mean && <small>{span(mean.interval)}</small>}
    </>
  );
}
