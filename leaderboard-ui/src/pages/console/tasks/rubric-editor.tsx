import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Rubric } from '../../../../../src/task-bank/rubric.ts';
import { Field } from '../../../components/controls.tsx';

/** A criterion as it is typed. */
type Row = Record<'category' | 'points' | 'description' | 'expected' | 'method', string>;

const EMPTY: Row = { category: '', points: '5', description: '', expected: '', method: '' };

interface Props {
  rubric: Rubric;
  isBusy: boolean;
  onSave(rubric: Rubric): void;
  onCancel(): void;
}

export function RubricEditor({ rubric, isBusy, onSave, onCancel }: Props): JSX.Element {
  const [partialCredit, setPartialCredit] = useState(rubric.partialCredit);
  const [rows, setRows] = useState(
    rubric.criteria.map((criterion): Row => ({ ...EMPTY, ...criterion, points: String(criterion.points) })),
  );
  const totals = new Map<string, number>();
  for (const { category, points } of rows)
    totals.set(category, (totals.get(category) ?? 0) + Math.max(0, Number(points)));

  const save = (event: SubmitEvent): void => {
    event.preventDefault();
    const criteria = rows.map(({ category, description, points, expected, method }) => ({
      category: category || undefined,
      description,
      points: Number(points),
      expected: expected || undefined,
      method: method || undefined,
    }));
    onSave({ partialCredit, criteria });
  };
  const bound = (at: number, name: keyof Row): { value: string; onInput(event: Event): void } => ({
    value: rows[at][name],
    onInput: ({ target }) =>
      setRows(rows.map((row, place) => (place === at ? { ...row, [name]: (target as HTMLInputElement).value } : row))),
  });

  return (
    <form class="rubric-editor" onSubmit={save}>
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
        <input type="checkbox" checked={partialCredit} onChange={() => setPartialCredit(!partialCredit)} />A criterion
        may earn part of its points
      </label>
      <div class="controls">
        <button type="submit" class="primary" disabled={isBusy}>
          Save draft
        </button>
        <button type="button" onClick={() => setRows([...rows, { ...EMPTY, category: rows.at(-1)?.category ?? '' }])}>
          Add a criterion
        </button>
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </form>
  );
}
