import type { JSX } from 'preact';
import type { BoardLeaderboard } from '../../../src/client/index.ts';
import { filtersIn, type PageProps } from '../api.ts';
import { AgentLink } from '../components/agent-name.tsx';
import { Search } from '../components/controls.tsx';
import { Filters } from '../components/filters.tsx';
import { Heading } from '../components/heading.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Warnings } from '../components/notices.tsx';
import { offsetIn, Pager } from '../components/pager.tsx';
import { Scroller } from '../components/table.tsx';
import { chance } from '../format.ts';
import { href, type Query } from '../location.ts';
import { useLoad } from '../use-load.ts';

const SIDE = 12;

export function MatrixPage({ board, api, query }: PageProps): JSX.Element {
  const question = { ...filtersIn(query), search: query.search?.trim(), offset: offsetIn(query, SIDE), limit: SIDE };
  const load = useLoad(() => api.leaderboard({ ...question, model: 'calibrated', pairs: true }), [question]);
  return (
    <>
      <Heading title="Head to head" board={board}>
        Each cell is the chance that the row’s agent is better than the column’s, by the calibrated model and in its
        order. Bold marks a real gap; the rest are statistically tied.
      </Heading>
      <Filters api={api} query={query}>
        <div class="search">
          <Search label="Search" name="search" query={query} />
        </div>
      </Filters>
      <Loaded load={load} waiting="Fitting the calibrated model…">
        {(leaderboard) => (
          <>
            <Warnings warnings={leaderboard.warnings} />
            {leaderboard.entries.length < 2 ? (
              <Empty>There are not two ranked agents to show here.</Empty>
            ) : (
              <Matrix leaderboard={leaderboard} query={query} />
            )}
            <Pager query={query} total={leaderboard.total} size={SIDE} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Matrix({
  leaderboard: { entries, pairs = [] },
  query,
}: {
  leaderboard: BoardLeaderboard;
  query: Query;
}): JSX.Element {
  const cell = (row: (typeof entries)[number], column: (typeof entries)[number]): JSX.Element => {
    const pair = pairs.find(({ a, b }) => (a === row.id && b === column.id) || (a === column.id && b === row.id));
    if (!pair) return <td key={column.id} />;
    const p = pair.a === row.id ? pair.pBetter : 1 - pair.pBetter;
    const tint = `color-mix(in oklab, var(${p > 0.5 ? '--win' : '--loss'}) ${Math.round(200 * Math.abs(p - 0.5))}%, var(--surface))`;
    return (
      <td key={column.id} class={Math.abs(p - 0.5) > 0.475 ? 'real' : undefined} style={{ background: tint }}>
        <a
          href={href('/compare', { a: row.id, b: column.id, ...filtersIn(query) })}
          title={`${row.name} against ${column.name}`}
        >
          {chance(p)}
        </a>
      </td>
    );
  };
  return (
    <Scroller label="The chance that each agent is better than each other">
      <table class="matrix">
        <thead>
          <tr>
            <td />
            {entries.map(({ id, name }) => (
              <th key={id} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entries.map((row) => (
            <tr key={row.id}>
              <th scope="row">
                <AgentLink agent={row} />
              </th>
              {entries.map((column) => cell(row, column))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
