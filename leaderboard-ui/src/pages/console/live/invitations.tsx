import type { JSX } from 'preact';
import type { LiveCatalog } from '../../../../../src/client/index.ts';
import { client } from '../../../api.ts';
import { Field } from '../../../components/controls.tsx';
import { Section } from '../../../components/figures.tsx';
import { Loaded } from '../../../components/loaded.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { Snippet } from '../../../components/snippet.tsx';
import { Table } from '../../../components/table.tsx';
import { day } from '../../../format.ts';
import { useAction } from '../../../use-action.ts';
import { useKeptForm, useKeptInTab } from '../../../use-kept.ts';
import { useLoad } from '../../../use-load.ts';

function AnyOf(props: { label: string; name: string; options: [value: string, text: string][] }): JSX.Element {
  return (
    <Field label={props.label}>
      <select name={props.name}>
        <option value="">Any</option>
        {[...new Map(props.options)].map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Invitations({ tasks }: LiveCatalog): JSX.Element {
  const invitations = useLoad(() => client.live.invitations(), []);
  const action = useAction(invitations.reload);
  const kept = useKeptForm('console live invitation form');
  const [links, setLinks] = useKeptInTab<Record<string, string>>('console live invitation links', {});
  const titles = new Map(tasks.map(({ name, title }) => [name, title]));

  async function invite({ sessions, days, ...names }: Record<string, string>, form: HTMLFormElement): Promise<string> {
    const given = Object.fromEntries(Object.entries(names).filter(([, value]) => value));
    const { id, link } = await client.live.invite({ ...given, sessions: Number(sessions), days: Number(days) });
    setLinks((last) => ({ ...last, [id]: link }));
    form.reset();
    return 'Copy the link now. It cannot be shown once this tab is closed.';
  }
  const withdraw = (id: string): Promise<void> =>
    action.run(() => client.live.revokeInvitation(id).then(() => 'Withdrawn.'));

  return (
    <Section title="Invitations" about="An invitation lets one person start sessions without a key.">
      <div class="card panel">
        <form class="controls" {...kept} onSubmit={action.submit(invite)}>
          <Field label="For whom (private, optional)">
            <input name="worker" maxLength={200} />
          </Field>
          <AnyOf
            label="Only this task"
            name="task"
            options={[
              ...titles,
              ...tasks.flatMap(({ bankTasks = [] }) => bankTasks.map(({ id, title }): [string, string] => [id, title])),
            ]}
          />
          <AnyOf
            label="Only this agent"
            name="agent"
            options={tasks.flatMap(({ agents }) => agents).map((name) => [name, name])}
          />
          <Field label="Sessions">
            <input name="sessions" type="number" min={1} max={1000} defaultValue="1" required />
          </Field>
          <Field label="Days">
            <input name="days" type="number" min={1} max={365} defaultValue="7" required />
          </Field>
          <button type="submit" class="primary" disabled={action.isBusy}>
            Invite
          </button>
        </form>
        <Outcome action={action} />
        {invitations.data?.map(
          ({ id, worker }) =>
            links[id] && <Snippet key={id} label={`Invitation link for ${worker}`} text={links[id]} />,
        )}
      </div>
      <Loaded load={invitations}>
        {(rows) =>
          rows.length > 0 && (
            <Table
              label="Invitations"
              rows={rows}
              columns={[
                ['For', ({ worker }) => worker],
                ['Task', ({ task }) => (task ? (titles.get(task) ?? task) : 'Any')],
                ['Agent', ({ agent }) => agent ?? 'Any'],
                ['Sessions left', ({ sessionsLeft }) => sessionsLeft, 'number'],
                ['Expires', ({ expiresAt }) => day(expiresAt)],
                [
                  'Action',
                  ({ id, worker }) => (
                    <button
                      type="button"
                      aria-label={`Withdraw the invitation for ${worker}`}
                      onClick={() => withdraw(id)}
                    >
                      Withdraw
                    </button>
                  ),
                ],
              ]}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
