import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type LiveCatalog, SeatClient } from '../../../../src/client/index.ts';
import { LIVE_LIMITS } from '../../../../src/live/limits.ts';
import type { InvitedSession, StartedSession } from '../../../../src/live/schema.ts';
import { Field } from '../../components/controls.tsx';
import { Outcome } from '../../components/notices.tsx';
import { useAction } from '../../use-action.ts';
import './start-form.css';

interface Props {
  tasks: LiveCatalog['tasks'];
  start(plan: InvitedSession, fields: Record<string, string>): Promise<StartedSession>;
  onStarted(started: StartedSession): void;
  /** Lets the agent be one that connects from elsewhere. Its name is then the field `remote`. */
  offersRemote?: boolean;
  children?: ComponentChildren;
}

/** Before a session is started, so that a wrong file does not use up an invitation. */
function checkFiles(files: File[]): void {
  if (files.length > LIVE_LIMITS.files) throw new Error(`Choose ${LIVE_LIMITS.files} files at most.`);
  for (const { name, size } of files) {
    if (!/\.(csv|tsv|txt)$/i.test(name)) throw new Error(`${name} is not a CSV file. Save it as CSV first.`);
    if (size === 0) throw new Error(`${name} is empty.`);
    if (size > LIVE_LIMITS.fileBytes) throw new Error(`${name} is larger than ${LIVE_LIMITS.fileBytes / 2 ** 20} MB.`);
  }
}

const plainName = ({ name }: File): string =>
  name
    .normalize()
    .slice(-60)
    .replace(/^[^\p{L}\p{N}]|[^\p{L}\p{N} _.()-]/gu, '_');

export function StartForm({ tasks, start, onStarted, offersRemote, children }: Props): JSX.Element {
  const isOpen = ({ problem, agents }: Props['tasks'][number]): boolean =>
    !problem && (offersRemote || agents.length > 0);
  const [task, setTask] = useState(tasks.find(isOpen) ?? tasks[0]);
  const [wantsOwn, setOwn] = useState(false);
  const isOwn = wantsOwn && task.takesRequests;
  const [picked, setPicked] = useState<string>();
  const agents = [...task.agents, ...(offersRemote ? [''] : [])];
  const agent = agents.find((name) => name === picked) ?? agents[0];
  const action = useAction();

  async function submit(fields: Record<string, string>, form: HTMLFormElement): Promise<string> {
    const files = new FormData(form).getAll('files') as File[];
    checkFiles(files);
    const work = isOwn ? { request: fields.request } : { case: Number(fields.case) };
    const plan = { task: task.name, ...work, agent: agent || fields.remote, askFirst: 'askFirst' in fields };
    const started = await start(plan, fields);
    for (const file of files)
      await new SeatClient(`/live${new URL(String(started.person)).hash}`).addFile(plainName(file), file);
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
              onChange={() => setTask(offer)}
            />
            <strong>{offer.title}</strong>
            <small>
              {isOpen(offer)
                ? offer.note
                : (offer.problem ??
                  'No agent here can do this. The server needs --live-model, --live-agent or --agent-cmd.')}
            </small>
          </label>
        ))}
      </fieldset>

      {task.takesRequests && (
        <div class="tabs">
          <button type="button" aria-pressed={!isOwn} onClick={() => setOwn(false)}>
            A set case
          </button>
          <button type="button" aria-pressed={isOwn} onClick={() => setOwn(true)}>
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
          />
        </Field>
      ) : (
        <Field label="Case. You get a private brief with what this person really wants">
          <select name="case" key={task.name}>
            {task.cases.map(({ number, query }) => (
              <option key={number} value={number}>
                {query}
              </option>
            ))}
          </select>
        </Field>
      )}
      {isOwn && task.takesFiles && (
        <Field label="Your CSV files">
          <input name="files" type="file" accept=".csv,.tsv,.txt" multiple required />
        </Field>
      )}

      <div class="controls">
        <Field label="Agent">
          <select value={agent} onChange={({ currentTarget }) => setPicked(currentTarget.value)}>
            {agents.map((name) => (
              <option key={name} value={name}>
                {{ '': 'A remote agent or MCP client', baseline: 'baseline (rules, no model)' }[name] ?? name}
              </option>
            ))}
          </select>
        </Field>
        {agent === '' && (
          <Field label="Its name on the board">
            <input name="remote" required maxLength={200} />
          </Field>
        )}
        {children}
      </div>
      <label class="tick">
        <input type="checkbox" name="askFirst" />
        Show me the agent's edits before they are made
      </label>
      <button type="submit" class="primary" disabled={action.isBusy || !isOpen(task)}>
        Start session
      </button>
      <Outcome action={action} />
    </form>
  );
}
