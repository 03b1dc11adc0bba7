import type { JSX } from 'preact';
import type { Agent, BoardLeaderboard } from '../../../../src/client/index.ts';
import { releasePath, sliceOn } from '../../../../src/http/pages.ts';
import type { PageProps } from '../../api.ts';
import { AgentLinks } from '../../components/agent-name.tsx';
import { Embed } from '../../components/embed.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Warnings } from '../../components/notices.tsx';
import { Pager } from '../../components/pager.tsx';
import { allowances, besideVerdict, Verdict } from '../../components/verdict.tsx';
import { day } from '../../format.ts';
import type { Query } from '../../location.ts';
import { isPaper } from '../../models.ts';
import { useRanking } from '../../use-ranking.ts';
import { Bars } from './bars.tsx';
import { LeaderboardHeader, Legend, NoEntries, questionIn } from './layout.tsx';

const ALLOWANCES_LISTED = 4;

export function LeaderboardPage(props: PageProps): JSX.Element {
  const { query } = props;
  const ranks = useRanking(props, questionIn(query, 'agents'));

  return (
    <>
      <LeaderboardHeader {...props} of="agents" shown={ranks.data} />
      <Loaded load={ranks} waiting="Rating the episodes…">
        {(leaderboard) => <RankedAgents leaderboard={leaderboard} query={query} />}
      </Loaded>
      <ReleaseLine {...props} />
      {Boolean(ranks.data?.total) && <Embed board={props.board} slice={sliceOn('/', query)} />}
    </>
  );
}

export function RankedAgents({ leaderboard, query }: { leaderboard: BoardLeaderboard; query: Query }): JSX.Element {
  return (
    <>
      {leaderboard.entries.length === 0 ? (
        <NoEntries query={query} leaderboard={leaderboard} />
      ) : (
        <>
          <Verdict leaderboard={leaderboard} />
          <Bars leaderboard={leaderboard} />
        </>
      )}
      <Pager query={query} total={leaderboard.total} />
      {leaderboard.entries.length > 0 && <Legend leaderboard={leaderboard} />}
      <Allowances leaderboard={leaderboard} />
      <Warnings warnings={besideVerdict(leaderboard.warnings)} />
      <Unranked agents={leaderboard.unranked} />
    </>
  );
}

/** Leads to the release that is shown, or else to the latest. */
function ReleaseLine({ board: { id, releases = [] }, query }: PageProps): JSX.Element | null {
  const shown = releases.find(({ name }) => name.toLowerCase() === query.release?.toLowerCase());
  const release = shown ?? releases[0];
  if (!release) return null;
  return (
    <p class="about">
      {shown ? 'For its notes, changes and citation, see' : 'To cite results that will not change, use the latest'}{' '}
      <a href={releasePath(id, release.name)}>
        release{shown ? '' : ','} {release.name}
      </a>
      , published on {day(release.recordedAt)}.
    </p>
  );
}

/** For the best-placed agents. Each agent's own page says the same of it. */
function Allowances({
  leaderboard: { model, entries, confidence },
}: {
  leaderboard: BoardLeaderboard;
}): JSX.Element | null {
  const sentences = entries.flatMap(({ id, name }) => {
    const estimate = confidence?.entries.find((entry) => entry.id === id);
    return estimate && !isPaper(model) ? allowances(name, estimate.adjustments) : [];
  });
  if (sentences.length === 0) return null;
  return (
    <ul class="notice" aria-label="Allowances">
      {sentences.slice(0, ALLOWANCES_LISTED).map((sentence) => (
        <li key={sentence}>{sentence}</li>
      ))}
    </ul>
  );
}

function Unranked({ agents }: { agents: Agent[] }): JSX.Element | null {
  if (agents.length === 0) return null;
  return (
    <p class="about">
      Unranked, with no counted episode: <AgentLinks agents={agents} />.
    </p>
  );
}
