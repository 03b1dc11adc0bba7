import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Facet } from '../../../src/board/leaderboard/jobs/episode-counts.ts';
import { filtersIn, isFiltered, type PageProps } from '../api.ts';
import { count } from '../format.ts';
import { hrefWith } from '../location.ts';
import { useLoad } from '../use-load.ts';
import { Choice, DateField } from './controls.tsx';

/** Which episodes count: by occupation, sector and date. `children` are the page's own controls. */
export function Filters({
  api,
  query,
  children,
}: Omit<PageProps, 'board'> & { children?: ComponentChildren }): JSX.Element {
  const [isOpen, setOpen] = useState(isFiltered(query));
  const { data: coverage } = useLoad(
    async () => (await api.leaderboard({ limit: 0, include: ['coverage'] })).coverage,
    [],
  );
  const active = Object.entries(filtersIn(query)).filter(([, value]) => value);

  const facet = (label: string, name: string, facets: Facet[] = []): JSX.Element | false =>
    (facets.length > 0 || name in query) && (
      <Choice
        label={label}
        name={name}
        query={query}
        options={[
          ['', 'All'],
          ...facets.map(({ code, title, episodes }): [string, string] => [code, `${title} (${count(episodes)})`]),
        ]}
      />
    );

  return (
    <div class="filters">
      <div class="controls">
        {children}
        <button type="button" class="filter-toggle" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Filters{active.length > 0 && ` (${active.length})`}
        </button>
      </div>
      <div class="controls" hidden={!isOpen}>
        {facet('Occupation', 'occupation', coverage?.occupations)}
        {facet('Sector', 'sector', coverage?.sectors)}
        <DateField label="Completed from" name="from" query={query} />
        <DateField label="Completed to" name="to" query={query} />
        {active.length > 0 && (
          <a class="button" href={hrefWith(Object.fromEntries(active.map(([name]) => [name, undefined])))}>
            Clear filters
          </a>
        )}
      </div>
      {query.asOf && (
        <p class="notice">
          This is the board as it stood at {/^\d+$/.test(query.asOf) ? `ledger entry ${query.asOf}` : query.asOf}.{' '}
          <a href={hrefWith({ asOf: undefined })}>See it now</a>
        </p>
      )}
    </div>
  );
}
