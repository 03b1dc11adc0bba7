import type { JSX } from 'preact';
import { SECTORS } from '../../../../../src/occupations/sectors.ts';
import type { NamedFile } from '../../../../../src/task-bank/documents/named-file.ts';
import type { Task, TaskSummary } from '../../../../../src/task-bank/task.ts';
import { client } from '../../../api.ts';
import { Choice } from '../../../components/controls.tsx';
import { Loaded } from '../../../components/loaded.tsx';
import { Passage } from '../../../components/markdown.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { count, day } from '../../../format.ts';
import { href, type Query } from '../../../location.ts';
import { saveFile } from '../../../save-file.ts';
import { useAction } from '../../../use-action.ts';
import { useLoad } from '../../../use-load.ts';
import { RubricPanel } from './rubric-panel.tsx';

const { taskBank } = client;

interface Props {
  id: string;
  query: Query;
  /** Titles by code. */
  occupations: Record<string, string>;
  /** The model that writes rubrics, if there is one. */
  writer?: string;
}

export function TaskView({ id, query, occupations, writer }: Props): JSX.Element {
  const load = useLoad(() => taskBank.task({ id, version: Number(query.version) || undefined }), [query.version]);
  const action = useAction(load.reload);
  const toggle = async ({ retired }: Task): Promise<string> => {
    await (retired ? taskBank.reinstateTask(id) : taskBank.retireTask(id));
    return retired ? 'Workers can be given this task again.' : 'Workers are no longer given this task.';
  };
  const togglePublished = async ({ published }: Task): Promise<string> => {
    await (published ? taskBank.unpublishTask(id) : taskBank.publishTask(id));
    return published ? 'It is listed only where it has episodes.' : 'Its title and tags are now listed on every board.';
  };

  return (
    <div class="task-view">
      <p>
        <a href={href('/console', { tab: 'tasks' })}>← All tasks</a>
      </p>
      <Loaded load={load}>
        {(record) => {
          const { task, versions } = record;
          const options = versions.map(({ version, createdAt }): [string, string] => [
            version === versions.length ? '' : String(version),
            `${version}, of ${day(createdAt)}`,
          ]);
          return (
            <>
              <h2>
                {task.title} <TaskTags task={task} />
              </h2>
              <small>
                {[
                  task.id,
                  ...task.occupations.map((code) => occupations[code] ?? code),
                  task.sector && SECTORS.get(task.sector),
                ]
                  .filter(Boolean)
                  .join(' · ')}
              </small>
              <div class="controls">
                <Choice label="Version" name="version" query={query} options={options.reverse()} />
                <button type="button" disabled={action.isBusy} onClick={() => action.run(() => toggle(task))}>
                  {task.retired ? 'Reinstate' : 'Retire'}
                </button>
                <button type="button" disabled={action.isBusy} onClick={() => action.run(() => togglePublished(task))}>
                  {task.published ? 'Unpublish its title' : 'Publish its title'}
                </button>
              </div>
              <Outcome action={action} />
              <div class="pair">
                <WorkerSide task={task} />
                <div class="card panel">
                  <h3>For graders only</h3>
                  <Passage text={task.graderInformation || 'No notes.'} />
                  {task.userBrief && (
                    <>
                      <h3>For the simulated user only</h3>
                      <Passage text={task.userBrief} />
                    </>
                  )}
                  <Downloads task={task} title="Check" files={task.checkFiles} />
                  <Downloads task={task} title="Solution" files={task.solutionFiles} />
                </div>
              </div>
              {!task.live && <RubricPanel record={record} writer={writer} onChange={load.reload} />}
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

function WorkerSide({ task }: { task: Task }): JSX.Element {
  return (
    <div class="card panel">
      <h3>What the worker sees</h3>
      <Passage text={task.prompt} />
      {task.live && (
        <p>
          Played in the live workspace, which scores it: {task.live.environment}, case {task.live.case}.
        </p>
      )}
      <List title="Deliverables" items={task.deliverables} />
      <List title="Software" items={task.software} />
      <List title="Missing files" items={task.missingFiles} />
      <Downloads task={task} files={task.referenceFiles} />
    </div>
  );
}

function Downloads({ task, title, files }: { task: Task; title?: string; files?: NamedFile[] }): JSX.Element | null {
  const download = useAction();
  const save = async ({ name, hash }: NamedFile): Promise<string> => {
    saveFile(name, await taskBank.file(task, hash));
    return `Downloaded ${name}.`;
  };
  if (!files?.length) return null;
  return (
    <>
      {title && <h3>{title}</h3>}
      <div class="controls">
        {files.map((file) => (
          <button key={file.name} type="button" class="file" onClick={() => download.run(() => save(file))}>
            ↓ {file.name}
          </button>
        ))}
      </div>
      <Outcome action={download} />
    </>
  );
}

function List({ title, items }: { title: string; items: string[] }): JSX.Element | null {
  if (items.length === 0) return null;
  return (
    <>
      <h4>{title}</h4>
      <ul>
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </>
  );
}

export function TaskTags({ task: { synthetic, live, retired, missingFiles } }: { task: TaskSummary }): JSX.Element {
  return (
    <>
      {synthetic && <span class="tag caution">Synthetic</span>} {live && <span class="tag tie">Live</span>}{' '}
      {retired && <span class="tag">Retired</span>}{' '}
      {missingFiles.length > 0 && <span class="tag caution">Lacks {count(missingFiles.length, 'file')}</span>}
    </>
  );
}
