import type { ComponentChildren, JSX } from 'preact';
import type { CostAndTime } from '../../../../src/board/leaderboard/answers/cost.ts';
import { type PageProps, sliceIn } from '../../api.ts';
import { AgentLink, AgentLinks, Marks } from '../../components/agent-name.tsx';
import { Tabs } from '../../components/controls.tsx';
import { Filters } from '../../components/filters.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { Warnings } from '../../components/notices.tsx';
import { Pager, pageOf } from '../../components/pager.tsx';
import { Table } from '../../components/table.tsx';
import { PaperNote, UNSETTLED } from '../../components/verdict.tsx';
import { count, fixed, span } from '../../format.ts';
import { href, hrefWith, type Query } from '../../location.ts';
import { isPaper } from '../../models.ts';
import { useLoad } from '../../use-load.ts';
import { FrontierPlot } from './frontier-plot.tsx';
import { caveatsOf, MEASURES, type Measure, type Point } from './measures.ts';

export function CostPage(props: PageProps): JSX.Element {
  const { board, api, query } = props;
  const slice = sliceIn(query);
  const load = useLoad(() => api.cost(slice), [slice]);
  const carried = MEASURES.filter(({ name }) => load.data?.entries.some((entry) => entry[name]));
  const measure = MEASURES.find(({ name }) => name === query.measure) ?? carried[0] ?? MEASURES[0];

  return (
    <>
      <Heading title="Cost and time" board={board}>
        Each agent’s rating, against what one episode with it takes on average.
      </Heading>
      <Filters {...props} model={load.data?.model}>
        {carried.some((one) => one !== measure) && (
          <Tabs
            label="Measure"
            tabs={MEASURES.filter((one) => one === measure || carried.includes(one)).map(({ name, title }) => ({
              text: title,
              to: hrefWith({ measure: name }),
              isCurrent: name === measure.name,
            }))}
          />
        )}
      </Filters>
      <Loaded load={load} waiting="Rating the episodes…">
        {(answer) => <TradeOff answer={answer} measure={measure} query={query} />}
      </Loaded>
    </>
  );
}

function TradeOff({ answer, measure, query }: { answer: CostAndTime; measure: Measure; query: Query }): JSX.Element {
  const { model, entries, warnings, settled } = answer;
  const points = entries.flatMap((entry): Point[] => {
    const effort = entry[measure.name];
    return effort ? [{ ...entry, effort }] : [];
  });
  if (entries.length === 0) return <Empty>No agent is ranked here, so there is nothing to plot.</Empty>;
  if (points.length === 0) {
    return (
      <Empty>
        No episode here records its {measure.noun}. An episode can carry a cost, minutes and tokens, as columns of an
        imported file or as <code>effort</code> in the <a href={href('/docs')}>API</a>. The{' '}
        <a href={href('/')}>leaderboard</a> has the ratings.
      </Empty>
    );
  }

  const unmeasured = entries.filter((entry) => !entry[measure.name]);
  return (
    <>
      {isPaper(model) && <PaperNote />}
      {points.length > 1 && <Finding points={points} measure={measure} leader={entries[0]} />}
      <FrontierPlot points={points} measure={measure} />
      {unmeasured.length > 0 && (
        <p class="legend">
          Not plotted, since none of their episodes records its {measure.noun}: <AgentLinks agents={unmeasured} />.
        </p>
      )}
      <Table
        label={`Rating and mean ${measure.noun}`}
        rows={pageOf(points, query)}
        columns={[
          ['Agent, by rank', nameCell],
          [
            'Rating (μ)',
            ({ mu, interval }) => [fixed(mu), interval && <small key="span">{span(interval)}</small>],
            'number',
          ],
          [
            `Mean ${measure.noun}`,
            ({ effort, n }) => (
              <>
                {measure.format(effort.mean)}
                <small>
                  {effort.n < n && `${count(effort.n)} of `}
                  {count(n, 'episode')}
                </small>
              </>
            ),
            'number',
          ],
        ]}
      />
      <Pager query={query} total={points.length} />
      <p class="legend">
        A rating rests on all of an agent’s episodes, and a mean on those that record the measure. Means are as posted,
        with no allowance for harder tasks or slower workers. {!settled && UNSETTLED}
      </p>
      <Warnings warnings={warnings} />
    </>
  );
}

const nameCell = (point: Point): ComponentChildren => (
  <span class="typed">
    #{point.rank} <AgentLink agent={point} /> {point.effort.frontier && <span class="tag tie">Frontier</span>}{' '}
    <Marks of={point} />
  </span>
);

/** The best-ranked agent, and the best-rated of those that take less. */
function Finding({
  points,
  measure,
  leader,
}: {
  points: Point[];
  measure: Measure;
  leader: CostAndTime['entries'][number];
}): JSX.Element {
  const [first] = points;
  const [rival] = points.filter(({ effort }) => effort.mean < first.effort.mean).sort((a, b) => b.mu - a.mu);
  const nameOf = (point: Point): string => {
    const caveats = caveatsOf(point);
    return caveats.length > 0 ? `${point.name} (${caveats.join(', ')})` : point.name;
  };
  return (
    <p class="verdict">
      {leader.id !== first.id && `${leader.name} ranks first, but none of its episodes records its ${measure.noun}. `}
      <strong>
        {nameOf(first)} ranks highest {leader.id === first.id ? 'here' : 'of those plotted'}, with a mean {measure.noun}{' '}
        of {measure.format(first.effort.mean)}.
      </strong>{' '}
      {rival ? (
        <>
          The best-rated agent that is {measure.better} is {nameOf(rival)}, at {measure.format(rival.effort.mean)}. Its
          rating is {fixed(Math.abs(first.mu - rival.mu), 1)} points {rival.mu > first.mu ? 'higher' : 'lower'}.{' '}
          <a href={href('/compare', { a: first.id, b: rival.id })}>Is the gap real?</a>
        </>
      ) : (
        `No agent is ${measure.better}.`
      )}
    </p>
  );
}
