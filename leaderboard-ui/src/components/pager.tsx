import type { JSX, TargetedMouseEvent } from 'preact';
import { count } from '../format.ts';
import { hrefWith, type Query } from '../location.ts';

export const PAGE_SIZE = 50;

export function offsetIn(query: Query, size = PAGE_SIZE): number {
  return (Math.max(1, Math.floor(Number(query.page)) || 1) - 1) * size;
}

export const pageOf = <Row,>(rows: Row[], query: Query): Row[] =>
  rows.slice(offsetIn(query), offsetIn(query) + PAGE_SIZE);

export function Pager({
  query,
  total,
  size = PAGE_SIZE,
}: {
  query: Query;
  total: number;
  size?: number;
}): JSX.Element | null {
  const offset = offsetIn(query, size);
  const page = offset / size + 1;
  if (total <= size && page === 1) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <PageLink to={page > 1 && hrefWith({ page: Math.min(page - 1, Math.ceil(total / size)) })}>Previous</PageLink>
      <span>
        {offset < total
          ? `${count(offset + 1)}–${count(Math.min(total, offset + size))} of ${count(total)}`
          : 'Past the last page'}
      </span>
      <PageLink to={offset + size < total && hrefWith({ page: page + 1 })}>Next</PageLink>
    </nav>
  );
}

export function PageLink({ to, children }: { to: string | false; children: string }): JSX.Element {
  const revealTop = ({ currentTarget }: TargetedMouseEvent<HTMLAnchorElement>): void =>
    currentTarget.closest('nav')?.previousElementSibling?.scrollIntoView();
  if (!to) return <span />;
  return (
    <a class="button" href={to} onClick={revealTop}>
      {children}
    </a>
  );
}

/** For a list that runs from newest to oldest, and whose address continues it `after` a number. */
export function OlderPages({ after, next }: { after?: string | number; next: number | null }): JSX.Element | null {
  if (!after && !next) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <PageLink to={after !== undefined && hrefWith({})}>Newest</PageLink>
      <PageLink to={next !== null && hrefWith({ after: next })}>Older</PageLink>
    </nav>
  );
}
