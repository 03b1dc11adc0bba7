import type { ComponentChildren, JSX } from 'preact';
import type { Gap } from '../../../src/board/leaderboard/answers/confidence.ts';
import type { Comparison } from '../../../src/client/index.ts';
import { filtersIn, type PageProps } from '../api.ts';
import { AgentLink, makerOf } from '../components/agent-name.tsx';
import { Choice } from '../components/controls.tsx';
import { EffortScalingSection } from '../components/effort-scaling.tsx';
import { Filters } from '../components/filters.tsx';
import { gapText, TieMark } from '../components/gap.tsx';
import { Heading } from '../components/heading.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Warnings } from '../components/notices.tsx';
import { type Column, Table } from '../components/table.tsx';
import { chance, count, fixed, rankRange, span } from '../format.ts';
import { useAgents } from '../use-agents.ts';
import { useLoad } from '../use-load.ts';

type Contender = Comparison['agents'][number];

export function ComparePage({ board, api, query }: PageProps): JSX.Element {
  const agents = useAgents(api);
  const bestBut = (other: string | undefined): string | undefined => agents.data?.find(({ id }) => id !== other)?.id;
  const a = query.a ?? bestBut(query.b);
  const b = query.b ?? bestBut(a);
  const filters = filtersIn(query);
  const comparison = useLoad(async () => (a && b && a !== b ? api.compare(a, b, filters) : undefined), [a, b, filters]);
  const title = query.a && query.b ? `${agents.byId(query.a).name} against ${agents.byId(query.b).name}` : 'Compare';

  return (
    <>
      <Heading title={title} heading="Is the gap real?" board={board}>
        The calibrated model allows for who each agent worked with, how hard its tasks were, and how noisy scores are.
      </Heading>
      <Loaded load={agents}>
        {() =>
          !a || !b ? (
            <Empty>It takes two agents to compare.</Empty>
          ) : (
            <>
              <Filters api={api} query={query}>
                <Choice label="First agent" name="a" query={{ a }} options={agents.options} />
                <Choice label="Second agent" name="b" query={{ b }} options={agents.options} />
              </Filters>
              {a === b ? (
                <Empty>Choose two different agents.</Empty>
              ) : (
                <Loaded load={comparison} waiting="Fitting the calibrated model…">
                  {(answer) => answer && <Result comparison={answer} />}
                </Loaded>
              )}
            </>
          )
        }
      </Loaded>
    </>
  );
}

const MEASURES: [string, (agent: Contender) => ComponentChildren][] = [
  ['Expected score', ({ estimate }) => estimate && fixed(estimate.mu, 1)],
  ['95% interval', ({ estimate }) => estimate && span(estimate.interval)],
  ['Rank range', ({ estimate }) => estimate && rankRange(estimate.rankRange)],
  ['Chance of being best', ({ estimate }) => estimate && chance(estimate.pFirst)],
  ['Published rank', ({ rating }) => rating?.rank],
  ['Published score', ({ rating }) => rating && fixed(rating.conservative)],
  ['Plain average', ({ rating }) => rating && fixed(rating.meanScore, 1)],
  ['Episodes', ({ rating }) => count(rating?.n ?? 0)],
];

function Result({ comparison }: { comparison: Comparison }): JSX.Element {
  const { agents, warnings, pBetter } = comparison;
  const [first, second] = agents;
  return (
    <>
      <Warnings warnings={warnings} />
      {pBetter !== undefined && (
        <div class="card panel duel">
          <h2>
            The chance that {first.name} is better than {second.name} is {chance(pBetter)}{' '}
            <TieMark isTied={comparison.tied === true} />
          </h2>
          <div class="split" aria-hidden="true">
            <span style={{ width: `${100 * pBetter}%` }} />
          </div>
          <div class="ends" aria-hidden="true">
            <span>
              {first.name} <b>{chance(pBetter)}</b>
            </span>
            <span>
              <b>{chance(1 - pBetter)}</b> {second.name}
            </span>
          </div>
          <p>{gapText(comparison as Gap)}</p>
        </div>
      )}
      <Table
        label="The two agents side by side"
        rows={MEASURES}
        columns={[
          ['Measure', ([name]) => name],
          ...agents.map(
            (agent): Column<(typeof MEASURES)[number]> => [
              <>
                <AgentLink agent={agent} /> <small>{makerOf(agent)}</small>
              </>,
              ([, measure]) => measure(agent) ?? '–',
              'number',
            ],
          ),
        ]}
      />
      <EffortScalingSection agents={agents} />
    </>
  );
}
