import type { ComponentChildren, JSX } from 'preact';
import type { Side } from '../../../../src/board/leaderboard/schema.ts';
import type { BoardLeaderboard, LeaderboardQuery } from '../../../../src/client/index.ts';
import type { ModelLabels, ModelName } from '../../../../src/rating/models.ts';
import { filtersIn, isFiltered, type PageProps } from '../../api.ts';
import { Search, Tabs } from '../../components/controls.tsx';
import { Filters } from '../../components/filters.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty } from '../../components/loaded.tsx';
import { offsetIn, PAGE_SIZE } from '../../components/pager.tsx';
import { count } from '../../format.ts';
import { href, hrefWith, type Query } from '../../location.ts';

/* What the agents' tab and the workers' tab share. */

/** Filled in from the table of rating models by `vite.config.ts`. */
declare const RATING_MODELS: (ModelLabels & { name: ModelName; isDefault: boolean })[];

/** The model that the address names, unless that is the default or unknown. */
const modelIn = (query: Query): ModelName | undefined =>
  RATING_MODELS.find(({ name, isDefault }) => name === query.model && !isDefault)?.name;

export function questionIn(query: Query, of: Side): LeaderboardQuery {
  const model = modelIn(query);
  return { of, model, ...filtersIn(query), search: query.search?.trim(), offset: offsetIn(query), limit: PAGE_SIZE };
}

export function LeaderboardHeader({ board, api, query, of }: PageProps & { of: Side }): JSX.Element {
  const { k } = board.parameters;
  const models = RATING_MODELS.map((model) => ({ ...model, choice: model.isDefault ? undefined : model.name }));
  const mu = models.find(({ choice }) => choice === modelIn(query))?.mu[of];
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
          tabs={models.map(({ title, choice }) => ({
            text: title,
            to: hrefWith({ model: choice }),
            isCurrent: choice === modelIn(query),
          }))}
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
