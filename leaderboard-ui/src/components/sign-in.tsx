import type { JSX } from 'preact';
import { clientWith, storeKey } from '../api.ts';
import { useAction } from '../use-action.ts';
import { forgetKept } from '../use-kept.ts';
import { Field } from './controls.tsx';
import { Outcome } from './notices.tsx';

/** Checks the key first, so that a wrong one is not stored. Each role then goes to its own page. */
export async function signIn(key: string): Promise<string> {
  // Other characters cannot go in a header, and the browser would report that as a failed connection.
  if (/[^!-~]/.test(key)) throw new Error('That is not a key. Paste the key alone, without quotes or spaces.');
  const { role } = await clientWith(key).ownKey();
  const home = role === 'vendor' ? '/vendor' : '/console';
  if (location.pathname !== home) history.pushState(null, '', home + location.search);
  storeKey(key, role);
  return 'Signed in.';
}

export function SignInForm({ label }: { label: string }): JSX.Element {
  const action = useAction();
  return (
    <form class="card panel narrow" onSubmit={action.submit(({ key }) => signIn(key))}>
      <div class="controls snippet">
        <Field label={label}>
          <input name="key" type="password" autocomplete="off" required />
        </Field>
        <button type="submit" class="primary" disabled={action.isBusy}>
          Sign in
        </button>
      </div>
      <p class="about">The key stays in this tab until you close it.</p>
      <Outcome action={action} />
    </form>
  );
}

/** It also forgets the unsaved work whose keys start with `kept`. */
export function SignOut({ kept }: { kept: string }): JSX.Element {
  const signOut = async (): Promise<void> => {
    await forgetKept(kept);
    storeKey(undefined);
  };
  return (
    <button type="button" class="filter-toggle" onClick={signOut}>
      Sign out
    </button>
  );
}
