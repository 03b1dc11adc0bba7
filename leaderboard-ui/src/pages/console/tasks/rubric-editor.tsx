import type { JSX } from 'preact';
import type { Rubric } from '../../../../../src/task-bank/rubric.ts';
import { Field } from '../../../components/controls.tsx';
import { Discard } from '../../../components/form.tsx';
import type { Edit } from '../../../use-edit.ts';

/** A criterion as it is typed. */
type Row = Record<'category' | 'points' | 'description' | 'expected' | 'method', string>;

const EMPTY: Row = { category: '', points: '5', description: '', expected: '', method: '' };

export interface TypedRubric {
  partialCredit: boolean;
  criteria: Row[];
}

export const asTyped = (rubric: Rubric | null): TypedRubric => ({
  partialCredit: rubric?.partialCredit ?? true,
  criteria: (rubric?.criteria ?? [{ description: '', points: 10 }]).map((criterion) => ({
    ...EMPTY,
    ...criterion,
    points: String(criterion.points),
  })),
});

export const asRubric = ({ partialCredit, criteria }: TypedRubric): Rubric => ({
  partialCredit,
  criteria: criteria.map(({ category, description, points, expected, method }) => ({
    category: category || undefined,
    description,
    points: Number(points),
    expected: expected || undefined,
    method: method || undefined,
  })),
});

interface Props {
  edit: Edit<TypedRubric>;
  isBusy: boolean;
  onSubmit(event: SubmitEvent): void;
  onClose(): void;
}

export function RubricEditor({ edit, isBusy, onSubmit, onClose }: Props): JSX.Element {
  const { partialCredit, criteria: rows } = edit.value;
  const setRows = (criteria: Row[]): void => edit.change({ criteria });
  const totals = new Map<string, number>();
  for (const { category, points } of rows)
    totals.set(category, (totals.get(category) ?? 0) + Math.max(0, Number(points)));

  const bound = (at: number, name: keyof Row): { name: string; value: string; onInput(event: Event): void } => ({
    name: `criteria.${at}.${name}`,
    value: rows[at][name],
    onInput: ({ target }) =>
      setRows(rows.map((row, place) => (place === at ? { ...row, [name]: (target as HTMLInputElement).value } : row))),
  });

  return (
    <form class="rubric-editor" onSubmit={onSubmit}>
      {rows.map((_, at) => (
        <fieldset class="card" aria-label={`Criterion ${at + 1}`}>
          <Field label="Criterion">
            <textarea required {...bound(at, 'description')} />
          </Field>
          <Field label="Expected answer">
            <textarea {...bound(at, 'expected')} />
          </Field>
          <Field label="How to check it">
            <textarea {...bound(at, 'method')} />
          </Field>
          <div class="controls">
            <Field label="Category">
              <input {...bound(at, 'category')} />
            </Field>
            <Field label="Points (below 0 for a penalty)">
              <input type="number" step="any" required {...bound(at, 'points')} />
            </Field>
            <button type="button" onClick={() => setRows(rows.filter((_, place) => place !== at))}>
              Remove
            </button>
          </div>
        </fieldset>
      ))}
      <p class="about">
        Points on offer:{' '}
        {[...totals].map(([category, points]) => `${category} ${Number(points.toFixed(2))}`.trim()).join(', ')}. A score
        is the share of them that the work earns.
      </p>
      <label class="tick">
        <input
          type="checkbox"
          checked={partialCredit}
          onChange={() => edit.change({ partialCredit: !partialCredit })}
        />
        A criterion may earn part of its points
      </label>
      <div class="controls">
        <button type="submit" class="primary" disabled={isBusy}>
          Save draft
        </button>
        <button type="button" onClick={() => setRows([...rows, { ...EMPTY, category: rows.at(-1)?.category ?? '' }])}>
          Add a criterion
        </button>
        <Discard edit={edit} onDiscard={onClose} />
        {!edit.hasChanges && (
          <button type="button" onClick={onClose}>
            Cancel
          </button>
        )}
      </div>
    </form>
  );
}
