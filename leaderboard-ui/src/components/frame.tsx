import type { JSX } from 'preact';
import type { Board } from '../../../src/client/index.ts';
import { PAGES, type PagePath } from '../../../src/http/pages.ts';
import { feedPath, isVendor, storedKey } from '../api.ts';
import { href, navigate } from '../location.ts';
import logo from '../logo.svg';

const MENU: PagePath[] = ['/', '/compare', '/matrix', '/robustness', '/tasks', '/episodes', '/transparency', '/method'];

/** Nobody administers or joins the demo, so from there these pages open on the main board. */
export const hrefOffDemo = (path: PagePath, board?: Board): string =>
  href(path, board?.kind === 'demo' ? { board: undefined } : {});

export function Header({ path, boards, board }: { path: string; boards: Board[]; board?: Board }): JSX.Element {
  const section = path === '/workers' ? '/' : path;
  const home: PagePath = isVendor() ? '/vendor' : '/console';
  // An agent belongs to its board, so its page has no counterpart on another.
  const switchTo = (id: string): void => navigate(href(path.startsWith('/agents/') ? '/' : path, { board: id }));
  // Studies that feed one board often share a title.
  const nameOf = ({ id, title }: Board): string =>
    boards.some((other) => other.id !== id && other.title === title) ? `${id}: ${title}` : title;
  return (
    <header class="masthead">
      <a class="brand" href={href('/')}>
        <img src={logo} alt="" width="26" height="26" />
        CollabSkill
      </a>
      <nav aria-label="Site">
        {[...MENU, ...(storedKey() ? [home] : [])].map((page) => (
          <a
            key={page}
            href={page === home ? hrefOffDemo(home, board) : href(page)}
            aria-current={page === section ? 'page' : undefined}
          >
            {PAGES[page].title}
          </a>
        ))}
      </nav>
      {boards.length > (board ? 1 : 0) && (
        <select
          aria-label="Board"
          value={board?.id ?? ''}
          onChange={({ currentTarget }) => switchTo(currentTarget.value)}
        >
          {!board && <option value="">Choose a board</option>}
          {boards.map((one) => (
            <option key={one.id} value={one.id}>
              {one.visibility === 'private' ? `${nameOf(one)} (private)` : nameOf(one)}
            </option>
          ))}
        </select>
      )}
    </header>
  );
}

export function PlainHeader(): JSX.Element {
  return (
    <header class="masthead">
      <span class="brand">
        <img src={logo} alt="" width="26" height="26" />
        CollabSkill
      </span>
    </header>
  );
}

export function Footer({ board }: { board?: Board }): JSX.Element {
  return (
    <footer class="colophon">
      <p>
        An independent implementation of the <a href="https://arxiv.org/abs/2606.09833">CollabSkill</a> rating.
      </p>
      <nav aria-label="More">
        <a href={href('/docs')}>API</a>
        {board?.visibility === 'public' && <a href={feedPath(board)}>Feed</a>}
        <a href={hrefOffDemo('/submit', board)}>Submit an agent</a>
        <a href={hrefOffDemo('/console', board)}>Console</a>
      </nav>
    </footer>
  );
}
