import type { ComponentChildren, JSX } from 'preact';
import { Entry } from '../../../components/form.tsx';

interface TextProps {
  /** Its path in the study, by which a fault finds it. */
  name: string;
  label: string;
  hint?: string;
  value: unknown;
  /** An empty field is left out of the study. */
  onChange(value: string | undefined): void;
  required?: boolean;
  disabled?: boolean;
  rows?: number;
}

export function Text({ label, hint, value, onChange, ...control }: TextProps): JSX.Element {
  const props = {
    ...control,
    value: String(value ?? ''),
    onInput: (event: Event) => onChange((event.currentTarget as HTMLInputElement).value || undefined),
  };
  return (
    <Entry label={label} hint={hint}>
      {control.rows ? <textarea {...props} /> : <input {...props} />}
    </Entry>
  );
}

export function Select<Value extends string>(props: {
  name?: string;
  label: string;
  hint?: string;
  value: Value;
  options: Record<Value, string>;
  onChange(value: Value): void;
}): JSX.Element {
  return (
    <Entry label={props.label} hint={props.hint}>
      <select
        name={props.name}
        value={props.value}
        onChange={({ currentTarget }) => props.onChange(currentTarget.value as Value)}
      >
        {Object.entries<string>(props.options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </Entry>
  );
}

interface ListProps<Item> {
  noun: string;
  items: Item[];
  blank: Item;
  onChange(items: Item[]): void;
  children(item: Item, change: (changes: Partial<Item>) => void, at: number): ComponentChildren;
}

/** Items that can be added, changed and removed. */
export function List<Item>({ noun, items, blank, onChange, children }: ListProps<Item>): JSX.Element {
  return (
    <>
      {items.map((item, at) => (
        <fieldset class="item">
          <legend>
            {noun} {at + 1}
          </legend>
          {children(item, (changes) => onChange(items.with(at, { ...item, ...changes })), at)}
          <button type="button" onClick={() => onChange(items.toSpliced(at, 1))}>
            Remove {noun.toLowerCase()} {at + 1}
          </button>
        </fieldset>
      ))}
      <div class="controls">
        <button type="button" onClick={() => onChange([...items, blank])}>
          Add {noun.toLowerCase()}
        </button>
      </div>
    </>
  );
}
