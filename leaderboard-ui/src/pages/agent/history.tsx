import type { JSX, TargetedSubmitEvent } from 'preact';
import type { AgentHistory, AgentReport } from '../../../../src/client/index.ts';
import { momentIn, type PageProps } from '../../api.ts';
import { Chart } from '../../components/chart.tsx';
import { Field } from '../../components/controls.tsx';
import { Section } from '../../components/figures.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { count, day, fixed } from '../../format.ts';
import { hrefWith, setQuery } from '../../location.ts';
import { isPaper } from '../../models.ts';
import type { Agents } from '../../use-agents.ts';
import { useLoad } from '../../use-load.ts';
import { Movement } from './movement.tsx';

const ABOUT =
  'A rating can move while its agent sits idle. When a worker scores well or badly with another agent, the model thinks again about that worker, and so about every agent they have worked with.';
const HINDSIGHT =
  'The past is replayed with what the model has learnt since, so it can differ from what was shown then.';

type Point = AgentHistory['points'][number];

export function History({
  api,
  query,
  agent,
  agents,
}: PageProps & { agent: AgentReport; agents: Agents }): JSX.Element {
  const { since, until } = query;
  const question = { since, ...(until ? { asOf: until } : momentIn(query)), model: agent.ratingModel, limit: 10 };
  const history = useLoad(() => api.history(agent.id, question), [question]);
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    setQuery({ since: String(new FormData(event.currentTarget).get('since')).trim(), until: undefined });
  };

  return (
    <Section title="Why the rating moved" about={isPaper(agent.ratingModel) ? ABOUT : `${ABOUT} ${HINDSIGHT}`}>
      <form class="controls" onSubmit={submit}>
        <Field label="Since a ledger entry or a date">
          <input key={since} name="since" defaultValue={since} placeholder="120 or 2026-03-01" />
        </Field>
        <button type="submit">Explain</button>
        {agent.lastCountedAt && (
          <a class="button" href={hrefWith({ since: agent.lastCountedAt, until: undefined })}>
            Since its last episode
          </a>
        )}
        {(since || until) && (
          <a class="button" href={hrefWith({ since: undefined, until: undefined })}>
            All time
          </a>
        )}
      </form>
      <Loaded load={history} waiting="Replaying the ledger…">
        {({ points, movement, sequence }) =>
          points.length === 0 && movement.ownEntries === 0 ? (
            <Empty>It was not ranked in this span.</Empty>
          ) : (
            <Movement movement={movement} until={sequence} agents={agents}>
              {points.length > 1 && <Charts points={points} />}
            </Movement>
          )
        }
      </Loaded>
    </Section>
  );
}

function Charts({ points }: { points: Point[] }): JSX.Element {
  const [first, last] = [points[0], points[points.length - 1]];
  const x = {
    label: 'Ledger entry',
    ticks: Math.min(5, last.sequence - first.sequence),
    tickFormat: (value: number) => count(value),
  };
  const title = ({ sequence, recordedAt, rank, conservative }: Point): string =>
    `Entry ${count(sequence)}, ${day(recordedAt)}\nScore ${fixed(conservative)}${rank ? `, rank ${rank}` : ''}`;
  const line = { x: 'sequence', stroke: 'var(--accent)', strokeWidth: 2, title, tip: true } as const;
  const ranked = points.filter(({ rank }) => rank !== null);
  const worst = Math.max(2, ...ranked.map(({ rank }) => rank as number));

  return (
    <div class="pair">
      <Chart
        title="Ranked score"
        description={`The ranked score went from ${fixed(first.conservative)} to ${fixed(last.conservative)}.`}
        draw={(plot) => ({
          x,
          y: { label: null, grid: true },
          marks: [plot.line(points, { ...line, y: 'conservative' })],
        })}
      />
      <Chart
        title="Rank"
        description={`The rank went from ${ranked[0].rank} to ${last.rank}.`}
        draw={(plot) => ({
          x,
          y: { label: null, grid: true, domain: [worst, 1], ticks: Math.min(6, worst - 1), tickFormat: 'd' },
          marks: [plot.line(ranked, { ...line, y: 'rank', curve: 'step-after' })],
        })}
      />
    </div>
  );
}
