import type { ComponentType, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Board } from '../../src/client/index.ts';
import { defaultBoard, NEED_NO_BOARD, type PagePath, releaseIn, STAND_ALONE, sliceOn } from '../../src/http/pages.ts';
import { BOARDS_CHANGED, client, type PageProps } from './api.ts';
import { Footer, Header, PlainHeader } from './components/frame.tsx';
import { Heading } from './components/heading.tsx';
import { Loaded } from './components/loaded.tsx';
import { boardAskedFor, currentQuery, nameDefaultBoard, type Query, usePath } from './location.ts';
import { LeaderboardPage } from './pages/leaderboard/leaderboard.tsx';
import { WorkersPage } from './pages/leaderboard/workers.tsx';
import { useLoad } from './use-load.ts';

type Page = ComponentType<PageProps>;

/** Only the front page is in the first download. */
const LOADERS: Record<PagePath | '/agents/' | '/episodes/' | '/releases/', () => Promise<Page>> = {
  '/': async () => LeaderboardPage,
  '/workers': async () => WorkersPage,
  '/agents/': async () => (await import('./pages/agent/agent.tsx')).AgentPage,
  '/compare': async () => (await import('./pages/compare.tsx')).ComparePage,
  '/matrix': async () => (await import('./pages/matrix.tsx')).MatrixPage,
  '/cost': async () => (await import('./pages/cost/cost.tsx')).CostPage,
  '/occupations': async () => (await import('./pages/occupations/occupations.tsx')).OccupationsPage,
  '/robustness': async () => (await import('./pages/robustness.tsx')).RobustnessPage,
  '/episodes': async () => (await import('./pages/episodes.tsx')).EpisodesPage,
  '/episodes/': async () => (await import('./pages/episode/episode.tsx')).EpisodePage,
  '/tasks': async () => (await import('./pages/tasks/tasks.tsx')).TasksPage,
  '/transparency': async () => (await import('./pages/transparency.tsx')).TransparencyPage,
  '/releases': async () => (await import('./pages/releases/releases.tsx')).ReleasesPage,
  '/releases/': async () => (await import('./pages/releases/release.tsx')).ReleasePage,
  '/method': async () => (await import('./pages/method.tsx')).MethodPage,
  '/about': async () => (await import('./pages/about.tsx')).AboutPage,
  '/submit': async () => (await import('./pages/vendor/submit.tsx')).SubmitPage,
  '/vendor': async () => (await import('./pages/vendor/vendor.tsx')).VendorPage,
  '/docs': async () => (await import('./pages/docs.tsx')).DocsPage,
  '/console': async () => (await import('./pages/console/console.tsx')).ConsolePage,
  '/study': async () => (await import('./pages/study/study.tsx')).StudyPage,
  '/live': async () => (await import('./pages/live/live.tsx')).LivePage,
};

export function App(): JSX.Element {
  const path = usePath();
  const boards = useLoad(() => client.boards(), [path]);
  useEffect(() => {
    addEventListener(BOARDS_CHANGED, boards.reload);
    return () => removeEventListener(BOARDS_CHANGED, boards.reload);
  }, []);
  // An operator's work and an application belong on the main board, even while visitors are shown the demo.
  const asked = boardAskedFor() ?? (path === '/console' || path === '/submit' ? 'main' : undefined);
  const board = asked ? boards.data?.find(({ id }) => id === asked) : defaultBoard(boards.data ?? []);
  if (board && !asked && !NEED_NO_BOARD.includes(path) && currentQuery().board !== board.id) nameDefaultBoard(board.id);
  const query = currentQuery();
  const isAlone = STAND_ALONE.includes(path);

  return (
    <>
      <a class="skip" href="#content">
        Skip to content
      </a>
      {isAlone ? <PlainHeader /> : <Header path={path} boards={boards.data ?? []} board={board} />}
      <main id="content" tabIndex={-1}>
        <Loaded load={{ ...boards, isLoading: boards.isLoading && !boards.data }}>
          {() => <Content key={`${path} ${board?.id}`} path={path} board={board} query={query} />}
        </Loaded>
      </main>
      {!isAlone && <Footer board={board} />}
    </>
  );
}

function Content({ path, board, query }: { path: string; board: Board | undefined; query: Query }): JSX.Element {
  const kind = path.replace(/^\/agents\/[^/]+$/, '/agents/').replace(/^\/episodes\/[1-9]\d{0,8}$/, '/episodes/');
  const loader = LOADERS[releaseIn(path) ? '/releases/' : (kind as PagePath)];
  const page = useLoad(async () => ({ Page: await loader?.() }), []);
  if (!loader || ['/agents/', '/episodes/', '/releases/'].includes(path))
    return <NotFound>There is no page at this address.</NotFound>;
  if (!board && !NEED_NO_BOARD.includes(path)) return <NotFound>There is no public board here.</NotFound>;
  return (
    <Loaded load={page}>
      {({ Page }) => (
        <Page
          board={asReleased(board, sliceOn(path, query).release) as Board}
          api={client.board(board?.id)}
          query={query}
        />
      )}
    </Loaded>
  );
}

/** A release keeps the title that the board had. The description can have changed too, and is not kept. */
function asReleased(board: Board | undefined, name: string | undefined): Board | undefined {
  const release = board?.releases?.find((one) => one.name.toLowerCase() === name?.toLowerCase());
  return board && release ? { ...board, title: release.title, description: '' } : board;
}

function NotFound({ children }: { children: string }): JSX.Element {
  return (
    <Heading title="Not found">
      {children} Go to the <a href="/">leaderboard</a>, or <a href="/console">sign in</a> to see private boards.
    </Heading>
  );
}
