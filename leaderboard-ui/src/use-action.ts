import { useState } from 'preact/hooks';
import { explain, faultsIn } from './errors.ts';
import { markFaults, unmarkFaults } from './field-faults.ts';

export interface Action {
  isBusy: boolean;
  outcome?: { text: string; isError: boolean };
  /**
   * Runs a change, and keeps the message that it returns, or its error in plain words. Given a form, it marks the
   * controls that are named as the fields at fault.
   */
  run(change: () => Promise<string>, form?: HTMLFormElement | null): Promise<void>;
  /** The same, as a form's submit handler. */
  submit(
    change: (fields: Record<string, string>, form: HTMLFormElement) => Promise<string>,
  ): (event: SubmitEvent) => void;
}

const FAULTS_SUMMARISED = 3;

export function useAction(onDone?: () => void): Action {
  const [state, setState] = useState<Pick<Action, 'isBusy' | 'outcome'>>({ isBusy: false });
  const run: Action['run'] = async (change, form) => {
    setState({ isBusy: true });
    if (form) unmarkFaults(form);
    try {
      setState({ isBusy: false, outcome: { text: await change(), isError: false } });
      onDone?.();
    } catch (error) {
      const faults = form ? markFaults(form, faultsIn(error)) : [];
      const text = faults.slice(0, FAULTS_SUMMARISED).join(' ') || explain(error);
      setState({ isBusy: false, outcome: { text, isError: true } });
    }
  };
  const submit: Action['submit'] = (change) => (event) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const fields = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
    run(() => change(fields, form), form);
  };
  return { ...state, run, submit };
}
