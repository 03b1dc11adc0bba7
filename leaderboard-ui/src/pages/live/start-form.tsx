import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { LiveCatalog } from '../../../../src/client/index.ts';
import { LIVE_LIMITS } from '../../../../src/live/limits.ts';
import type { InvitedSession, StartedSession } from '../../../../src/live/schema.ts';
import { Field } from '../../components/controls.tsx';
import { Outcome } from '../../components/notices.tsx';
import { FieldError } from '../../errors.ts';
import { useAction } from '../../use-action.ts';
import { useKept, useKeptFiles } from '../../use-kept.ts';
import { OwnFiles, uploadFiles } from './own-files.tsx';
import './start-form.css';

interface Props {
  tasks: LiveCatalog['tasks'];
  /** The start of the keys under which the browser keeps what is entered. */
  keptAs: string;
  start(plan: InvitedSession, fields: Record<string, string>): Promise<StartedSession>;
  onStarted(started: StartedSession): void;
  /** Lets the agent be one that connects from elsewhere. Its name is then the field `remote`. */
  offersRemote?: boolean;
  children?: ComponentChildren;
}

interface Choices {
  task?: string;
  wantsOwn: boolean;
  request: string;
  /** By task. */
  cases: Record<string, number>;
  bankTask?: string;
  agent?: string;
  remote: string;
  askFirst: boolean;
}

const BLANK: Choices = { wantsOwn: false, request: '', cases: {}, remote: '', askFirst: false };

export function StartForm({ tasks, keptAs, start, onStarted, offersRemote, children }: Props): JSX.Element {
  const isOpen = ({ problem, agents }: Props['tasks'][number]): boolean =>
    !problem && (offersRemote || agents.length > 0);
  const [choices, setChoices] = useKept(`${keptAs} choices`, BLANK);
  const choose = (change: Partial<Choices>): void => setChoices((last) => ({ ...last, ...change }));
  const [files = [], setFiles] = useKeptFiles(`${keptAs} files`);
  const task = tasks.find(({ name }) => name === choices.task) ?? tasks.find(isOpen) ?? tasks[0];
  const isOwn = choices.wantsOwn && task.takesRequests;
  const needsFiles = isOwn && task.takesFiles;
  const agents = [...task.agents, ...(offersRemote ? [''] : [])];
  const agent = agents.find((name) => name === choices.agent) ?? agents[0];
  /** A session whose files have not all arrived. Trying again with the same fields goes on with it. */
  const begun = useRef<{ asked: string; started: StartedSession }>(undefined);
  const action = useAction();

  async function submit(fields: Record<string, string>): Promise<string> {
    if (needsFiles && files.length === 0) throw new FieldError([{ field: 'files', message: 'must hold a file' }]);
    const work = isOwn
      ? { request: fields.request }
      : task.bankTasks
        ? { task: fields.bankTask }
        : { case: Number(fields.case) };
    const plan = { task: task.name, ...work, agent: agent || fields.remote, askFirst: choices.askFirst };
    const asked = JSON.stringify([plan, fields]);
    const started = begun.current?.asked === asked ? begun.current.started : await start(plan, fields);
    begun.current = { asked, started };
    if (needsFiles) {
      await uploadFiles(started, files);
      await setFiles([]);
    }
    begun.current = undefined;
    if (isOwn) choose({ request: '' });
    onStarted(started);
    return '';
  }

  return (
    <form class="card panel start" onSubmit={action.submit(submit)}>
      <fieldset class="start-tasks">
        <legend>Task</legend>
        {tasks.map((offer) => (
          <label key={offer.name}>
            <input
              type="radio"
              name="task"
              checked={offer === task}
              disabled={!isOpen(offer)}
              onChange={() => choose({ task: offer.name })}
            />
            <strong>{offer.title}</strong>
            <small>
              {isOpen(offer)
                ? offer.note
                : (offer.problem ??
                  `No agent here can do this. The server needs ${offer.bankTasks ? '--hosted-agent, ' : ''}--live-model, --live-agent or --agent-cmd.`)}
            </small>
          </label>
        ))}
      </fieldset>

      {task.takesRequests && (
        <div class="tabs">
          <button type="button" aria-pressed={!isOwn} onClick={() => choose({ wantsOwn: false })}>
            A set case
          </button>
          <button type="button" aria-pressed={isOwn} onClick={() => choose({ wantsOwn: true })}>
            My own request
          </button>
        </div>
      )}
      {isOwn ? (
        <Field label="What do you need?">
          <textarea
            name="request"
            rows={3}
            required
            maxLength={LIVE_LIMITS.requestLength}
            placeholder={task.cases[0]?.query}
            value={choices.request}
            onInput={({ currentTarget }) => choose({ request: currentTarget.value })}
          />
        </Field>
      ) : task.bankTasks ? (
        <Field label="The work. You get a private brief, if it has one">
          <select
            name="bankTask"
            value={(task.bankTasks.find(({ id }) => id === choices.bankTask) ?? task.bankTasks[0]).id}
            onChange={({ currentTarget }) => choose({ bankTask: currentTarget.value })}
          >
            {task.bankTasks.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </select>
        </Field>
      ) : (
        <Field label="Case. You get a private brief with what this person really wants">
          <select
            name="case"
            key={task.name}
            value={choices.cases[task.name] ?? task.cases[0]?.number}
            onChange={({ currentTarget }) =>
              choose({ cases: { ...choices.cases, [task.name]: Number(currentTarget.value) } })
            }
          >
            {task.cases.map(({ number, query }) => (
              <option key={number} value={number}>
                {query}
              </option>
            ))}
          </select>
        </Field>
      )}
      {needsFiles && <OwnFiles files={files} setFiles={setFiles} />}

      <div class="controls">
        <Field label="Agent">
          <select value={agent} onChange={({ currentTarget }) => choose({ agent: currentTarget.value })}>
            {agents.map((name) => (
              <option key={name} value={name}>
                {{
                  '': 'A remote agent or MCP client',
                  baseline: 'baseline (rules, no model)',
                  'scripted-agent': 'scripted-agent (a fixed script, no model)',
                }[name] ?? name}
              </option>
            ))}
          </select>
        </Field>
        {agent === '' && (
          <Field label="Its name on the board">
            <input
              name="remote"
              required
              maxLength={200}
              value={choices.remote}
              onInput={({ currentTarget }) => choose({ remote: currentTarget.value })}
            />
          </Field>
        )}
        {children}
      </div>
      <label class="tick">
        <input
          type="checkbox"
          name="askFirst"
          checked={choices.askFirst}
          onChange={({ currentTarget }) => choose({ askFirst: currentTarget.checked })}
        />
        Show me the agent's edits before they are made
      </label>
      <button type="submit" class="primary" disabled={action.isBusy || !isOpen(task)}>
        Start session
      </button>
      <Outcome action={action} />
    </form>
  );
}
