import type { JSX } from 'preact';
import type { ChosenColumns, Field as EpisodeField } from '../../../../../src/board/episodes/files/columns.ts';
import type { ReadOptions } from '../../../../../src/board/episodes/files/read-episodes.ts';
import { Field } from '../../../components/controls.tsx';
import { Disclosure } from '../../../components/form.tsx';
import { FIELD_NAMES } from './field-names.ts';
import type { Layout } from './file-jobs.worker.ts';

/** The controls' values. An empty one leaves the matter to the reader. */
export interface FileChoices {
  columns?: ChosenColumns;
  sheet?: string;
  dateOrder?: 'dmy' | 'mdy' | '';
  worst?: string;
  best?: string;
}

const FIELDS = Object.keys(FIELD_NAMES) as EpisodeField[];
const [USUAL_FIELDS, OTHER_FIELDS] = [FIELDS.slice(0, 6), FIELDS.slice(6)];

export function readOptionsOf({ columns, sheet, dateOrder, worst, best }: FileChoices): ReadOptions {
  const scale: ReadOptions['scale'] = worst || best ? [Number(worst || 0), Number(best || 100)] : undefined;
  return { columns, sheet, dateOrder: dateOrder || undefined, scale };
}

interface Props {
  layout: Layout;
  choices: FileChoices;
  isBusy: boolean;
  onChange(choices: FileChoices): void;
}

export function FileOptions({
  layout: { header, sheet, sheets = [], columns },
  choices,
  isBusy,
  onChange,
}: Props): JSX.Element {
  const change = (changes: FileChoices): void => onChange({ ...choices, ...changes });
  const chooseColumn = (field: EpisodeField, column: string): void => {
    // A column holds one field, so it is taken from the field that had it.
    const others = Object.entries(choices.columns ?? {}).filter(([, other]) => other === '' || other !== column);
    change({ columns: { ...Object.fromEntries(others), [field]: column } });
  };
  const columnList = (field: EpisodeField): JSX.Element => (
    <Field key={field} label={FIELD_NAMES[field]}>
      <select
        value={choices.columns?.[field] ?? columns[field] ?? ''}
        onChange={({ currentTarget }) => chooseColumn(field, currentTarget.value)}
      >
        <option value="">No column</option>
        {[...new Set(header)].filter(Boolean).map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </Field>
  );
  const endOfScale = (end: 'worst' | 'best', label: string, placeholder: string): JSX.Element => (
    <Field label={label}>
      <input
        type="number"
        step="any"
        placeholder={placeholder}
        value={choices[end] ?? ''}
        onInput={({ currentTarget }) => change({ [end]: currentTarget.value })}
      />
    </Field>
  );

  return (
    <fieldset class="card panel" aria-label="How the file is read" disabled={isBusy}>
      <h2>How the file is read</h2>
      <p class="about">Each list shows the column that holds a field. Agent, worker and score are required.</p>
      <div class="file-options">{USUAL_FIELDS.map(columnList)}</div>
      <div class="file-options">
        {endOfScale('worst', 'Worst score', '0')}
        {endOfScale('best', 'Best score', '100')}
        {columns.completedAt && (
          <Field label="Order of dates">
            <select
              value={choices.dateOrder ?? ''}
              onChange={({ currentTarget }) => change({ dateOrder: currentTarget.value as FileChoices['dateOrder'] })}
            >
              <option value="">From the file</option>
              <option value="dmy">Day first</option>
              <option value="mdy">Month first</option>
            </select>
          </Field>
        )}
        {sheets.length > 1 && (
          <Field label="Sheet">
            <select
              value={choices.sheet ?? sheet}
              onChange={({ currentTarget }) => change({ sheet: currentTarget.value, columns: {} })}
            >
              {sheets.map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          </Field>
        )}
      </div>
      <Disclosure summary="More fields" startsOpen={OTHER_FIELDS.some((field) => columns[field])}>
        <div class="file-options">{OTHER_FIELDS.map(columnList)}</div>
      </Disclosure>
    </fieldset>
  );
}
