import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { unmarkFaults } from '../field-faults.ts';
import type { Edit } from '../use-edit.ts';
import './form.css';

/** A control on a line of its own, for forms that are longer than a row of filters. */
export function Entry({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="entry">
      <span>{label}</span>
      {hint && <small>{hint}</small>}
      {children}
    </label>
  );
}

export function Disclosure(props: { summary: string; startsOpen?: boolean; children: ComponentChildren }): JSX.Element {
  const { summary, children } = props;
  const [startsOpen] = useState(props.startsOpen);
  return (
    <details class="disclosure" open={startsOpen}>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}

/** Shown while a form holds changes that are not saved. */
export function Discard(props: {
  edit: Pick<Edit<unknown>, 'hasChanges' | 'discard'>;
  onDiscard?(): void;
}): JSX.Element | null {
  if (!props.edit.hasChanges) return null;
  const discard = ({ form }: HTMLButtonElement): void => {
    if (!confirm('Discard what you have changed here?')) return;
    if (form) unmarkFaults(form);
    props.edit.discard();
    props.onDiscard?.();
  };
  return (
    <button type="button" onClick={({ currentTarget }) => discard(currentTarget)}>
      Discard changes
    </button>
  );
}

/** A button that asks for files. The same file can be chosen again. */
export function FilePicker(props: {
  children: string;
  multiple?: boolean;
  /** Asks for a folder, and gives every file within it. */
  isFolder?: boolean;
  isPrimary?: boolean;
  isBusy: boolean;
  onPick(files: File[]): void;
}): JSX.Element {
  const pick = (input: HTMLInputElement): void => {
    const files = [...(input.files ?? [])];
    input.value = '';
    if (files.length > 0) props.onPick(files);
  };
  return (
    <label class={`button file-picker ${props.isPrimary ? 'primary' : ''}`}>
      {props.children}
      <input
        type="file"
        multiple={props.multiple}
        {...(props.isFolder && { webkitdirectory: true })}
        disabled={props.isBusy}
        onChange={({ currentTarget }) => pick(currentTarget)}
      />
    </label>
  );
}
