import type { JSX } from 'preact';
import type { Agent } from '../../../../src/client/index.ts';
import type { PageProps } from '../../api.ts';
import { AgentLink } from '../../components/agent-name.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Warnings } from '../../components/notices.tsx';
import { offsetIn, Pager } from '../../components/pager.tsx';
import { besideVerdict, Verdict } from '../../components/verdict.tsx';
import { count } from '../../format.ts';
import { useRanking } from '../../use-ranking.ts';
import { Bars } from './bars.tsx';
import { LeaderboardHeader, Legend, NoEntries, questionIn } from './layout.tsx';

const UNRANKED_NAMED = 30;

export function LeaderboardPage(props: PageProps): JSX.Element {
  const { query } = props;
  const ranks = useRanking(props, questionIn(query, 'agents'));

  return (
    <>
      <LeaderboardHeader {...props} of="agents" shown={ranks.data} />
      <Loaded load={ranks} waiting="Rating the episodes…">
        {(leaderboard) => (
          <>
            {leaderboard.entries.length === 0 ? (
              <NoEntries query={query} leaderboard={leaderboard} />
            ) : (
              <>
                <Verdict leaderboard={leaderboard} isTop={!query.search && offsetIn(query) === 0} />
                <Bars leaderboard={leaderboard} />
              </>
            )}
            <Pager query={query} total={leaderboard.total} />
            {leaderboard.entries.length > 0 && <Legend leaderboard={leaderboard} />}
            <Warnings warnings={besideVerdict(leaderboard.warnings)} />
            <Unranked agents={leaderboard.unranked} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Unranked({ agents }: { agents: Agent[] }): JSX.Element | null {
  if (agents.length === 0) return null;
  return (
    <p class="about">
      Unranked, with no counted episode:{' '}
      {agents
        .slice(0, UNRANKED_NAMED)
        .map((agent, index) => [index > 0 && ', ', <AgentLink key={agent.id} agent={agent} />])}
      {agents.length > UNRANKED_NAMED && ` and ${count(agents.length - UNRANKED_NAMED)} more`}.
    </p>
  );
}
