import type { ComponentType, JSX } from 'preact';
import { isVendor, type PageProps, storedKey } from '../../api.ts';
import { AgentEditor } from '../../components/agent-editor.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { ModelSetting } from '../../components/model-setting.tsx';
import { SignInForm, SignOut } from '../../components/sign-in.tsx';
import { href } from '../../location.ts';
import { useLoad } from '../../use-load.ts';
import { ApplicationsTab } from './applications-tab.tsx';
import { DisputesTab } from './disputes-tab.tsx';
import { EvidenceTab } from './evidence-tab.tsx';
import { KeysTab } from './keys-tab.tsx';
import { LiveTab } from './live/live-tab.tsx';
import { ReviewTab } from './review-tab.tsx';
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
      agents: { text: 'Agents', Tab: AgentEditor },
      releases: { text: 'Releases', Tab: lazy(async () => (await import('./releases-tab.tsx')).ReleasesTab) },
      evidence: { text: 'Evidence', Tab: EvidenceTab },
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
      studies: { text: 'Studies', Tab: lazy(async () => (await import('./studies/studies.tsx')).Studies) },
      live: { text: 'Live', Tab: LiveTab },
    },
  },
  {
    title: 'The whole site',
    tabs: {
      keys: { text: 'Keys', Tab: KeysTab },
    },
  },
];

const TABS = new Map(
  GROUPS.flatMap(({ isOfBoard, tabs }) => Object.entries(tabs).map(([name, { Tab }]) => [name, { Tab, isOfBoard }])),
);

export function ConsolePage(props: PageProps): JSX.Element {
  return storedKey() && !isVendor() ? <ConsoleTabs {...props} /> : <SignIn />;
}

function SignIn(): JSX.Element {
  return (
    <>
      <Heading title="Console">
        Run studies, review pending episodes, and manage agents and keys. Make the first key on the server with{' '}
        <code>collabskill keys create --role operator</code>.
      </Heading>
      <SignInForm label="Operator key" />
    </>
  );
}

function ConsoleTabs(props: PageProps): JSX.Element {
  const current = TABS.has(props.query.tab ?? '') ? (props.query.tab as string) : 'review';
  const { Tab, isOfBoard } = TABS.get(current) as { Tab: ConsoleTab['Tab']; isOfBoard?: boolean };
  const board = isOfBoard ? props.board : undefined;
  return (
    <>
      <div class="console-heading">
        <Heading title="Console" board={board} />
        <SignOut kept="console " />
      </div>
      {board && (
        <p class="about">
          Model: <ModelSetting {...board} {...board.parameters} />
        </p>
      )}
      <Menu current={current} />
      {props.board ? <Tab {...props} /> : <Empty>There is no such board.</Empty>}
    </>
  );
}

function Menu({ current }: { current: string }): JSX.Element {
  return (
    <nav class="console-menu" aria-label="Console">
      {GROUPS.map(({ title, tabs }) => (
        <div key={title}>
          <p class="eyebrow">{title}</p>
          <div class="tabs">
            {Object.entries(tabs).map(([tab, { text }]) => (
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
