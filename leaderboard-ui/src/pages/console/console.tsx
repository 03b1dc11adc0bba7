import type { ComponentType, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { isVendor, type PageProps, storedKey } from '../../api.ts';
import { AgentEditor } from '../../components/agent-editor.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { SignOut } from '../../components/sign-in.tsx';
import { href } from '../../location.ts';
import { useLoad } from '../../use-load.ts';
import { ApplicationsTab } from './applications-tab.tsx';
import { BoardsTab } from './boards-tab.tsx';
import { DataTab } from './data-tab.tsx';
import { DisputesTab } from './disputes-tab.tsx';
import { EpisodesTab } from './episodes-tab.tsx';
import { EvidenceTab } from './evidence-tab.tsx';
import { hasPlatform } from './has-platform.ts';
import { OccupationsTab } from './import/occupations-tab.tsx';
import { KeysTab } from './keys-tab.tsx';
import { LiveTab } from './live/live-tab.tsx';
import { ReviewTab } from './review-tab.tsx';
import { SettingsTab } from './settings-tab.tsx';
import { SaveYourKey, SignIn } from './sign-in.tsx';
import { StartTab } from './start-tab.tsx';
import { TasksTab } from './tasks/tasks-tab.tsx';
import { TrialsTab } from './trials-tab.tsx';
import './console.css';

interface ConsoleTab {
  text: string;
  Tab: ComponentType<PageProps>;
}

/** For a tab that is large, to keep the rest of the console small. */
function lazy(load: () => Promise<ComponentType<PageProps>>): ComponentType<PageProps> {
  return (props) => {
    const loaded = useLoad(async () => ({ Tab: await load() }), []);
    return <Loaded load={loaded}>{({ Tab }) => <Tab {...props} />}</Loaded>;
  };
}

/** A tab's key is its address, `/console?tab=KEY`. A group that `isOfBoard` works on the board that is chosen. */
const GROUPS: { title: string; isOfBoard?: boolean; tabs: Record<string, ConsoleTab> }[] = [
  {
    title: 'This board',
    isOfBoard: true,
    tabs: {
      start: { text: 'Get started', Tab: StartTab },
      upload: { text: 'Upload', Tab: lazy(async () => (await import('./import/upload-tab.tsx')).UploadTab) },
      episodes: { text: 'Episodes', Tab: EpisodesTab },
      agents: { text: 'Agents', Tab: AgentEditor },
      evidence: { text: 'Evidence', Tab: EvidenceTab },
      releases: { text: 'Releases', Tab: lazy(async () => (await import('./releases-tab.tsx')).ReleasesTab) },
      settings: { text: 'Settings', Tab: SettingsTab },
    },
  },
  {
    title: 'Its vendors',
    isOfBoard: true,
    tabs: {
      review: { text: 'Review', Tab: ReviewTab },
      disputes: { text: 'Disputes', Tab: DisputesTab },
      applications: { text: 'Applications', Tab: ApplicationsTab },
      trials: { text: 'Trials', Tab: TrialsTab },
    },
  },
  {
    title: 'Collecting episodes',
    tabs: {
      tasks: { text: 'Tasks', Tab: TasksTab },
      occupations: { text: 'Occupations', Tab: OccupationsTab },
      studies: { text: 'Studies', Tab: lazy(async () => (await import('./studies/studies.tsx')).Studies) },
      live: { text: 'Live', Tab: LiveTab },
    },
  },
  {
    title: 'The whole site',
    tabs: {
      site: { text: 'Site', Tab: lazy(async () => (await import('./site-tab.tsx')).SiteTab) },
      boards: { text: 'Boards', Tab: BoardsTab },
      keys: { text: 'Keys', Tab: KeysTab },
      data: { text: 'Data', Tab: DataTab },
    },
  },
];

const TABS = new Map(
  GROUPS.flatMap(({ isOfBoard, tabs }) => Object.entries(tabs).map(([name, { Tab }]) => [name, { Tab, isOfBoard }])),
);

const PLATFORM_TABS = ['trials', 'tasks', 'occupations', 'studies', 'live'];

export function ConsolePage(props: PageProps): JSX.Element {
  return storedKey() && !isVendor() ? <ConsoleTabs {...props} /> : <SignIn />;
}

function ConsoleTabs(props: PageProps): JSX.Element {
  const { board, api, query } = props;
  const { tab = '' } = query;
  // With no tab named, a board that has never had an episode opens on the checklist.
  const landing = useLoad(async () => {
    const isEmpty = !TABS.has(tab) && board?.episodes === 0 && (await api.episodes({ limit: 1 })).episodes.length === 0;
    return isEmpty ? 'start' : 'review';
  }, [TABS.has(tab)]);
  const current = TABS.has(tab) ? tab : !landing.isLoading && landing.data;
  return current ? <Page {...props} current={current} /> : <Loaded load={landing}>{() => null}</Loaded>;
}

function Page({ current, ...props }: PageProps & { current: string }): JSX.Element {
  const { Tab, isOfBoard } = TABS.get(current) as { Tab: ConsoleTab['Tab']; isOfBoard?: boolean };
  const board = isOfBoard ? props.board : undefined;
  const platform = useLoad(hasPlatform, []);
  const isOffered = (tab: string): boolean => platform.data !== false || !PLATFORM_TABS.includes(tab);
  const content = (): JSX.Element => {
    if (!isOffered(current))
      return <Empty>A site on Cloudflare has no trials, tasks, occupations, studies or live sessions.</Empty>;
    return props.board ? <Tab {...props} /> : <Empty>There is no such board.</Empty>;
  };
  return (
    <>
      <div class="console-heading">
        <Heading title="Console" board={board} />
        <SignOut kept="console " />
      </div>
      <SaveYourKey />
      <Menu current={current} isOffered={isOffered} />
      {content()}
    </>
  );
}

function Menu({ current, isOffered }: { current: string; isOffered(tab: string): boolean }): JSX.Element {
  const menu = useRef<HTMLElement>(null);
  // On a phone the menu scrolls sideways, and the current tab can lie past its edge.
  useEffect(() => {
    const link = menu.current?.querySelector<HTMLElement>('[aria-current]');
    if (link) menu.current?.scrollTo({ left: link.offsetLeft + (link.offsetWidth - innerWidth) / 2 });
  }, [current]);
  const groups = GROUPS.map(({ title, tabs }) => ({
    title,
    tabs: Object.entries(tabs).filter(([tab]) => isOffered(tab)),
  })).filter(({ tabs }) => tabs.length > 0);
  return (
    <nav ref={menu} class="console-menu" aria-label="Console">
      {groups.map(({ title, tabs }) => (
        <div key={title}>
          <p class="eyebrow">{title}</p>
          <div class="tabs">
            {tabs.map(([tab, { text }]) => (
              <a key={tab} href={href('/console', { tab })} aria-current={tab === current ? 'true' : undefined}>
                {text}
              </a>
            ))}
          </div>
        </div>
      ))}
    </nav>
  );
}
