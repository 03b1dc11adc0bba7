import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useAction } from '../use-action.ts';
import { Outcome } from './notices.tsx';

interface Props {
  showsFiles: boolean;
  choose(showsFiles: boolean): Promise<unknown>;
}

/** A worker's consent to having their files shown. It is saved as it is ticked, and falls back if that fails. */
export function ShowingChoice({ showsFiles, choose }: Props): JSX.Element {
  const action = useAction();
  const [asked, setAsked] = useState(showsFiles);
  const change = (isTicked: boolean): Promise<void> => {
    setAsked(isTicked);
    return action.run(async () => {
      await choose(isTicked);
      return isTicked ? 'Saved. Your work may be shown.' : 'Saved. Only the organisers see your work.';
    });
  };
  return (
    <section class="card panel">
      <h2>Who may see your work?</h2>
      <p class="about">
        This is optional, and changes neither your score nor any payment. Others would get a copy without your home
        folder’s name or documents’ authors. What you wrote stays as it is. You can untick this later, but that cannot
        recall a copy that someone has saved.
      </p>
      <label class="tick">
        <input
          type="checkbox"
          checked={action.isBusy ? asked : showsFiles}
          disabled={action.isBusy}
          onChange={({ currentTarget }) => change(currentTarget.checked)}
        />
        The organisers may show my files and my chats with the agent to its maker, and in public.
      </label>
      <Outcome action={action} />
    </section>
  );
}
