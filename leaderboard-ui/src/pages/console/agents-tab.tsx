import type { JSX } from 'preact';
import type { Agent, BoardClient } from '../../../../src/client/index.ts';
import type { PageProps } from '../../api.ts';
import { AgentLink, Marks } from '../../components/agent-name.tsx';
import { AgentTable } from '../../components/agent-table.tsx';
import { Field } from '../../components/controls.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { hrefWith } from '../../location.ts';
import { useAction } from '../../use-action.ts';
import { useLoad } from '../../use-load.ts';

const DETAILS = { vendor: 'Vendor', model: 'Model', version: 'Version', supersedes: 'Supersedes (id)' } as const;

export function AgentsTab({ api, query }: PageProps): JSX.Element {
  const load = useLoad(() => api.agents(), []);
  return (
    <Loaded load={load}>
      {(agents) => (
        <>
          <Editor
            key={query.edit}
            api={api}
            agents={agents}
            agent={agents.find(({ id }) => id === query.edit)}
            onDone={load.reload}
          />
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

function Editor({
  api,
  agents,
  agent,
  onDone,
}: {
  api: BoardClient;
  agents: Agent[];
  agent?: Agent;
  onDone(): void;
}): JSX.Element {
  const action = useAction(onDone);
  const save = async (
    { id = agent?.id as string, name, ...details }: Record<string, string>,
    form: HTMLFormElement,
  ): Promise<string> => {
    if (!agent && agents.some((other) => other.id === id))
      throw new Error(`"${id}" is already registered. Edit it instead.`);
    const cleared = Object.entries(details).map(([field, value]) => [field, value || null]);
    const saved = await api.putAgent(id, { name: name || id, ...Object.fromEntries(cleared) });
    if (!agent) form.reset();
    return `Saved ${saved.name}.`;
  };
  const changeRetirement = async ({ reason }: Record<string, string>): Promise<string> => {
    const { id, retired } = agent as Agent;
    const { name } = await (retired ? api.reinstateAgent(id) : api.retireAgent(id, reason));
    return `${retired ? 'Reinstated' : 'Retired'} ${name}.`;
  };

  return (
    <div class="card panel">
      <h2>{agent ? `Edit ${agent.id}` : 'Register an agent'}</h2>
      <form class="controls" onSubmit={action.submit(save)}>
        {!agent && (
          <Field label="Id">
            <input name="id" required />
          </Field>
        )}
        {Object.entries({ name: 'Display name', ...DETAILS }).map(([field, label]) => (
          <Field key={field} label={label}>
            <input name={field} defaultValue={agent?.[field as keyof typeof DETAILS]} />
          </Field>
        ))}
        <button type="submit" class="primary" disabled={action.isBusy}>
          Save
        </button>
      </form>
      {agent && (
        <form class="controls" onSubmit={action.submit(changeRetirement)}>
          {!agent.retired && (
            <Field label="Public reason for retiring">
              <input name="reason" required />
            </Field>
          )}
          <button type="submit" disabled={action.isBusy}>
            {agent.retired ? 'Reinstate' : 'Retire'}
          </button>
          <a class="button" href={hrefWith({ edit: undefined })}>
            Close
          </a>
        </form>
      )}
      <Outcome action={action} />
    </div>
  );
}
