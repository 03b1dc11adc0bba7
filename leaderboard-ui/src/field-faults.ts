import { type FieldFault, sentenceFor } from './errors.ts';

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const UNMARK = 'unmark-faults';

let serial = 0;

/** The control of that name, or else the one that holds the field: `boards` for `boards.2`, `trust` for `answers.trust`. */
function controlFor(form: HTMLFormElement, field: string): Control | undefined {
  const named = ([...form.elements] as Control[]).filter(({ name, disabled }) => name && !disabled);
  return (
    named.find(({ name }) => field === name) ??
    named.find(({ name }) => field.startsWith(`${name}.`)) ??
    named.find(({ name }) => field === `answers.${name}`)
  );
}

/** One radio button's label is an answer, so the group's legend names it. */
function labelOf(control: Control): Element | null {
  return control.type === 'radio'
    ? (control.closest('fieldset')?.querySelector('legend') ?? null)
    : (control.closest('label')?.querySelector('span') ?? control.closest('label'));
}

function mark(control: Control, text: string): void {
  const form = control.form as HTMLFormElement;
  const holder = control.closest(control.type === 'radio' ? 'fieldset' : 'label') ?? (control.parentElement as Element);
  const note = Object.assign(document.createElement('small'), { id: `fault-${++serial}`, className: 'fault' });
  note.textContent = text;
  // It is read as the control's description, and would otherwise also be part of its name.
  note.ariaHidden = 'true';
  holder.append(note);
  control.setAttribute('aria-invalid', 'true');
  control.setAttribute('aria-describedby', note.id);

  const marked = new AbortController();
  const unmark = (): void => {
    marked.abort();
    note.remove();
    control.removeAttribute('aria-invalid');
    control.removeAttribute('aria-describedby');
  };
  holder.addEventListener('input', unmark, { signal: marked.signal });
  for (const event of [UNMARK, 'reset']) form.addEventListener(event, unmark, { signal: marked.signal });
}

/**
 * Marks each control at fault with its message, until it is edited or the form is sent again, and moves to the first.
 * Returns a sentence for each fault.
 */
export function markFaults(form: HTMLFormElement, faults: FieldFault[]): string[] {
  const marked = new Set<Control>();
  const sentences = faults.map((fault) => {
    const control = controlFor(form, fault.field);
    const sentence = sentenceFor(fault, (control && labelOf(control)?.textContent?.trim()) || undefined);
    if (control && !marked.has(control)) {
      marked.add(control);
      mark(control, sentence);
      control.closest('details')?.setAttribute('open', '');
    }
    return sentence;
  });
  form.querySelector<Control>('[aria-invalid=true]')?.focus();
  return [...new Set(sentences)];
}

export function unmarkFaults(form: HTMLFormElement): void {
  form.dispatchEvent(new Event(UNMARK));
}
