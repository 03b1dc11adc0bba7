import { html } from 'hono/html';
import { z } from 'zod';
import { parseOrRefuse, Refusal } from '../../core/errors.ts';
import type { ThemeName } from '../../site/branding.ts';
import type { SiteDescription } from '../../site/schema.ts';
import { EMBED_HEADERS } from '../headers.ts';
import { EMBED_ROWS, logoPath, releasePath } from '../pages.ts';
import { problemReply } from '../problem.ts';
import { wholeNumber } from '../query.ts';
import type { Reply } from '../reply.ts';
import { count, day } from '../wording.ts';
import {
  documentOf,
  type Html,
  kindHtml,
  legendHtml,
  publisherHtml,
  ranksHtml,
  verdictHtml,
  warningsHtml,
} from './board-html.ts';
import { readShownBoard, type SharingRequest, type ShownBoard } from './shown-board.ts';
import { BOARD_CSS, FONT_FILES, themeCss } from './styles.ts';

const themeSchema = z.enum(['light', 'dark'], 'must be light or dark').optional();
const embedQuery = z.object({ theme: themeSchema, limit: wholeNumber(1, EMBED_ROWS.most).default(EMBED_ROWS.usual) });

/** The warnings that change how the ranks are to be read. The full site gives the rest. */
const WARNINGS_SHOWN = ['ceiling', 'paper-model'];

/** The rows share any height that the frame has to spare. A narrow frame drops details, so that it needs little more. */
const EMBED_CSS = `
@font-face { font-family: Inter; font-weight: 100 900; font-display: swap; src: url(/assets/${FONT_FILES[0]}) }
body { background: var(--surface); font-size: .875rem }
main { display: flex; flex-direction: column; min-height: 100vh; padding: .85rem 1rem .5rem; border: 1px solid var(--line) }
h1 { font-size: 1.2rem }
main > p, .notice, .verdict { margin: .25rem 0 }
.ranks { flex: 1; margin-top: .3rem }
.foot { display: flex; flex-wrap: wrap; gap: .2rem 1rem; justify-content: space-between }
@media (width < 30rem) { .who small, .ranks .interval { display: none } }`;

/** The one answer that other sites may frame. A refusal is a page too, since a frame would otherwise stay blank. */
export async function embedReply(request: SharingRequest): Promise<Reply> {
  const theme = themeSchema.safeParse(request.query.theme).data;
  try {
    const shown = await readShownBoard(request, parseOrRefuse(embedQuery, request.query).limit);
    return page(200, shown.site, theme, shown.board.title, boardHtml(shown));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const title = 'This leaderboard cannot be shown';
    const message = html`<h1>${title}</h1><p>${error.message}</p>`;
    return page(problemReply(error, true).status, await request.siteSettings.get(), theme, title, message);
  }
}

function page(
  status: number,
  site: SiteDescription,
  theme: ThemeName | undefined,
  title: string,
  content: Html,
): Reply {
  const publisher = publisherHtml(site.name, site.logo ? logoPath(site.logo.hash) : undefined);
  const body = documentOf({
    title: `${title} · ${site.name}`,
    css: themeCss(site, theme) + BOARD_CSS + EMBED_CSS,
    head: html`<meta name="robots" content="noindex, indexifembedded">`,
    body: html`<main>${publisher}${content}</main>`,
  });
  return { status, headers: EMBED_HEADERS, body };
}

function boardHtml({ board, release, slice, sliceText, leaderboard }: ShownBoard): Html {
  const { entries, total, episodes, warnings } = leaderboard;
  const subtitle = [release && `Release ${release.name}, ${day(release.recordedAt)}`, sliceText].filter(Boolean);
  const link =
    release && !sliceText
      ? releasePath(board.id, release.name)
      : `/?${new URLSearchParams({ board: board.id, ...slice })}`;
  const ranks =
    entries.length === 0
      ? html`<p>No episode counts here yet.</p>`
      : html`${verdictHtml(leaderboard)}${warningsHtml(warnings.filter(({ code }) => WARNINGS_SHOWN.includes(code)))}
${ranksHtml(leaderboard)}${legendHtml(leaderboard)}`;
  return html`<h1>${board.title}</h1>
${subtitle.length > 0 && html`<p class="quiet">${subtitle.join(' · ')}</p>`}
${kindHtml(board.kind)}
${ranks}
<p class="foot"><small>${entries.length < total && `The first ${entries.length} of `}${count(total, 'agent')}, from ${count(episodes, 'episode')}</small>
<a href="${link}" target="_blank" rel="noopener" aria-label="Open the full leaderboard in a new tab">Open the full leaderboard</a></p>`;
}
