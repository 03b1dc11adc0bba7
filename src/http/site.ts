import type { Context, Hono, MiddlewareHandler } from 'hono';
import { html } from 'hono/html';
import { PUBLIC } from '../board/access/caller.ts';
import type { Boards } from '../board/boards.ts';
import { briefAgent } from '../board/leaderboard/answers/agent.ts';
import { describeBoard } from '../board/leaderboard/answers/board.ts';
import type { BoardView } from '../board/leaderboard/view.ts';
import { ASSET_HEADERS, PAGE_HEADERS } from './headers.ts';
import { defaultBoard, NEED_NO_BOARD, PAGES, type PagePath, pageTitle } from './pages.ts';

/** The built site. */
export interface Site {
  /** The HTML that every page starts from. Its `<title>` is replaced. */
  shell: string;
  /** Serves `/assets/*`, unless the platform does. */
  assets?: MiddlewareHandler;
}

interface Preview {
  title: string;
  description: string;
  isMissing?: boolean;
}

const NOT_FOUND: Preview = { title: pageTitle('Not found'), description: 'There is no such page.', isMissing: true };

/** The browser draws the pages. The server adds what crawlers and chat apps read without running a script. */
export function mountSite(app: Hono, { shell, assets }: Site, boards: Boards, originOf: (c: Context) => string): void {
  if (assets)
    app.get('/assets/*', async (c, next) => {
      const response = await assets(c, next);
      if (response) for (const [name, value] of Object.entries(ASSET_HEADERS)) response.headers.set(name, value);
      return response;
    });

  const page =
    (preview: (view: BoardView | undefined, c: Context) => Promise<Preview>) =>
    async (c: Context): Promise<Response> => {
      const views = await boards.views({ caller: PUBLIC, checkRateLimit: () => {} });
      const board = c.req.query('board') ?? defaultBoard(views.map(describeBoard))?.id;
      const view = views.find((candidate) => candidate.board === board);
      const { title, description, isMissing } = await preview(view, c);
      const { pathname, search } = new URL(c.req.url);
      const head = headOf(
        title,
        view?.settings.kind === 'demo' ? `Synthetic demo data. ${description}` : description,
        originOf(c) + pathname + search,
      );
      return new Response(
        shell.replace(/<title>.*<\/title>/, () => head),
        { status: isMissing ? 404 : 200, headers: { ...PAGE_HEADERS } },
      );
    };

  for (const path of Object.keys(PAGES) as PagePath[])
    app.get(
      path,
      page((view, c) => previewPage(path, view, c)),
    );
  app.get(
    '/agents/:id',
    page((view, c) => previewAgent(view, c.req.param('id') as string)),
  );
  app.get('*', (c, next) => (/^\/(api|assets)(\/|$)/.test(c.req.path) ? next() : page(async () => NOT_FOUND)(c)));
}

async function previewPage(path: PagePath, view: BoardView | undefined, c: Context): Promise<Preview> {
  const { title, description } = PAGES[path];
  const nameOf = (id: string | undefined): string | undefined => view?.ledger.state.agents.get(id ?? '')?.name;
  const [a, b] = [nameOf(c.req.query('a')), nameOf(c.req.query('b'))];
  const subject = path === '/compare' && a && b ? `${a} against ${b}` : title;
  if (path !== '/' || !view)
    return { title: pageTitle(subject, NEED_NO_BOARD.includes(path) ? undefined : view?.settings.title), description };

  const { ids, order, rank } = (await view.standings()).value;
  const leaders = Array.from(order.subarray(0, 3), (index) => `${rank[index]}. ${nameOf(ids[index])}`);
  return { title: pageTitle(title, view.settings.title), description: [description, ...leaders].join(' ') };
}

async function previewAgent(view: BoardView | undefined, id: string): Promise<Preview> {
  if (!view?.ledger.state.agents.get(id)) return NOT_FOUND;
  const { name, rating, ranked } = await briefAgent(view, id);
  const standing = rating
    ? `ranks ${rating.rank} of ${ranked}, with a score of ${rating.conservative.toFixed(2)} from ${rating.n} episodes`
    : 'is not ranked yet';
  return { title: pageTitle(name, view.settings.title), description: `${name} ${standing}.` };
}

function headOf(title: string, description: string, url: string): string {
  return String(html`<title>${title}</title>
    <meta name="description" content="${description}">
    <meta property="og:type" content="website">
    <meta property="og:site_name" content="CollabSkill">
    <meta property="og:title" content="${title}">
    <meta property="og:description" content="${description}">
    <meta property="og:url" content="${url}">
    <meta name="twitter:card" content="summary">`);
}
