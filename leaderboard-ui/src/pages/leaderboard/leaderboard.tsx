import type { ComponentChildren, JSX } from 'preact';
import type { LeaderboardEntry } from '../../../../src/board/leaderboard/schema.ts';
import type { Agent, BoardLeaderboard } from '../../../../src/client/index.ts';
import { filtersIn, type PageProps } from '../../api.ts';
import { AgentLink } from '../../components/agent-name.tsx';
import { Failure, Loaded } from '../../components/loaded.tsx';
import { Warnings } from '../../components/notices.tsx';
import { Pager } from '../../components/pager.tsx';
import { chance, count, rankRange } from '../../format.ts';
import { href, type Query } from '../../location.ts';
import { useLoad } from '../../use-load.ts';
import { Bars } from './bars.tsx';
import { LeaderboardHeader, Legend, NoEntries, questionIn } from './layout.tsx';

type Confidence = NonNullable<BoardLeaderboard['confidence']>;

const UNRANKED_NAMED = 30;

export function LeaderboardPage(props: PageProps): JSX.Element {
  const { api, query } = props;
  const question = questionIn(query, 'agents');
  // The ranks are instant and the calibrated fit may not be, so the bars do not wait for it.
  const ranks = useLoad(() => api.leaderboard(question), [question]);
  const full = useLoad(() => api.leaderboard({ ...question, include: ['confidence'] }), [question]);
  const withConfidence = full.isLoading ? undefined : full.data;
  const confidence = withConfidence?.confidence;

  return (
    <>
      <LeaderboardHeader {...props} of="agents" />
      <Loaded load={withConfidence ? full : ranks} waiting="Rating the episodes…">
        {(leaderboard) => (
          <>
            <Warnings warnings={[...leaderboard.warnings, ...(confidence?.warnings ?? [])]} />
            {leaderboard.entries.length === 0 ? (
              <NoEntries query={query} leaderboard={leaderboard} />
            ) : (
              <>
                {full.error ? (
                  <Failure load={full} />
                ) : (
                  <Verdict leaderboard={leaderboard} confidence={confidence} query={query} />
                )}
                <Bars leaderboard={leaderboard} confidenceOf={(entry) => confidenceCell(entry, confidence)} />
              </>
            )}
            <Pager query={query} total={leaderboard.total} />
            {leaderboard.entries.length > 0 && (
              <Legend leaderboard={leaderboard}>
                The rank range holds 95% of the calibrated model’s belief. Tied: the data cannot tell the two apart.
              </Legend>
            )}
            <Unranked agents={leaderboard.unranked} />
          </>
        )}
      </Loaded>
    </>
  );
}

function confidenceCell({ id, rank }: LeaderboardEntry, confidence: Confidence | undefined): ComponentChildren {
  const estimate = confidence?.entries.find((entry) => entry.id === id);
  if (!estimate) return '…';
  const { leader, above, below } = estimate.tied;
  const withWhom = leader && rank > 1 ? '#1' : above ? 'previous' : below && 'next';
  return (
    <>
      <b>{rankRange(estimate.rankRange)}</b> {withWhom && <span class="tag tie">Tied with {withWhom}</span>}
    </>
  );
}

/** Says above the table which agent leads, and whether the lead is real. */
function Verdict({
  leaderboard,
  confidence,
  query,
}: {
  leaderboard: BoardLeaderboard;
  confidence?: Confidence;
  query: Query;
}): JSX.Element | null {
  const [first, second] = leaderboard.entries;
  if (query.search || first.rank !== 1 || !second) return null;
  const estimate = confidence?.entries.find(({ id }) => id === first.id);
  if (!estimate) return <p class="verdict">Working out how sure this order is…</p>;

  const rivals = leaderboard.entries.filter(
    ({ id }) => confidence?.entries.find((entry) => entry.id === id)?.tied.leader,
  );
  const isCutOff = leaderboard.total > leaderboard.entries.length;
  const others = rivals.length > 1 ? ` and ${isCutOff ? 'at least ' : ''}${count(rivals.length - 1, 'other')}` : '';
  return (
    <p class="verdict">
      <strong>{headline(rivals.length, estimate.pFirst)}</strong> The chance that {first.name} is the best agent here is{' '}
      {chance(estimate.pFirst)}. {rivals.length > 0 && `It is statistically tied with ${rivals[0].name}${others}. `}
      <a href={href('/compare', { a: first.id, b: (rivals[0] ?? second).id, ...filtersIn(query) })}>Compare</a>
    </p>
  );
}

function headline(rivals: number, pFirst: number): string {
  if (rivals > 0) return 'The lead is not settled.';
  // The two models can disagree, most of all about a newcomer.
  if (pFirst < 0.5) return 'The lead is in doubt.';
  return pFirst >= 0.975 ? 'The lead is real.' : 'The lead is probably real.';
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
