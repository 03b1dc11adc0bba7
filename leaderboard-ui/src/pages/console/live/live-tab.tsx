import type { JSX } from 'preact';
import type { StartedSession } from '../../../../../src/live/schema.ts';
import { client, type PageProps } from '../../../api.ts';
import { Field } from '../../../components/controls.tsx';
import { Section } from '../../../components/figures.tsx';
import { Loaded } from '../../../components/loaded.tsx';
import { Snippet } from '../../../components/snippet.tsx';
import { useKeptInTab } from '../../../use-kept.ts';
import { useLoad } from '../../../use-load.ts';
import { StartForm } from '../../live/start-form.tsx';
import { Invitations } from './invitations.tsx';
import { SessionLogView } from './session-log.tsx';
import { Sessions } from './sessions.tsx';
import { WinRate } from './win-rate.tsx';

export function LiveTab({ query }: PageProps): JSX.Element {
  const catalog = useLoad(() => client.live.catalog(), []);
  const [started, setStarted] = useKeptInTab<StartedSession | undefined>('console live links', undefined);
  const titleOf = (task: string): string => catalog.data?.tasks.find(({ name }) => name === task)?.title ?? task;
  if (query.session) return <SessionLogView id={query.session} titleOf={titleOf} />;
  return (
    <Loaded load={catalog}>
      {({ tasks }) => (
        <>
          <Section title="Start a session">
            <StartForm
              tasks={tasks}
              keptAs="console live"
              offersRemote
              start={(plan, { remote, worker }) =>
                client.live.start({ ...plan, remote: Boolean(remote), worker: worker || undefined })
              }
              onStarted={setStarted}
            >
              <Field label="The person's id (private, optional)">
                <input name="worker" maxLength={200} />
              </Field>
            </StartForm>
            {started && <Links key={started.id} {...started} />}
          </Section>
          <Sessions after={query.after} latest={started?.id} titleOf={titleOf} />
          <WinRate />
          <Invitations tasks={tasks} />
        </>
      )}
    </Loaded>
  );
}

function Links({ person, agent }: StartedSession): JSX.Element {
  return (
    <div class="card panel" ref={(card) => card?.scrollIntoView({ block: 'nearest' })}>
      <p>
        <a class="button primary" href={person} target="_blank" rel="noopener">
          Open the workspace
        </a>
      </p>
      <p class="about">Whoever has a link has that seat. The links cannot be shown once this tab is closed.</p>
      <Snippet label="The person's link" text={String(person)} />
      {agent && <Snippet label="The agent's link, for takeSeat or collabskill mcp --seat" text={agent} />}
    </div>
  );
}
