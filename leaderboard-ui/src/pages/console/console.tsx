import type { ComponentType, JSX } from 'preact';
import { clientWith, type PageProps, storedKey, storeKey } from '../../api.ts';
import { Field, Tabs } from '../../components/controls.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { ModelSetting } from '../../components/model-setting.tsx';
import { Outcome } from '../../components/notices.tsx';
import { href } from '../../location.ts';
import { useAction } from '../../use-action.ts';
import { forgetKept } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';
import { AgentsTab } from './agents-tab.tsx';
import { EvidenceTab } from './evidence-tab.tsx';
import { KeysTab } from './keys-tab.tsx';
import { LiveTab } from './live/live-tab.tsx';
import { ReviewTab } from './review-tab.tsx';
import { TasksTab } from './tasks/tasks-tab.tsx';

const TABS: Record<string, { text: string; Tab: ComponentType<PageProps>; isOfBoard?: boolean }> = {
  review: { text: 'Review', Tab: ReviewTab, isOfBoard: true },
  agents: { text: 'Agents', Tab: AgentsTab, isOfBoard: true },
  evidence: { text: 'Evidence', Tab: EvidenceTab, isOfBoard: true },
  tasks: { text: 'Tasks', Tab: TasksTab },
  studies: { text: 'Studies', Tab: StudiesTab },
  live: { text: 'Live', Tab: LiveTab },
  keys: { text: 'Keys', Tab: KeysTab },
};

export function ConsolePage(props: PageProps): JSX.Element {
  return storedKey() ? <ConsoleTabs {...props} /> : <SignIn />;
}

function SignIn(): JSX.Element {
  const action = useAction();
  const signIn = async ({ key }: Record<string, string>): Promise<string> => {
    await clientWith(key).keys();
    storeKey(key);
    return 'Signed in.';
  };
  return (
    <>
      <Heading title="Console">
        Run studies, review pending episodes, and manage agents and keys. Make the first key on the server with{' '}
        <code>collabskill keys create --role operator</code>.
      </Heading>
      <form class="card panel narrow" onSubmit={action.submit(signIn)}>
        <div class="controls snippet">
          <Field label="Operator key">
            <input name="key" type="password" autocomplete="off" required />
          </Field>
          <button type="submit" class="primary" disabled={action.isBusy}>
            Sign in
          </button>
        </div>
        <p class="about">The key stays in this tab until you close it.</p>
        <Outcome action={action} />
      </form>
    </>
  );
}

async function signOut(): Promise<void> {
  await forgetKept('console ');
  storeKey(undefined);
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
        <button type="button" class="filter-toggle" onClick={signOut}>
          Sign out
        </button>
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
