import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Board } from '../../../src/client/index.ts';
import { PAGES, type PagePath } from '../../../src/http/pages.ts';
import { feedPath, isVendor, momentIn, storedKey } from '../api.ts';
import { useBranding } from '../branding.ts';
import { currentQuery, href, navigate } from '../location.ts';
import { Brand } from './brand.tsx';

interface Section {
  question: string;
  /** The question's link opens the first. */
  pages: PagePath[];
}

/** The navigation follows a visitor's three questions. */
const SECTIONS: Section[] = [
  { question: 'Who is best?', pages: ['/', '/compare', '/matrix', '/cost', '/workers'] },
  { question: 'For my kind of work', pages: ['/occupations', '/tasks'] },
  {
    question: 'Can I trust it?',
    pages: ['/method', '/robustness', '/episodes', '/transparency', '/releases', '/about'],
  },
];

/** The listed page that `path` is, or lies under: an episode under Episodes, and an agent under the leaderboard. */
const listedPageOf = (path: string): string => (path.startsWith('/agents/') ? '/' : `/${path.split('/')[1]}`);

/** Nobody administers or joins the demo, so from there these pages open on the main board. They act on the present. */
export const hrefOffDemo = (path: PagePath, board?: Board): string =>
  href(path, board?.kind === 'demo' ? { board: undefined } : momentIn({}));

export function Header({ path, boards, board }: { path: string; boards: Board[]; board?: Board }): JSX.Element {
  const section = SECTIONS.find(({ pages }) => pages.some((page) => page === listedPageOf(path)));
  const home: PagePath = isVendor() ? '/vendor' : '/console';
  // An agent or a release belongs to its board, so its page has no counterpart on another.
  const switchTo = (id: string): void =>
    navigate(
      href(/^\/(agents|releases)\//.test(path) ? listedPageOf(path) : path, { board: id, tab: currentQuery().tab }),
    );
  // Studies that feed one board often share a title.
  const nameOf = ({ id, title }: Board): string =>
    boards.some((other) => other.id !== id && other.title === title) ? `${id}: ${title}` : title;
  return (
    <header class="masthead">
      <a class="brand" href={href('/')}>
        <Brand {...useBranding()} />
      </a>
      <nav class="questions" aria-label="Site">
        {SECTIONS.map(({ question, pages }) => (
          <a key={question} href={href(pages[0])} aria-current={question === section?.question ? 'true' : undefined}>
            {question}
          </a>
        ))}
        {storedKey() && (
          <a href={hrefOffDemo(home, board)} aria-current={path === home ? 'page' : undefined}>
            {PAGES[home].title}
          </a>
        )}
      </nav>
      {section && <SectionPages section={section} path={path} />}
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

function SectionPages({ section: { question, pages }, path }: { section: Section; path: string }): JSX.Element {
  const row = useRef<HTMLElement>(null);
  // On a phone the row scrolls sideways, and the current page can lie past its edge.
  useEffect(() => {
    const current = row.current?.querySelector<HTMLElement>('[aria-current]');
    row.current?.scrollTo({ left: current ? current.offsetLeft + (current.offsetWidth - innerWidth) / 2 : 0 });
  }, [path]);
  return (
    <nav ref={row} class="section-pages" aria-label={question}>
      {pages.map((page) => (
        <a key={page} href={href(page)} aria-current={page === path ? 'page' : undefined}>
          {PAGES[page].title}
        </a>
      ))}
    </nav>
  );
}

export function PlainHeader(): JSX.Element {
  return (
    <header class="masthead">
      <span class="brand">
        <Brand {...useBranding()} />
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
        {useBranding().hasContact && <a href={href('/about')}>Contact</a>}
        <a href={href('/docs')}>API</a>
        {board?.visibility === 'public' && <a href={feedPath(board)}>Feed</a>}
        <a href={hrefOffDemo('/submit', board)}>Submit an agent</a>
        <a href={hrefOffDemo('/console', board)}>Console</a>
      </nav>
    </footer>
  );
}
