import type { JSX } from 'preact';
import type { Agent, BoardClient } from '../../../../src/client/index.ts';
import type { PageProps } from '../../api.ts';
import { AgentLink, Marks } from '../../components/agent-name.tsx';
import { AgentTable } from '../../components/agent-table.tsx';
import { Field } from '../../components/controls.tsx';
import { Discard } from '../../components/form.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { FieldError } from '../../errors.ts';
import { hrefWith } from '../../location.ts';
import { isSame } from '../../merge.ts';
import { useAction } from '../../use-action.ts';
import { useEdit } from '../../use-edit.ts';
import { useKeptForm } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';

const LABELS = {
  name: 'Display name',
  vendor: 'Vendor',
  model: 'Model',
  version: 'Version',
  supersedes: 'Supersedes (id)',
} as const;

type Profile = Record<keyof typeof LABELS, string>;

const FIELDS = Object.keys(LABELS) as (keyof Profile)[];

const profileOf = (agent: Partial<Profile>): Profile =>
  Object.fromEntries(FIELDS.map((field) => [field, agent[field] ?? ''])) as Profile;

export function AgentsTab({ api, board, query }: PageProps): JSX.Element {
  const load = useLoad(() => api.agents(), []);
  const edited = load.data?.find(({ id }) => id === query.edit);
  const shared = { api, board: board.id, onDone: load.reload };
  return (
    <Loaded load={load}>
      {(agents) => (
        <>
          {edited ? <Editor key={edited.id} {...shared} agent={edited} /> : <Registration {...shared} />}
          <AgentTable
            label="Agents"
            agents={agents}
            query={query}
            columns={[
              [
                'Agent',
                (agent) => [
                  <AgentLink key="name" agent={agent} />,
                  ' ',
                  <Marks key="marks" of={agent} />,
                  <small key="id">{agent.id}</small>,
                ],
              ],
              ['Vendor', ({ vendor }) => vendor],
              ['Model', ({ model }) => model],
              ['Version', ({ version }) => version],
              [
                'Change',
                ({ id, name }) => (
                  <a
                    href={hrefWith({ edit: id, page: query.page })}
                    aria-label={`Edit ${name}`}
                    onClick={() => scrollTo(0, 0)}
                  >
                    Edit
                  </a>
                ),
              ],
            ]}
          />
        </>
      )}
    </Loaded>
  );
}

interface EditorProps {
  api: BoardClient;
  board: string;
  onDone(): void;
}

function Registration({ api, board, onDone }: EditorProps): JSX.Element {
  const action = useAction(onDone);
  const kept = useKeptForm(`console new agent ${board}`);
  const register = async ({ id, ...typed }: Record<string, string>, form: HTMLFormElement): Promise<string> => {
    const details = Object.fromEntries(Object.entries(typed).filter(([, value]) => value));
    // One that is there just as typed is this same registration, whose reply was lost.
    const present = (await api.agents()).find((agent) => agent.id === id);
    if (present && !isSame(profileOf(present), profileOf({ name: id, ...details })))
      throw new FieldError([{ field: 'id', message: 'is already registered. Edit that agent instead' }]);
    const { name } = await api.putAgent(id, details);
    form.reset();
    return `Saved ${name}.`;
  };
  return (
    <div class="card panel">
      <h2>Register an agent</h2>
      <form class="controls" {...kept} onSubmit={action.submit(register)}>
        <Field label="Id">
          <input name="id" required />
        </Field>
        {FIELDS.map((field) => (
          <Field key={field} label={LABELS[field]}>
            <input name={field} />
          </Field>
        ))}
        <button type="submit" class="primary" disabled={action.isBusy}>
          Save
        </button>
      </form>
      <Outcome action={action} />
    </div>
  );
}

function Editor({ api, board, agent, onDone }: EditorProps & { agent: Agent }): JSX.Element {
  const { id, retired } = agent;
  const action = useAction(onDone);
  const edit = useEdit(`console agent ${board} ${id}`, profileOf(agent));
  const keptReason = useKeptForm(`console retirement ${board} ${id}`);

  const save = async (): Promise<string> => {
    const latest = profileOf((await api.agents()).find((other) => other.id === id) ?? agent);
    const { name } = await edit.save(latest, (merged) => {
      const changed = FIELDS.filter((field) => merged[field] !== latest[field]);
      const sent = (field: keyof Profile): string | null => merged[field].trim() || (field === 'name' ? id : null);
      return api.putAgent(id, Object.fromEntries(changed.map((field) => [field, sent(field)])));
    });
    return `Saved ${name}.`;
  };
  const changeRetirement = async ({ reason }: Record<string, string>, form: HTMLFormElement): Promise<string> => {
    const { name } = await (retired ? api.reinstateAgent(id) : api.retireAgent(id, reason));
    form.reset();
    return `${retired ? 'Reinstated' : 'Retired'} ${name}.`;
  };

  return (
    <div class="card panel">
      <h2>Edit {id}</h2>
      <form class="controls" onSubmit={action.submit(save)}>
        {FIELDS.map((field) => (
          <Field key={field} label={LABELS[field]}>
            <input
              name={field}
              value={edit.value[field]}
              onInput={({ currentTarget }) => edit.change({ [field]: currentTarget.value })}
            />
          </Field>
        ))}
        <button type="submit" class="primary" disabled={action.isBusy}>
          Save
        </button>
        <Discard edit={edit} onDiscard={onDone} />
      </form>
      <form class="controls" {...keptReason} onSubmit={action.submit(changeRetirement)}>
        {!retired && (
          <Field label="Public reason for retiring">
            <input name="reason" required />
          </Field>
        )}
        <button type="submit" disabled={action.isBusy}>
          {retired ? 'Reinstate' : 'Retire'}
        </button>
        <a class="button" href={hrefWith({ edit: undefined })}>
          Close
        </a>
      </form>
      <Outcome action={action} />
    </div>
  );
}
