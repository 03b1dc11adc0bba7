import type { JSX } from 'preact';
import type { Side } from '../../../../src/board/leaderboard/schema.ts';
import type { BoardLeaderboard, LeaderboardQuery } from '../../../../src/client/index.ts';
import { termsUsedIn } from '../../../../src/http/wording.ts';
import { filtersIn, isPast, type PageProps, sliceIn } from '../../api.ts';
import { useBranding } from '../../branding.ts';
import { Filters } from '../../components/filters.tsx';
import { hrefOffDemo } from '../../components/frame.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty } from '../../components/loaded.tsx';
import { offsetIn, PAGE_SIZE } from '../../components/pager.tsx';
import { Introduction } from '../../components/site-text.tsx';
import { UNSETTLED } from '../../components/verdict.tsx';
import { count } from '../../format.ts';
import { href, type Query } from '../../location.ts';
import { modelNamed } from '../../models.ts';

/* What the agents' page and the workers' page share. */

export function questionIn(query: Query, of: Side): LeaderboardQuery {
  return { of, ...sliceIn(query), search: query.search?.trim(), offset: offsetIn(query), limit: PAGE_SIZE };
}

export function LeaderboardHeader({
  of,
  shown,
  ...props
}: PageProps & { of: Side; shown?: BoardLeaderboard }): JSX.Element {
  const { board, query } = props;
  const { k } = (shown ?? board).parameters;
  const model = modelNamed(shown?.model ?? query.model) ?? modelNamed(board.model);
  const hasIntroduction = useBranding().introduction !== '' && of === 'agents';

  return (
    <>
      <Heading
        title={of === 'agents' ? 'Leaderboard' : 'Workers'}
        heading={of === 'agents' ? board.title : undefined}
        board={board}
        action={
          (board.applications === 'open' || board.kind === 'demo') && (
            <a class="button" href={hrefOffDemo('/submit', board)}>
              Submit an agent
            </a>
          )
        }
      >
        {/* The legend says the same, so this gives way to an introduction, and on a phone to the ranks. */}
        {!hasIntroduction && (
          <span class="wide-only">
            Each {of === 'agents' ? 'agent' : 'worker'} is ranked by <span class="formula">μ − {k}σ</span>:{' '}
            {of === 'agents' ? 'its' : 'their'} {model?.mu[of]} (μ), less {k} times the uncertainty in that estimate
            (σ).
          </span>
        )}
      </Heading>
      {hasIntroduction && <Introduction />}
      {/* The demo's notice already says all there is to say of it. */}
      {board.description && board.id !== 'demo' && <p class="about">{board.description}</p>}
      <Filters {...props} model={model?.name} hasSearch />
    </>
  );
}

export function NoEntries({ query, leaderboard }: { query: Query; leaderboard: BoardLeaderboard }): JSX.Element {
  if (leaderboard.total > 0) return <Empty>There is nothing on this page.</Empty>;
  if (query.search && leaderboard.episodes > 0) return <Empty>No ranked entry matches “{query.search}”.</Empty>;
  if (isPast(query) || Object.values(filtersIn(query)).some(Boolean))
    return <Empty>No episode matches these filters.</Empty>;
  return (
    <Empty>
      No episode counts on this board yet. An operator can{' '}
      <a href={href('/console', { tab: 'upload' })}>upload a file in the console</a>, or post them through the{' '}
      <a href={href('/docs')}>API</a>.
    </Empty>
  );
}

export function Legend({ leaderboard }: { leaderboard: BoardLeaderboard }): JSX.Element {
  const { model, of, parameters, episodes, sequence, settled, entries } = leaderboard;
  return (
    <div class="legend">
      <p>
        <span>
          <i class="solid" /> μ − {parameters.k}σ, the ranked score
        </span>
        <span>
          <i class="faded" /> {parameters.k}σ of uncertainty, up to μ, the {modelNamed(model)?.mu[of]}
        </span>
      </p>
      <p>
        {termsUsedIn(entries)} <a href={href('/method')}>How it works</a>
      </p>
      <p>
        {count(episodes, 'episode')}, up to <a href={href('/transparency')}>ledger entry {count(sequence)}</a>.{' '}
        {!settled && UNSETTLED}
      </p>
    </div>
  );
}
