import type { JSX } from 'preact';
import type { LeaveOneOut, Robustness, SoloComparison, VarianceShares } from '../../../src/rating/robustness/result.ts';
import type { PageProps } from '../api.ts';
import { AgentLink, Marks } from '../components/agent-name.tsx';
import { Figure, Figures, Section, Share } from '../components/figures.tsx';
import { Filters } from '../components/filters.tsx';
import { Heading } from '../components/heading.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Warnings } from '../components/notices.tsx';
import { Pager, pageOf } from '../components/pager.tsx';
import { Table } from '../components/table.tsx';
import { besideVerdict, Verdict } from '../components/verdict.tsx';
import { count, fixed, percent, rankRange, signed } from '../format.ts';
import type { Query } from '../location.ts';
import { type Agents, useAgents } from '../use-agents.ts';
import { useRanking } from '../use-ranking.ts';

const tau = (value: number | null): string => (value === null ? '–' : fixed(value));

export function RobustnessPage(props: PageProps): JSX.Element {
  const { board, api, query } = props;
  const load = useRanking(props, { limit: 1, include: ['robustness'] });
  const agents = useAgents(api);
  return (
    <>
      <Heading title="Robustness" heading="Would the order hold?" board={board}>
        The agents are ranked again on random resamples of the episodes (the bootstrap), and then with each worker and
        each task left out in turn.
      </Heading>
      <Filters {...props} model={load.data?.model} />
      <Loaded load={load} waiting="Resampling the episodes. A large board takes up to a minute…">
        {({ robustness, ...leaderboard }) =>
          !robustness?.episodes ? (
            <Empty>There are no counted episodes to test.</Empty>
          ) : (
            <>
              <Verdict leaderboard={leaderboard} />
              <Headlines robustness={robustness} />
              <ByAgent robustness={robustness} agents={agents} query={query} />
              <p class="legend">
                These checks show whether the order leans on a few episodes, workers or tasks. One worker seldom moves a
                rank, so an order can pass them and still be a tie. Kendall’s τ is 1 when two orders agree and 0 when
                they are unrelated.
              </p>
              <Warnings warnings={besideVerdict(leaderboard.warnings)} />
              <div class="pair">
                <Variance shares={robustness.variance} />
                <Solo solo={robustness.solo} />
              </div>
            </>
          )
        }
      </Loaded>
    </>
  );
}

function Headlines({
  robustness: { bootstrap, leaveOneWorkerOut, leaveOneTaskOut, averageTau },
}: {
  robustness: Robustness;
}): JSX.Element {
  const leftOut = (unit: string, test: LeaveOneOut | null): JSX.Element => (
    <Figure
      label={`Same leader without one ${unit}`}
      value={test ? percent(test.leaderHolds) : '–'}
      note={
        test
          ? `Tried ${count(test.tried)} of ${count(test.total)}; the whole order held in ${percent(test.orderHolds)}`
          : `Too few ${unit}s`
      }
    />
  );
  return (
    <Figures>
      {bootstrap && (
        <Figure
          label="Same leader in the bootstrap"
          value={percent(bootstrap.agents[0].firstShare)}
          note={`${count(bootstrap.draws, 'draw')}, seed ${bootstrap.seed}; mean τ ${tau(bootstrap.meanTau)}`}
        />
      )}
      {leftOut('worker', leaveOneWorkerOut)}
      {leftOut('task', leaveOneTaskOut)}
      <Figure
        label="Agreement with plain averages"
        value={`τ ${tau(averageTau)}`}
        note="An average ignores who an agent worked with"
      />
    </Figures>
  );
}

function ByAgent({ robustness, agents, query }: { robustness: Robustness; agents: Agents; query: Query }): JSX.Element {
  const { bootstrap, leaveOneWorkerOut, leaveOneTaskOut } = robustness;
  const rows = robustness.agents.map((agent, place) => ({ ...agent, place, draws: bootstrap?.agents[place] }));
  const range = (test: LeaveOneOut | null, place: number): string =>
    test ? rankRange([test.agents[place].best, test.agents[place].worst]) : '–';
  return (
    <>
      <Table
        label="Robustness by agent"
        rows={pageOf(rows, query)}
        columns={[
          ['Rank', ({ rank }) => rank, 'number'],
          [
            'Agent',
            ({ id }) => (
              <>
                <AgentLink agent={agents.byId(id)} /> <Marks of={agents.byId(id)} />
              </>
            ),
          ],
          [
            'First in the bootstrap',
            ({ draws }) => draws && <Share share={draws.firstShare}>{percent(draws.firstShare)}</Share>,
          ],
          ['Mean rank', ({ draws }) => draws && fixed(draws.meanRank), 'number'],
          ['Without a worker', ({ place }) => range(leaveOneWorkerOut, place), 'number'],
          ['Without a task', ({ place }) => range(leaveOneTaskOut, place), 'number'],
          ['Plain average', ({ meanScore }) => fixed(meanScore, 1), 'number'],
          ['Rank by average', ({ averageRank }) => averageRank, 'number'],
        ]}
      />
      <Pager query={query} total={rows.length} />
    </>
  );
}

function Variance({ shares }: { shares: VarianceShares | null }): JSX.Element {
  const sources = { agent: 'Which agent', worker: 'Which worker', task: 'Which task', noise: 'Everything else' };
  return (
    <Section title="Where the variance lies" about="Why scores differ, according to the calibrated model.">
      {shares ? (
        <Table
          label="Shares of variance"
          rows={Object.keys(sources) as (keyof VarianceShares)[]}
          columns={[
            ['Cause', (source) => sources[source]],
            ['Share', (source) => <Share share={shares[source]}>{percent(shares[source])}</Share>],
          ]}
        />
      ) : (
        <Empty>The scores do not vary.</Empty>
      )}
    </Section>
  );
}

function Solo({ solo }: { solo: SoloComparison | null }): JSX.Element {
  const names = ['Bottom quarter', 'Second quarter', 'Third quarter', 'Top quarter'];
  return (
    <Section
      title="Teams against the agent alone"
      about="Same agent, same task. Each worker is judged on their other episodes."
    >
      {solo ? (
        <Table
          label="Teams against solo baselines"
          rows={[
            ...solo.quartiles.map((record) => ({ ...record, name: names[record.quartile - 1] })).reverse(),
            { ...solo.overall, name: 'All' },
          ]}
          columns={[
            ['Workers', ({ name }) => name],
            [
              'Team wins',
              ({ winRate }) => (winRate === null ? '–' : <Share share={winRate}>{percent(winRate)}</Share>),
            ],
            ['Gain', ({ meanGain }) => (meanGain === null ? '–' : signed(meanGain, 1)), 'number'],
            ['Episodes', ({ episodes }) => count(episodes), 'number'],
          ]}
        />
      ) : (
        <Empty>No agent has a solo baseline on a task that a team also did.</Empty>
      )}
    </Section>
  );
}
