import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Board } from '../../../src/client/index.ts';
import { pageTitle } from '../../../src/http/pages.ts';

const KIND_NOTICES = {
  demo: ['Synthetic data.', 'Every agent, worker and score on this board is invented.'],
  simulated: ['Simulated workers.', 'The workers on this board are simulated, not people.'],
};

interface Props {
  /** Names the browser's tab, and heads the page unless there is a `heading`. */
  title: string;
  heading?: ComponentChildren;
  board?: Board;
  children?: ComponentChildren;
}

/** The top of every page. A board that is not real says so here, wherever it is shown. */
export function Heading({ title, heading, board, children }: Props): JSX.Element {
  useEffect(() => {
    document.title = pageTitle(title, board?.title);
  }, [title, board?.title]);
  const notice = board && board.kind !== 'real' && KIND_NOTICES[board.kind];

  return (
    <div class="heading">
      {notice && (
        <p class="notice caution">
          <strong>{notice[0]}</strong> {notice[1]}
        </p>
      )}
      {board && <p class="eyebrow">{heading === board.title ? 'Leaderboard' : board.title}</p>}
      <h1>{heading ?? title}</h1>
      {children && <p class="lede">{children}</p>}
    </div>
  );
}
