import type { ComponentType, JSX } from 'preact';
import { isVendor, type PageProps, storedKey } from '../../api.ts';
import { AgentEditor } from '../../components/agent-editor.tsx';
import { Tabs } from '../../components/controls.tsx';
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

const TABS: Record<string, { text: string; Tab: ComponentType<PageProps>; isOfBoard?: boolean }> = {
  review: { text: 'Review', Tab: ReviewTab, isOfBoard: true },
  disputes: { text: 'Disputes', Tab: DisputesTab, isOfBoard: true },
  applications: { text: 'Applications', Tab: ApplicationsTab, isOfBoard: true },
  agents: { text: 'Agents', Tab: AgentEditor, isOfBoard: true },
  trials: { text: 'Trials', Tab: TrialsTab, isOfBoard: true },
  evidence: { text: 'Evidence', Tab: EvidenceTab, isOfBoard: true },
  tasks: { text: 'Tasks', Tab: TasksTab },
  studies: { text: 'Studies', Tab: StudiesTab },
  live: { text: 'Live', Tab: LiveTab },
  keys: { text: 'Keys', Tab: KeysTab },
};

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
  const current = Object.hasOwn(TABS, props.query.tab ?? '') ? (props.query.tab as string) : 'review';
  const { Tab, isOfBoard } = TABS[current];
  const board = isOfBoard ? props.board : undefined;
  const tabs = Object.entries(TABS).map(([tab, { text }]) => ({
    text,
    to: href('/console', { tab }),
    isCurrent: tab === current,
  }));
  return (
    <>
      <Heading title="Console" board={board} />
      {board && (
        <p class="about">
          Model: <ModelSetting {...board} {...board.parameters} />
        </p>
      )}
      <div class="controls">
        <Tabs label="Console" tabs={tabs} />
        <SignOut kept="console " />
      </div>
      {props.board ? <Tab {...props} /> : <Empty>There is no such board.</Empty>}
    </>
  );
}

/** Loaded lazily, to keep the rest of the console small. */
function StudiesTab({ query }: PageProps): JSX.Element {
  const page = useLoad(() => import('./studies/studies.tsx'), []);
  return <Loaded load={page}>{({ Studies }) => <Studies query={query} />}</Loaded>;
}
