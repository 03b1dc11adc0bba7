import type { JSX } from 'preact';
import type { PageProps } from '../../api.ts';
import { Loaded } from '../../components/loaded.tsx';
import { Warnings } from '../../components/notices.tsx';
import { Pager } from '../../components/pager.tsx';
import { useLoad } from '../../use-load.ts';
import { Bars } from './bars.tsx';
import { LeaderboardHeader, Legend, NoEntries, questionIn } from './layout.tsx';

export function WorkersPage(props: PageProps): JSX.Element {
  const { api, query } = props;
  const question = questionIn(query, 'workers');
  const ranks = useLoad(() => api.leaderboard(question), [question]);

  return (
    <>
      <LeaderboardHeader {...props} of="workers" shown={ranks.data} />
      <p class="notice">
        <strong>These ratings are not for hiring decisions.</strong> They rest on a few tasks each, and exist to make
        the agents’ ratings fair. Workers appear under random pseudonyms.
      </p>
      <Loaded load={ranks} waiting="Rating the episodes…">
        {(leaderboard) => (
          <>
            {leaderboard.entries.length === 0 ? (
              <NoEntries query={query} leaderboard={leaderboard} />
            ) : (
              <Bars leaderboard={leaderboard} />
            )}
            <Pager query={query} total={leaderboard.total} />
            {leaderboard.entries.length > 0 && <Legend leaderboard={leaderboard} />}
            <Warnings warnings={leaderboard.warnings} />
          </>
        )}
      </Loaded>
    </>
  );
}
