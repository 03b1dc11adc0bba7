import type { ComponentChildren, JSX } from 'preact';
import type { Agent, BoardClient } from '../../../src/client/index.ts';
import type { PageProps } from '../api.ts';
import { FieldError } from '../errors.ts';
import { hrefWith } from '../location.ts';
import { isSame } from '../merge.ts';
import { useAction } from '../use-action.ts';
import { useAgents } from '../use-agents.ts';
import { useEdit } from '../use-edit.ts';
import { useKeptForm } from '../use-kept.ts';
import { useLoad } from '../use-load.ts';
import { AgentLink, Marks } from './agent-name.tsx';
import { AgentTable } from './agent-table.tsx';
import { Field } from './controls.tsx';
import { Discard } from './form.tsx';
import { Loaded } from './loaded.tsx';
import { Outcome } from './notices.tsx';

const LABELS = {
  name: 'Display name',
  vendor: 'Vendor',
  model: 'Model',
  version: 'Version',
  supersedes: 'Supersedes (id)',
  link: 'Link',
  licence: 'Licence',
  description: 'Description',
} as const;

type Profile = Record<keyof typeof LABELS, string>;

const FIELDS = Object.keys(LABELS) as (keyof Profile)[];

/** Those that take one line. Only an operator says whose an agent is. */
const shortFields = (vendor: string | undefined): (keyof Profile)[] =>
  FIELDS.filter((field) => field !== 'description' && !(vendor && field === 'vendor'));

const profileOf = (agent: Partial<Profile>): Profile =>
  Object.fromEntries(FIELDS.map((field) => [field, agent[field] ?? ''])) as Profile;

/** Lists, registers and edits the agents of the signed-in `vendor`, or without one, all of them for the operator. */
export function AgentEditor({ api, board, query, vendor }: PageProps & { vendor?: string }): JSX.Element {
  const load = useLoad(() => api.agents(), []);
  const edited = load.data?.find(({ id }) => id === query.edit);
  const { byId } = useAgents(api);
  const shared = { api, board: board.id, vendor, keptAs: vendor ? `vendor ${vendor}` : 'console', onDone: load.reload };
  const form = edited ? <Editor key={edited.id} {...shared} agent={edited} /> : <Registration {...shared} />;
  return (
    <Loaded load={load}>
      {(agents) => (
        <>
          {!vendor && form}
          {(!vendor || agents.length > 0) && (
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
                    <Marks key="marks" of={{ ...(vendor && byId(agent.id)), retired: agent.retired }} />,
                    <small key="id">{agent.id}</small>,
                  ],
                ],
                vendor ? ['Rank', ({ id }) => byId(id).rank ?? 'Unranked'] : ['Vendor', (agent) => agent.vendor],
                ['Model', ({ model }) => model],
                ['Version', ({ version }) => version],
                [
                  'Change',
                  ({ id, name }) => (
                    <a
                      href={hrefWith({ edit: id, page: query.page })}
                      aria-label={`Edit ${name}`}
                      onClick={() => document.getElementById('agent-form')?.scrollIntoView()}
                    >
                      Edit
                    </a>
                  ),
                ],
              ]}
            />
          )}
          {/* A vendor has few agents, and comes to see their ranks. */}
          {vendor && form}
        </>
      )}
    </Loaded>
  );
}

interface EditorProps {
  api: BoardClient;
  board: string;
  vendor: string | undefined;
  /** The start of the keys under which unsaved changes are kept. */
  keptAs: string;
  onDone(): void;
}

/** A vendor's form lies within a section of its page. */
function Title({ vendor, children }: { vendor: string | undefined; children: ComponentChildren }): JSX.Element {
  return vendor ? <h3>{children}</h3> : <h2>{children}</h2>;
}

function Registration({ api, board, vendor, keptAs, onDone }: EditorProps): JSX.Element {
  const action = useAction(onDone);
  const kept = useKeptForm(`${keptAs} new agent ${board}`);
  const register = async ({ id, ...typed }: Record<string, string>, form: HTMLFormElement): Promise<string> => {
    const details = Object.fromEntries(Object.entries(typed).filter(([, value]) => value));
    // One that is there just as typed is this same registration, whose reply was lost.
    const present = (await api.agents()).find((agent) => agent.id === id);
    if (present && !isSame(profileOf(present), profileOf({ name: id, vendor, ...details })))
      throw new FieldError([{ field: 'id', message: 'is already registered. Edit that agent instead' }]);
    const { name } = await api.putAgent(id, details);
    form.reset();
    return `Saved ${name}.`;
  };
  return (
    <div class="card panel" id="agent-form">
      <Title vendor={vendor}>Register an agent</Title>
      <form {...kept} onSubmit={action.submit(register)}>
        <div class="controls">
          <Field label="Id">
            <input name="id" required />
          </Field>
          {shortFields(vendor).map((field) => (
            <Field key={field} label={LABELS[field]}>
              <input name={field} />
            </Field>
          ))}
        </div>
        <Field label={LABELS.description}>
          <textarea name="description" rows={2} />
        </Field>
        <div class="controls">
          <button type="submit" class="primary" disabled={action.isBusy}>
            Save
          </button>
        </div>
      </form>
      <Outcome action={action} />
    </div>
  );
}

function Editor({ api, board, vendor, keptAs, agent, onDone }: EditorProps & { agent: Agent }): JSX.Element {
  const { id, retired } = agent;
  const action = useAction(onDone);
  const edit = useEdit(`${keptAs} agent ${board} ${id}`, profileOf(agent));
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
    <div class="card panel" id="agent-form">
      <Title vendor={vendor}>Edit {id}</Title>
      <form onSubmit={action.submit(save)}>
        <div class="controls">
          {shortFields(vendor).map((field) => (
            <Field key={field} label={LABELS[field]}>
              <input
                name={field}
                value={edit.value[field]}
                onInput={({ currentTarget }) => edit.change({ [field]: currentTarget.value })}
              />
            </Field>
          ))}
        </div>
        <Field label={LABELS.description}>
          <textarea
            name="description"
            rows={3}
            value={edit.value.description}
            onInput={({ currentTarget }) => edit.change({ description: currentTarget.value })}
          />
        </Field>
        <div class="controls">
          <button type="submit" class="primary" disabled={action.isBusy}>
            Save
          </button>
          <Discard edit={edit} onDiscard={onDone} />
          <a class="button" href={hrefWith({ edit: undefined })}>
            Close
          </a>
        </div>
      </form>
      {!vendor && (
        <form class="controls" {...keptReason} onSubmit={action.submit(changeRetirement)}>
          {!retired && (
            <Field label="Public reason for retiring">
              <input name="reason" required />
            </Field>
          )}
          <button type="submit" disabled={action.isBusy}>
            {retired ? 'Reinstate' : 'Retire'}
          </button>
        </form>
      )}
      <Outcome action={action} />
    </div>
  );
}
