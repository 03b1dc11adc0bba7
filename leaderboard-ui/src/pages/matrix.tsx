import type { JSX } from 'preact';
import type { LeaderboardEntry } from '../../../src/board/leaderboard/schema.ts';
import type { BoardLeaderboard } from '../../../src/client/index.ts';
import type { PageProps } from '../api.ts';
import { AgentLink, Marks } from '../components/agent-name.tsx';
import { Filters } from '../components/filters.tsx';
import { Heading } from '../components/heading.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Warnings } from '../components/notices.tsx';
import { offsetIn, Pager } from '../components/pager.tsx';
import { Scroller } from '../components/table.tsx';
import { besideVerdict, Verdict } from '../components/verdict.tsx';
import { chance } from '../format.ts';
import { href } from '../location.ts';
import { isPaper } from '../models.ts';
import { useRanking } from '../use-ranking.ts';

const SIDE = 12;

export function MatrixPage(props: PageProps): JSX.Element {
  const { board, query } = props;
  const [search, offset] = [query.search?.trim(), offsetIn(query, SIDE)];
  const load = useRanking(props, { search, offset, limit: SIDE, pairs: true });
  return (
    <>
      <Heading title="Head to head" board={board}>
        Each cell is the chance that the row’s agent is better than the column’s.
      </Heading>
      <Filters {...props} model={load.data?.model} hasSearch />
      <Loaded load={load} waiting="Rating the episodes…">
        {(leaderboard) =>
          leaderboard.entries.length < 2 ? (
            <>
              <Empty>There are not two ranked agents to show here.</Empty>
              <Pager query={query} total={leaderboard.total} size={SIDE} />
            </>
          ) : (
            <>
              <Verdict leaderboard={leaderboard} />
              <Matrix leaderboard={leaderboard} />
              <Pager query={query} total={leaderboard.total} size={SIDE} />
              {!isPaper(leaderboard.model) && (
                <p class="legend">Bold marks a real gap. The rest are statistically tied.</p>
              )}
              <Warnings warnings={besideVerdict(leaderboard.warnings)} />
            </>
          )
        }
      </Loaded>
    </>
  );
}

function Matrix({ leaderboard: { model, entries, pairs = [] } }: { leaderboard: BoardLeaderboard }): JSX.Element {
  const cell = (row: LeaderboardEntry, column: LeaderboardEntry): JSX.Element => {
    const pair = pairs.find(({ a, b }) => (a === row.id && b === column.id) || (a === column.id && b === row.id));
    if (!pair) return <td key={column.id} />;
    const p = pair.a === row.id ? pair.pBetter : 1 - pair.pBetter;
    const isReal = !isPaper(model) && Math.abs(p - 0.5) > 0.475;
    const tint = `color-mix(in oklab, var(${p > 0.5 ? '--win' : '--loss'}) ${Math.round(200 * Math.abs(p - 0.5))}%, var(--surface))`;
    return (
      <td key={column.id} class={isReal ? 'real' : undefined} style={{ background: tint }}>
        <a href={href('/compare', { a: row.id, b: column.id })} title={`${row.name} against ${column.name}`}>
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
            {entries.map(({ id, name, rank }) => (
              <th key={id} scope="col" title={name}>
                #{rank} <span class="clamped">{name}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entries.map((row) => (
            <tr key={row.id}>
              <th scope="row" title={row.name}>
                <span class="clamped">
                  #{row.rank} <AgentLink agent={row} />
                </span>
                <Marks of={row} />
              </th>
              {entries.map((column) => cell(row, column))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
