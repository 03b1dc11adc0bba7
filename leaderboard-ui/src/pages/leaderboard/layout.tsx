import type { ComponentChildren, JSX } from 'preact';
import type { Side } from '../../../../src/board/leaderboard/schema.ts';
import type { BoardLeaderboard, LeaderboardQuery } from '../../../../src/client/index.ts';
import { filtersIn, isFiltered, type PageProps } from '../../api.ts';
import { Search, Tabs } from '../../components/controls.tsx';
import { Filters } from '../../components/filters.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty } from '../../components/loaded.tsx';
import { offsetIn, PAGE_SIZE } from '../../components/pager.tsx';
import { count } from '../../format.ts';
import { href, hrefWith, type Query } from '../../location.ts';

/* What the agents' tab and the workers' tab share. */

export function questionIn(query: Query, of: Side): LeaderboardQuery {
  const model = query.model === 'calibrated' ? 'calibrated' : undefined;
  return { of, model, ...filtersIn(query), search: query.search?.trim(), offset: offsetIn(query), limit: PAGE_SIZE };
}

export function Top({ board, api, query, of }: PageProps & { of: Side }): JSX.Element {
  const { k } = board.parameters;
  const isCalibrated = query.model === 'calibrated';
  const mu = isCalibrated
    ? `expected score with an average ${of === 'agents' ? 'worker' : 'agent'} on an average task`
    : `estimated share of a team’s score, allowing for the ${of === 'agents' ? 'people it' : 'agents they'} worked with`;
  const kept = { model: query.model, ...filtersIn(query) };

  return (
    <>
      <Heading title={of === 'agents' ? 'Leaderboard' : 'Workers'} heading={board.title} board={board}>
        Each {of === 'agents' ? 'agent' : 'worker'} is ranked by <span class="formula">μ − {k}σ</span>:{' '}
        {of === 'agents' ? 'its' : 'their'} {mu} (μ), less {k} times the uncertainty in that estimate (σ).
      </Heading>
      {board.description && <p class="about">{board.description}</p>}
      <Filters api={api} query={query}>
        <Tabs
          label="Who is ranked"
          tabs={[
            { text: 'Agents', to: href('/', kept), isCurrent: of === 'agents' },
            { text: 'Workers', to: href('/workers', kept), isCurrent: of === 'workers' },
          ]}
        />
        <Tabs
          label="Model"
          tabs={[
            { text: 'Published', to: hrefWith({ model: undefined }), isCurrent: !isCalibrated },
            { text: 'Calibrated', to: hrefWith({ model: 'calibrated' }), isCurrent: isCalibrated },
          ]}
        />
        <div class="search">
          <Search label="Search" name="search" query={query} />
        </div>
      </Filters>
    </>
  );
}

export function NoEntries({ query, leaderboard }: { query: Query; leaderboard: BoardLeaderboard }): JSX.Element {
  if (leaderboard.total > 0) return <Empty>There is nothing on this page.</Empty>;
  if (query.search && leaderboard.episodes > 0) return <Empty>No ranked entry matches “{query.search}”.</Empty>;
  if (isFiltered(query)) return <Empty>No episode matches these filters.</Empty>;
  return (
    <Empty>
      No episode counts on this board yet. An operator can add some with <code>collabskill import</code> or through the{' '}
      <a href={href('/docs')}>API</a>.
    </Empty>
  );
}

export function Legend({
  leaderboard,
  children,
}: {
  leaderboard: BoardLeaderboard;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="legend">
      <p>
        <span>
          <i class="solid" /> μ − {leaderboard.parameters.k}σ
        </span>
        <span>
          <i class="faded" /> on to μ
        </span>
        <span>
          {count(leaderboard.episodes, 'episode')}, up to{' '}
          <a href={href('/transparency')}>ledger entry {count(leaderboard.sequence)}</a>
        </span>
      </p>
      <p>
        {children} Provisional: fewer than 30 episodes. <a href={href('/method')}>How it works</a>
      </p>
    </div>
  );
}
