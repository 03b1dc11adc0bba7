import type { Context, Hono, MiddlewareHandler } from 'hono';
import { html, raw } from 'hono/html';
import { z } from 'zod';
import { PUBLIC } from '../board/access/caller.ts';
import type { Boards } from '../board/boards.ts';
import type { AgentReport } from '../board/leaderboard/answers/agent.ts';
import { filterTitles } from '../board/leaderboard/answers/coverage.ts';
import { answerEpisode } from '../board/leaderboard/answers/episodes.ts';
import type { Leaderboard, LeaderboardEntry } from '../board/leaderboard/schema.ts';
import type { BoardView } from '../board/leaderboard/view.ts';
import { isEpisode } from '../board/ledger/columns.ts';
import { parseOrRefuse, Refusal } from '../core/errors.ts';
import { MODEL_NAMES, MODELS } from '../rating/models.ts';
import { accentCss, builtInIcon } from '../site/branding.ts';
import type { SiteDescription } from '../site/schema.ts';
import type { SiteSettings } from '../site/settings.ts';
import { ASSET_HEADERS, PAGE_HEADERS } from './headers.ts';
import {
  agentIn,
  agentPath,
  brandingOf,
  episodeIn,
  KIND_NOTICES,
  NEED_NO_BOARD,
  PAGES,
  type PagePath,
  pageTitle,
  releaseIn,
  type Slice,
  selfReportedLabel,
  sliceName,
  sliceOn,
  vendorRunLabel,
} from './pages.ts';
import { filterQuery, momentQuery } from './query.ts';
import { API } from './route.ts';
import type { Html } from './sharing/board-html.ts';
import { type PictureTools, pictureTags } from './sharing/preview-picture.ts';
import { publicBoard } from './sharing/shown-board.ts';

/** The built site. */
export interface Site {
  /** The HTML that every page starts from. Its `<title>` is replaced. */
  shell: string;
  /** Serves `/assets/*`, unless the platform does. */
  assets?: MiddlewareHandler;
  pictureTools: PictureTools;
}

interface Preview {
  title: string;
  description: string;
  /** The tags of its picture. */
  picture?: Html;
}

/** What a page's preview is made from. */
interface PageRequest {
  url: URL;
  view: BoardView | undefined;
  /** Reads one of the board's routes at the visitor's slice. There is no answer if it is refused or slow. */
  read<Answer>(path: string, query: Record<string, string>): Promise<Answer | undefined>;
}

const NOT_FOUND: Preview = { title: 'Not found', description: 'There is no such page.' };

/** Finding the board costs nothing. Its ranks are read through the API, which has the rate limit. */
const PAGE_ACCESS = { caller: PUBLIC, checkRateLimit: () => {} };

/** The visitor's page waits for its preview, so a slow fit is left to finish without it. */
const RANKS_WAIT_MS = 2_000;

/** The browser draws the pages. The server adds what crawlers and chat apps read without running a script. */
export function mountSite(
  app: Hono,
  { shell, assets }: Site,
  { boards, siteSettings }: { boards: Boards; siteSettings: SiteSettings },
  originOf: (c: Context) => string,
): void {
  if (assets)
    app.get('/assets/*', async (c, next) => {
      const response = await assets(c, next);
      if (response) for (const [name, value] of Object.entries(ASSET_HEADERS)) response.headers.set(name, value);
      return response;
    });

  const respond = (site: SiteDescription, preview: Preview, url: string, status: number): Response =>
    new Response(
      branded(shell, site).replace(/<title>.*<\/title>/, () => headOf(site, preview, url)),
      { status, headers: { ...PAGE_HEADERS } },
    );
  const notFound = async (c: Context): Promise<Response> =>
    respond(await siteSettings.get(), NOT_FOUND, originOf(c) + c.req.path, 404);

  const page =
    (previewOf: (request: PageRequest) => Promise<Preview | undefined>) =>
    async (c: Context): Promise<Response> => {
      const url = new URL(c.req.url);
      const permanent = releaseIn(url.pathname);
      const board = permanent?.board ?? c.req.query('board');
      const latest = NEED_NO_BOARD.includes(url.pathname) ? undefined : await publicBoard(boards, PAGE_ACCESS, board);
      const slice = sliceOn(url.pathname, c.req.query());
      const view = latest && atMomentOf(slice, latest);
      if (latest && !view) return notFound(c);
      const preview = await previewOf({
        url,
        view,
        read: (path, query) =>
          readAsVisitor(app, c, `${API}/boards/${view?.board}${path}?${new URLSearchParams({ ...slice, ...query })}`),
      });
      if (!preview) return notFound(c);
      if (view && !permanent) url.searchParams.set('board', view.board);
      const [site, address] = [await siteSettings.get(), originOf(c) + url.pathname + url.search];
      if (!view) return respond(site, preview, address, 200);
      const picture = pictureTags(originOf(c), site, view, slice);
      return respond(site, { ...(await onBoard(preview, view, permanent ? {} : slice)), picture }, address, 200);
    };

  for (const path of Object.keys(PAGES)) app.get(path, page(previewPage));
  app.get('/agents/:id', page(previewAgent));
  app.get('/episodes/:number', page(previewEpisode));
  app.get('/releases/:board/:name', page(previewRelease));
  app.get('*', async (c, next) => (/^\/(api|assets)(\/|$)/.test(c.req.path) ? next() : notFound(c)));
}

/** The board as it stood at the slice's moment or release. Undefined if there is no such. */
function atMomentOf(slice: Slice, latest: BoardView): BoardView | undefined {
  try {
    return latest.asOf(parseOrRefuse(z.object(momentQuery), slice));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Goes through the API, so that a preview is checked, cached and rate-limited like the page's own request. */
async function readAsVisitor<Answer>(app: Hono, c: Context, path: string): Promise<Answer | undefined> {
  const headers = new Headers(c.req.raw.headers);
  for (const name of ['authorization', 'if-none-match']) headers.delete(name);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const response = await Promise.race([
    app.fetch(new Request(new URL(path, c.req.url), { headers, signal: c.req.raw.signal }), c.env),
    new Promise<undefined>((resolve) => {
      timer = setTimeout(resolve, RANKS_WAIT_MS, undefined);
    }),
  ]).finally(() => clearTimeout(timer));
  return response?.ok ? ((await response.json()) as Answer) : undefined;
}

/** Names the board and the slice, and says so if the board is not real. */
async function onBoard({ title, description }: Preview, view: BoardView, slice: Slice): Promise<Preview> {
  const model = MODEL_NAMES.find((name) => name === slice.model);
  const titles = await filterTitles(view, {
    occupation: filterQuery.occupation.safeParse(slice.occupation).data,
    sector: filterQuery.sector.safeParse(slice.sector).data,
  });
  const name = sliceName(slice, { ...titles, model: model && MODELS[model].labels.title });
  const kind = KIND_NOTICES[view.settings.kind]?.label;
  return {
    title: [title, view.settings.title, name].filter(Boolean).join(' · '),
    description: [kind && `${kind}.`, name && `Showing: ${name}.`, description].filter(Boolean).join(' '),
  };
}

function caveatsOf({ selfReported, vendorRun, provisional }: LeaderboardEntry): string {
  const mark = selfReportedLabel(selfReported) ?? vendorRunLabel(vendorRun);
  const caveats = [mark?.toLowerCase(), provisional && 'provisional'].filter(Boolean);
  return caveats.length > 0 ? ` (${caveats.join(', ')})` : '';
}

async function previewPage({ url, view, read }: PageRequest): Promise<Preview> {
  const { title, description } = PAGES[url.pathname as PagePath];
  const [a, b] = ['a', 'b'].map(
    (side) => view?.ledger.state.agents.get(url.searchParams.get(side) ?? '', view.sequence)?.name,
  );
  if (url.pathname === '/compare' && a && b) return { title: `${a} against ${b}`, description };
  if (url.pathname !== '/' || !view) return { title, description };

  return { title, description: [description, ...(await leadersOf(read))].join(' ') };
}

async function leadersOf(read: PageRequest['read']): Promise<string[]> {
  const { entries = [] } = (await read<Leaderboard>('/leaderboard', { limit: '3' })) ?? {};
  return entries.map((entry) => `${entry.rank}. ${entry.name}${caveatsOf(entry)}`);
}

async function previewRelease({ url, view, read }: PageRequest): Promise<Preview | undefined> {
  const asked = releaseIn(url.pathname);
  if (!view || !asked) return undefined;
  const { name, recordedAt } = view.releaseNamed(asked.release);
  const description = [`Published on ${recordedAt.slice(0, 10)}.`, ...(await leadersOf(read))].join(' ');
  return { title: `Release ${name}`, description };
}

async function previewAgent({ url, view, read }: PageRequest): Promise<Preview | undefined> {
  const id = agentIn(url.pathname);
  const known = view?.ledger.state.agents.get(id, view.sequence);
  if (!known) return undefined;
  const report = await read<AgentReport>(agentPath(id), { brief: 'true' });
  if (!report) return { title: known.name, description: `The rank of ${known.name}, and how sure it is.` };

  const { name, rating, ranked } = report;
  const standing = rating
    ? `ranks ${rating.rank} of ${ranked}${caveatsOf(rating)}, with a score of ${rating.conservative.toFixed(2)} from ${rating.n} episodes`
    : 'is not ranked';
  return { title: name, description: `${name} ${standing}.` };
}

async function previewEpisode({ url, view }: PageRequest): Promise<Preview | undefined> {
  const number = episodeIn(url.pathname);
  if (!view || number > view.sequence || !isEpisode(view.data.columns, number)) return undefined;
  const { agent, score, status } = await answerEpisode(view, number);
  return {
    title: `Episode ${number}`,
    description: `${view.agent(agent).name} scored ${score.toFixed(1)} of 100. The episode is ${status}.`,
  };
}

/** Puts the logo, accent and name into the page, so that the built-in ones never flash first. */
function branded(shell: string, site: SiteDescription): string {
  const branding = brandingOf(site);
  const { logo } = branding;
  // A script element ends at the first `</script`, even inside a string.
  const json = JSON.stringify(branding).replaceAll('<', '\\u003c');
  const head = html`${logo && html`<link rel="preload" as="image" href="${logo}">`}
    <style id="accent">${raw(accentCss(site.colors))}</style>
    <script id="branding" type="application/json">${raw(json)}</script>
  </head>`;
  return shell
    .replace(/<link rel="icon"[^>]*>/, () => `<link rel="icon" href="${logo ?? builtInIcon(site.colors.light)}">`)
    .replace('</head>', () => String(head));
}

function headOf(site: SiteDescription, { description, picture, ...preview }: Preview, url: string): string {
  const title = pageTitle(site, preview.title);
  return String(html`<title>${title}</title>
    <meta name="description" content="${description}">
    <meta property="og:type" content="website">
    <meta property="og:site_name" content="${site.name}">
    <meta property="og:title" content="${title}">
    <meta property="og:description" content="${description}">
    <meta property="og:url" content="${url}">
    ${picture ?? html`<meta name="twitter:card" content="summary">`}`);
}
