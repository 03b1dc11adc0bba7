import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Board } from '../../../src/client/index.ts';
import { KIND_NOTICES, pageTitle, releaseIn, sliceName, sliceOn } from '../../../src/http/pages.ts';
import { client } from '../api.ts';
import { useBranding } from '../branding.ts';
import { currentQuery, hrefWith } from '../location.ts';
import { modelNamed } from '../models.ts';
import { useCoverage } from '../use-coverage.ts';

interface Props {
  /** Names the browser's tab, and heads the page unless there is a `heading`. */
  title: string;
  heading?: ComponentChildren;
  board?: Board;
  /** A button beside the heading. A phone has no room for it, so the footer must offer the same. */
  action?: ComponentChildren;
  children?: ComponentChildren;
}

/** The top of every page. It names the visitor's slice of the board, and says so if the board is not real. */
export function Heading({ title, heading, board, action, children }: Props): JSX.Element {
  // A release's own page is headed with its name already.
  const slice = board && !releaseIn(location.pathname) ? sliceOn(location.pathname, currentQuery()) : {};
  const coverage = useCoverage(slice.occupation || slice.sector ? client.board(board?.id) : undefined, slice);
  const titles = coverage.isLoading ? { occupation: '…', sector: '…' } : coverage.data?.filter;
  const name = sliceName(slice, { ...titles, model: modelNamed(slice.model)?.title });
  const branding = useBranding();
  useEffect(() => {
    document.title = pageTitle(branding, title, board?.title, name);
  }, [branding, title, board?.title, name]);
  const notice = board && KIND_NOTICES[board.kind];

  return (
    <div class="heading">
      {notice && (
        <p class="notice caution">
          <strong>{notice.label}.</strong> {notice.text}
        </p>
      )}
      {board && heading !== board.title && <p class="eyebrow">{board.title}</p>}
      {action && <div class="heading-action wide-only">{action}</div>}
      <h1>{heading ?? title}</h1>
      {name && (
        <p class="slice">
          Showing: <strong>{name}</strong>{' '}
          <a href={hrefWith(Object.fromEntries(Object.keys(slice).map((part) => [part, undefined])))}>Reset</a>
        </p>
      )}
      {children && <p class="lede">{children}</p>}
    </div>
  );
}
