import type { JSX } from 'preact';
import type { RecordedEpisode } from '../../../src/client/index.ts';
import { announceBoardsChanged, type PageProps } from '../api.ts';
import { FieldError } from '../errors.ts';
import { count } from '../format.ts';
import { useAction } from '../use-action.ts';
import { useKeptForm } from '../use-kept.ts';
import { Field } from './controls.tsx';
import { Outcome } from './notices.tsx';

export const canBeRevised = ({ status }: RecordedEpisode): boolean => status === 'counted' || status === 'pending';

interface Props extends Pick<PageProps, 'api'> {
  numbers: number[];
  keptAs: string;
  onDone(): void;
}

/** An operator's form that voids the given episodes, or regrades one. */
export function ReviseEpisodes({ api, numbers, keptAs, onDone }: Props): JSX.Element {
  const kept = useKeptForm(keptAs);
  const action = useAction(() => {
    kept.ref.current?.reset();
    announceBoardsChanged();
    onDone();
  });
  const which = numbers.length === 1 ? `episode ${numbers[0]}` : count(numbers.length, 'episode');

  const regrade = async ({ score, reason }: Record<string, string>): Promise<string> => {
    if (!score) throw new FieldError([{ field: 'score', message: 'is required' }]);
    await api.regrade(numbers[0], Number(score), reason);
    return `Regraded ${which} to ${Number(score)}.`;
  };
  const voidThem = (form: HTMLFormElement): void => {
    if (!form.reportValidity() || !confirm(`Void ${which}? This cannot be undone.`)) return;
    action.run(async () => {
      await api.review({ action: 'void', episodes: numbers, reason: String(new FormData(form).get('reason')) });
      return `Voided ${which}.`;
    }, form);
  };

  return (
    <>
      <form class="controls" {...kept} onSubmit={action.submit(regrade)}>
        <Field label="Public reason (name nobody)">
          <input name="reason" required />
        </Field>
        <Field label="New score, for a regrade">
          <input name="score" type="number" min={0} max={100} step="any" disabled={numbers.length > 1} />
        </Field>
        <button type="submit" disabled={action.isBusy || numbers.length !== 1}>
          Regrade
        </button>
        <button
          type="button"
          disabled={action.isBusy || numbers.length === 0}
          onClick={({ currentTarget }) => voidThem(currentTarget.form as HTMLFormElement)}
        >
          {numbers.length > 1 ? `Void ${count(numbers.length)}` : 'Void'}
        </button>
      </form>
      <Outcome action={action} />
    </>
  );
}
