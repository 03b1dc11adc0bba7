import { useState } from 'preact/hooks';

export interface Action {
  isBusy: boolean;
  outcome?: { text: string; isError: boolean };
  /** Runs a change, and keeps the message that it returns or the error that it throws. */
  run(change: () => Promise<string>): Promise<void>;
  /** The same, as a form's submit handler. */
  submit(
    change: (fields: Record<string, string>, form: HTMLFormElement) => Promise<string>,
  ): (event: SubmitEvent) => void;
}

export function useAction(onDone?: () => void): Action {
  const [state, setState] = useState<Pick<Action, 'isBusy' | 'outcome'>>({ isBusy: false });
  const run: Action['run'] = async (change) => {
    setState({ isBusy: true });
    try {
      setState({ isBusy: false, outcome: { text: await change(), isError: false } });
      onDone?.();
    } catch (error) {
      setState({ isBusy: false, outcome: { text: (error as Error).message, isError: true } });
    }
  };
  const submit: Action['submit'] = (change) => (event) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const fields = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
    run(() => change(fields, form));
  };
  return { ...state, run, submit };
}
