import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Facet } from '../../../src/board/leaderboard/jobs/episode-counts.ts';
import type { ModelName } from '../../../src/rating/models.ts';
import { filtersIn, isPast, type PageProps } from '../api.ts';
import { count } from '../format.ts';
import { hrefWith, setQuery } from '../location.ts';
import { MODELS } from '../models.ts';
import { useCoverage } from '../use-coverage.ts';
import { Choice, DateField, Field, Search, Tabs } from './controls.tsx';

interface Props extends PageProps {
  /** The model of the figures on the page, which gives the page a switch. */
  model?: ModelName;
  hasSearch?: boolean;
  /** The page's own controls. */
  children?: ComponentChildren;
}

/** Chooses the slice. On a phone all but the search and the page's own controls fold away, so that the ranks come first. */
export function Filters({ board, api, query, model, hasSearch, children }: Props): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const active = Object.values(filtersIn(query)).filter(Boolean).length;
  // A board's model can have been another at an earlier moment.
  const usual = isPast(query) ? undefined : board.model;

  return (
    <div class={isOpen ? 'filters open' : 'filters'}>
      <div class="controls">
        {children}
        {model && (
          <div class="folded">
            <Tabs
              label="Model"
              tabs={MODELS.map(({ name, title }) => ({
                text: title,
                to: hrefWith({ model: name === usual ? undefined : name }),
                isCurrent: name === model,
              }))}
            />
          </div>
        )}
        {hasSearch && (
          <div class="search">
            <Search label="Search" name="search" query={query} />
          </div>
        )}
        <button type="button" class="filter-toggle" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Filters{active > 0 && ` (${active})`}
        </button>
      </div>
      {isOpen && <FilterFields board={board} api={api} query={query} />}
    </div>
  );
}

function FilterFields({ board, api, query }: PageProps): JSX.Element {
  const { occupations = [], sectors = [], filter } = useCoverage(api, query).data ?? {};
  const option = ({ code, title, episodes }: Facet): JSX.Element => (
    <option key={code} value={code}>
      {title} ({count(episodes)})
    </option>
  );
  const facet = (label: string, name: 'occupation' | 'sector', listed: Facet[], options: ComponentChildren) => {
    const value = query[name] ?? '';
    if (listed.length === 0 && !value) return null;
    return (
      <Field label={label}>
        <select value={value} onChange={({ currentTarget }) => setQuery({ [name]: currentTarget.value })}>
          <option value="">All</option>
          {options}
          {value && !listed.some(({ code }) => code === value) && (
            <option value={value}>{filter?.[name] ?? value}</option>
          )}
        </select>
      </Field>
    );
  };

  return (
    <div class="controls">
      {facet(
        'Occupation',
        'occupation',
        occupations.flatMap((group) => [group, ...group.members]),
        occupations.map((group) => (
          <optgroup key={group.code} label={group.title}>
            {[{ ...group, title: `All of ${group.title}` }, ...group.members].map(option)}
          </optgroup>
        )),
      )}
      {facet('Sector', 'sector', sectors, sectors.map(option))}
      <DateField label="Completed from" name="from" query={query} />
      <DateField label="Completed to" name="to" query={query} />
      {board.releases && (
        <Choice
          label="Release"
          name="release"
          query={query}
          options={[['', 'None'], ...board.releases.map(({ name }): [string, string] => [name, name])]}
          keep={{ asOf: undefined }}
        />
      )}
      {Object.values(filtersIn(query)).some(Boolean) && (
        <a class="button" href={hrefWith(filtersIn({}))}>
          Clear filters
        </a>
      )}
    </div>
  );
}
