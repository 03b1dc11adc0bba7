import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError } from '../../../../../src/client/index.ts';
import type { TaskRubric } from '../../../../../src/task-bank/rubric.ts';
import type { TaskRecord } from '../../../../../src/task-bank/task-bank.ts';
import { client } from '../../../api.ts';
import { Outcome } from '../../../components/notices.tsx';
import { Table } from '../../../components/table.tsx';
import { useAction } from '../../../use-action.ts';
import { useEdit } from '../../../use-edit.ts';
import { asRubric, asTyped, RubricEditor } from './rubric-editor.tsx';

const { taskBank } = client;

function aboutRubric(rubric: TaskRubric | null, writer: string | undefined): string {
  if (!rubric) {
    return writer
      ? `There is none yet. ${writer} writes one when the task is first graded, or now for you to review.`
      : 'There is none yet. Unless you write one, you grade by the four standard categories, of 40, 20, 25 and 15 points.';
  }
  return [
    {
      task: 'It came with the task.',
      generated: `${rubric.model} wrote it.`,
      operator: 'You edited it.',
      standard: 'The four standard categories.',
    }[rubric.origin],
    !rubric.partialCredit && 'A criterion gives all of its points or none.',
    rubric.frozen
      ? 'An edit makes a new version of the task.'
      : 'It is frozen when you approve it, or when it is first used.',
  ]
    .filter(Boolean)
    .join(' ');
}

interface Props {
  record: TaskRecord;
  writer?: string;
  onChange(): void;
}

export function RubricPanel({ record: { task, rubric, revision, versions }, writer, onChange }: Props): JSX.Element {
  // An edit of the newest version follows it, should someone else add another.
  const version = task.version === versions.length ? undefined : task.version;
  const edit = useEdit(`console rubric ${version ?? 'newest'} ${task.id}`, asTyped(rubric));
  const [openedVersion, setOpenedVersion] = useState<number>();
  const action = useAction();
  const isEditing = openedVersion === task.version || edit.hasChanges;

  /** A refusal reloads too, so that the next attempt is made in sight of what someone else has changed. */
  const change = async (done: string, send: () => Promise<TaskRecord>): Promise<string> => {
    const changed = await send().catch((error) => {
      if (error instanceof ApiError && error.status === 409) onChange();
      throw error;
    });
    close();
    return changed.task.version === task.version ? done : `${done} It is in version ${changed.task.version}.`;
  };
  const close = (): void => {
    setOpenedVersion(undefined);
    onChange();
  };
  const save = (): Promise<string> =>
    change('The rubric is saved.', async () => {
      const latest = await taskBank.task({ id: task.id, version });
      return edit.save(asTyped(latest.rubric), (merged) =>
        taskBank.editRubric(latest.task, asRubric(merged), latest.revision),
      );
    });
  const approve = (): unknown =>
    action.run(() => change('The rubric is frozen.', () => taskBank.freezeRubric(task, undefined, revision)));
  const generate = (): unknown =>
    (!rubric || confirm('Replace this draft with a new one?')) &&
    action.run(() => change('A draft is ready to review.', () => taskBank.generateRubric(task, revision)));

  return (
    <section class="section">
      <h3>
        Rubric{' '}
        {rubric && <span class={rubric.frozen ? 'tag good' : 'tag tie'}>{rubric.frozen ? 'Frozen' : 'Draft'}</span>}
      </h3>
      <p class="about">{aboutRubric(rubric, writer)}</p>
      {isEditing ? (
        <RubricEditor edit={edit} isBusy={action.isBusy} onSubmit={action.submit(save)} onClose={close} />
      ) : (
        <fieldset class="controls" disabled={action.isBusy}>
          {rubric && !rubric.frozen && (
            <button type="button" class="primary" onClick={approve}>
              Approve
            </button>
          )}
          {writer && !rubric?.frozen && (
            <button type="button" onClick={generate}>
              {rubric ? 'Generate again' : 'Generate a draft'}
            </button>
          )}
          {(!rubric?.frozen || task.version === versions.length) && (
            <button type="button" onClick={() => setOpenedVersion(task.version)}>
              {rubric ? 'Edit' : 'Write one'}
            </button>
          )}
          {action.isBusy && <span role="status">Working…</span>}
        </fieldset>
      )}
      <Outcome action={action} />
      {rubric && !isEditing && (
        <Table
          label="Rubric"
          rows={rubric.criteria}
          columns={[
            ['Points', ({ points }) => points, 'number'],
            [
              'Criterion',
              ({ category, description, expected, method }) => (
                <>
                  {category && <small>{category}</small>}
                  {description}
                  {expected && <small>Expected: {expected}</small>}
                  {method && <small>Method: {method}</small>}
                </>
              ),
            ],
          ]}
        />
      )}
    </section>
  );
}
