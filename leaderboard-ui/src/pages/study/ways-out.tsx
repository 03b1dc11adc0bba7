import type { JSX } from 'preact';
import type { WorkerClient } from '../../../../src/client/worker-client.ts';
import { Disclosure } from '../../components/form.tsx';
import { Outcome } from '../../components/notices.tsx';
import { Snippet } from '../../components/snippet.tsx';
import { useAction } from '../../use-action.ts';
import { forgetKept } from '../../use-kept.ts';

export type Departure = 'signed-out' | 'withdrawn';

interface Props {
  /** The worker's personal link. */
  link: string;
  api: WorkerClient;
  keptAs: string;
  onLeave(how: Departure): void;
}

export function WaysOut({ link, api, keptAs, onLeave }: Props): JSX.Element {
  const signOut = async (): Promise<void> => {
    if (!confirm('Have you saved your personal link? You need it to return. Anything not yet sent is deleted.')) return;
    await forgetKept(keptAs);
    // The tab also holds the seat of a live task.
    sessionStorage.clear();
    onLeave('signed-out');
  };
  const withdraw = async (): Promise<void> => {
    // First, since a tab that closes before the reply never learns whose work this was.
    await forgetKept(keptAs);
    await api.withdraw();
    onLeave('withdrawn');
  };
  return (
    <aside class="ways-out" aria-label="Taking a break or withdrawing">
      <Disclosure summary="Come back later, or sign out">
        <p>Each step and file is saved as you go. Keep this link to return, on any device. It is for you alone.</p>
        <Snippet label="Your personal link" text={link} />
        <p>If others use this computer, save the link and then sign out.</p>
        <div class="controls">
          <button type="button" onClick={signOut}>
            Sign out of this computer
          </button>
        </div>
      </Disclosure>
      <Withdrawal withdraw={withdraw} />
    </aside>
  );
}

function Withdrawal({ withdraw }: { withdraw(): Promise<void> }): JSX.Element {
  const action = useAction();
  return (
    <Disclosure summary="Withdraw from the study">
      <form onSubmit={action.submit(() => withdraw().then(() => ''))}>
        <p>
          This erases your name, your answers and your files, and your work stops counting. The organisers will no
          longer know that you took part, so settle any payment with them first.
        </p>
        <label class="tick">
          <input type="checkbox" required />I understand that this cannot be undone.
        </label>
        <Outcome action={action} />
        <div class="controls">
          <button type="submit" disabled={action.isBusy}>
            Withdraw and erase my data
          </button>
        </div>
      </form>
    </Disclosure>
  );
}
