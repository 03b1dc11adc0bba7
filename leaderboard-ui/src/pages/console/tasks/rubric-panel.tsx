import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Rubric, TaskRubric } from '../../../../../src/task-bank/rubric.ts';
import type { TaskRecord } from '../../../../../src/task-bank/task-bank.ts';
import { client } from '../../../api.ts';
import { Outcome } from '../../../components/notices.tsx';
import { Table } from '../../../components/table.tsx';
import { useAction } from '../../../use-action.ts';
import { RubricEditor } from './rubric-editor.tsx';

const { taskBank } = client;

const BLANK: Rubric = { partialCredit: true, criteria: [{ description: '', points: 10 }] };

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

export function RubricPanel({ record: { task, rubric, versions }, writer, onChange }: Props): JSX.Element {
  const [editedVersion, setEditedVersion] = useState<number>();
  const action = useAction(onChange);
  const isEditing = editedVersion === task.version;
  const change = (done: string, send: () => Promise<TaskRecord>): Promise<void> =>
    action.run(async () => {
      const { version } = (await send()).task;
      setEditedVersion(undefined);
      return version === task.version ? done : `${done} It is in version ${version}.`;
    });
  const generate = (): unknown =>
    (!rubric || confirm('Replace this draft with a new one?')) &&
    change('A draft is ready to review.', () => taskBank.generateRubric(task));

  return (
    <section class="section">
      <h3>
        Rubric{' '}
        {rubric && <span class={rubric.frozen ? 'tag good' : 'tag tie'}>{rubric.frozen ? 'Frozen' : 'Draft'}</span>}
      </h3>
      <p class="about">{aboutRubric(rubric, writer)}</p>
      {isEditing ? (
        <RubricEditor
          rubric={rubric ?? BLANK}
          isBusy={action.isBusy}
          onSave={(edited) => change('The rubric is saved.', () => taskBank.editRubric(task, edited))}
          onCancel={() => setEditedVersion(undefined)}
        />
      ) : (
        <fieldset class="controls" disabled={action.isBusy}>
          {rubric && !rubric.frozen && (
            <button
              type="button"
              class="primary"
              onClick={() => change('The rubric is frozen.', () => taskBank.freezeRubric(task))}
            >
              Approve
            </button>
          )}
          {writer && !rubric?.frozen && (
            <button type="button" onClick={generate}>
              {rubric ? 'Generate again' : 'Generate a draft'}
            </button>
          )}
          {(!rubric?.frozen || task.version === versions.length) && (
            <button type="button" onClick={() => setEditedVersion(task.version)}>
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
