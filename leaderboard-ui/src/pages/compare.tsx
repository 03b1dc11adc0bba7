import type { ComponentChildren, JSX } from 'preact';
import type { Gap } from '../../../src/board/leaderboard/answers/confidence.ts';
import type { LeaderboardEntry } from '../../../src/board/leaderboard/schema.ts';
import type { Comparison } from '../../../src/client/index.ts';
import { type PageProps, sliceIn } from '../api.ts';
import { AgentLink, Marks, makerOf } from '../components/agent-name.tsx';
import { Choice } from '../components/controls.tsx';
import { EffortScalingSection } from '../components/effort-scaling.tsx';
import { Filters } from '../components/filters.tsx';
import { Heading } from '../components/heading.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Warnings } from '../components/notices.tsx';
import { type Column, Table } from '../components/table.tsx';
import { GapMark, gapFinding, gapText, PaperNote } from '../components/verdict.tsx';
import { chance, count, fixed, rankRange, span } from '../format.ts';
import { isPaper } from '../models.ts';
import { useAgents } from '../use-agents.ts';
import { useLoad } from '../use-load.ts';

export function ComparePage({ board, api, query }: PageProps): JSX.Element {
  const agents = useAgents(api);
  const bestBut = (other: string | undefined): string | undefined => agents.data?.find(({ id }) => id !== other)?.id;
  const a = query.a ?? bestBut(query.b);
  const b = query.b ?? bestBut(a);
  const filters = sliceIn(query);
  const comparison = useLoad(async () => (a && b && a !== b ? api.compare(a, b, filters) : undefined), [a, b, filters]);
  const title = query.a && query.b ? `${agents.byId(query.a).name} against ${agents.byId(query.b).name}` : 'Compare';

  return (
    <>
      <Heading title={title} heading="Is the gap real?" board={board}>
        Two agents, side by side, allowing for the people that each one worked with.
      </Heading>
      <Loaded load={agents}>
        {() =>
          !a || !b ? (
            <Empty>It takes two agents to compare.</Empty>
          ) : (
            <>
              <Filters board={board} api={api} query={query} model={comparison.data?.model}>
                <Choice label="First agent" name="a" query={{ a }} keep={{ b }} options={agents.options} />
                <Choice label="Second agent" name="b" query={{ b }} keep={{ a }} options={agents.options} />
              </Filters>
              {a === b ? (
                <Empty>Choose two different agents.</Empty>
              ) : (
                <Loaded load={comparison} waiting="Rating the episodes…">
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

type Measure = [name: string, measure: (rating: LeaderboardEntry) => ComponentChildren];

const MEASURES: Measure[] = [
  ['Rank', ({ rank }) => rank],
  ['Rank range', (rating) => rating.rankRange && rankRange(rating.rankRange)],
  ['Chance of being best', ({ pFirst }) => (pFirst === undefined ? undefined : chance(pFirst))],
  ['Ranked score', ({ conservative }) => fixed(conservative)],
  ['Rating (μ)', ({ mu }) => fixed(mu)],
  ['Uncertainty (σ)', ({ sigma }) => fixed(sigma)],
  ['95% interval of μ', ({ interval }) => interval && span(interval)],
  ['Plain average', ({ meanScore }) => fixed(meanScore, 1)],
  ['Episodes', ({ n }) => count(n)],
];

function Result({ comparison }: { comparison: Comparison }): JSX.Element {
  const { model, agents, warnings, pBetter } = comparison;
  const [first, second] = agents;
  const pair = first.rating && second.rating && { gap: comparison as Gap, a: first.rating, b: second.rating };
  const measures = MEASURES.filter(([, measure]) => agents.some(({ rating }) => rating && measure(rating)));
  return (
    <>
      {isPaper(model) && <PaperNote finding={pair ? gapFinding(pair) : undefined} />}
      {!isPaper(model) && pair && pBetter !== undefined && (
        <div class="card panel duel">
          <h2>
            The chance that {first.name} is better than {second.name} is {chance(pBetter)} <GapMark {...pair} />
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
          <p>{gapText(pair)}</p>
        </div>
      )}
      <Table
        label="The two agents side by side"
        rows={measures}
        columns={[
          ['Measure', ([name]) => name],
          ...agents.map(
            (agent): Column<Measure> => [
              <>
                <AgentLink agent={agent} /> <Marks of={agent.rating} />{' '}
                <small class="wide-only">{makerOf(agent)}</small>
              </>,
              ([, measure]) => (agent.rating && measure(agent.rating)) ?? '–',
              'number',
            ],
          ),
        ]}
      />
      <Warnings warnings={warnings} />
      <EffortScalingSection agents={agents} />
    </>
  );
}
