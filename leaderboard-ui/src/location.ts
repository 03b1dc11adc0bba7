import { useEffect, useState } from 'preact/hooks';
import { releaseIn, SLICE } from '../../src/http/pages.ts';

/** Query parameters. An absent or empty one is not in the URL. */
export type Query = Record<string, string | undefined>;
type Changes = Record<string, string | number | undefined>;

export function currentQuery(): Query {
  const given = [...new URLSearchParams(location.search)].filter(([, value]) => value !== '');
  return { ...Object.fromEntries(given), ...releaseIn(location.pathname) };
}

/** A link within the site. It keeps the board and the visitor's slice of it, unless it names another board. */
export function href(path: string, query: Changes = {}): string {
  const now = currentQuery();
  const kept = 'board' in query && query.board !== now.board ? [] : ['board', ...SLICE];
  const given = Object.entries({ ...Object.fromEntries(kept.map((name) => [name, now[name]])), ...query }).filter(
    ([, value]) => value !== undefined && value !== '',
  );
  const search = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return search ? `${path}?${search}` : path;
}

/** This page with some parameters changed. Any change goes back to the first page of a list. */
export function hrefWith(changes: Changes): string {
  // A release's own page is fixed, so its variations are on the leaderboard.
  const path = releaseIn(location.pathname) ? '/' : location.pathname;
  return href(path, { ...currentQuery(), page: undefined, after: undefined, ...changes });
}

export function navigate(url: string, { replace = false } = {}): void {
  const isNewPage = new URL(url, location.href).pathname !== location.pathname;
  history[replace ? 'replaceState' : 'pushState'](null, '', url);
  dispatchEvent(new PopStateEvent('popstate'));
  if (!isNewPage) return;
  scrollTo(0, 0);
  document.querySelector('main')?.focus({ preventScroll: true });
}

const DEFAULT_BOARD_STATE = 'default-board';

/** The board that the visitor asked for. One that `nameDefaultBoard` put in the address is chosen afresh on a reload. */
export const boardAskedFor = (): string | undefined =>
  history.state === DEFAULT_BOARD_STATE ? undefined : currentQuery().board;

/** Puts the board in the address, so that a copied link still shows it after the default has changed. */
export function nameDefaultBoard(board: string): void {
  const url = new URL(location.href);
  url.searchParams.set('board', board);
  history.replaceState(DEFAULT_BOARD_STATE, '', url);
}

export const setQuery = (changes: Changes): void => navigate(hrefWith(changes));

/** Draws its component again whenever the address changes. */
export function usePath(): string {
  // A count and not the address, which `nameDefaultBoard` changes behind this hook's back.
  const [, setChanges] = useState(0);
  useEffect(() => {
    const update = (): void => setChanges((changes) => changes + 1);
    addEventListener('popstate', update);
    return () => removeEventListener('popstate', update);
  }, []);
  return location.pathname;
}

/** Plain links then change the page without loading it again. */
export function followLinks(): void {
  addEventListener('click', (event) => {
    const link = (event.target as Element).closest('a');
    const isPlainClick = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey || event.defaultPrevented);
    if (!link || !isPlainClick || link.origin !== location.origin || link.hash || link.download) return;
    if (link.pathname.startsWith('/api/')) return;
    event.preventDefault();
    navigate(link.href);
  });
}
