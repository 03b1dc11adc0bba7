import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ApiError } from '../../../../src/client/index.ts';
import { clientWith, storedKey, storeKey } from '../../api.ts';
import { Heading } from '../../components/heading.tsx';
import { Outcome } from '../../components/notices.tsx';
import { SignInForm } from '../../components/sign-in.tsx';
import { Snippet } from '../../components/snippet.tsx';
import { writeKept } from '../../kept.ts';
import { useAction } from '../../use-action.ts';
import { useKeptInTab } from '../../use-kept.ts';

const UNSAVED = 'console key is unsaved';

/** `serve` prints a link whose key is traded here for a lasting one, so that the link works only once. */
async function redeemLink(linkKey: string): Promise<string> {
  const link = clientWith(linkKey);
  const { id } = await link.ownKey().catch((error) => {
    const isSpent = error instanceof ApiError && error.status === 401;
    throw isSpent ? new Error('This link has been used, or its server has stopped. Sign in with a key.') : error;
  });
  const { key } = await link.createKey({ role: 'operator', label: 'First operator' });
  await link.revokeKey(id);
  writeKept(UNSAVED, true, sessionStorage);
  history.replaceState(null, '', location.pathname + location.search);
  storeKey(key);
  return 'Signed in.';
}

export function SignIn(): JSX.Element {
  const [linkKey] = useState(() => new URLSearchParams(location.hash.slice(1)).get('sign-in'));
  const action = useAction();
  useEffect(() => void (linkKey && action.run(() => redeemLink(linkKey))), []);
  return (
    <>
      <Heading title="Console">Set up the site, add and correct episodes, publish releases and run studies.</Heading>
      <Outcome action={action} />
      <SignInForm label="Operator key" />
      <div class="card panel narrow">
        <h2>No key yet?</h2>
        <p class="about">
          A new site that you start in a terminal prints a link that signs you in. You can also make a key at any time
          on the server, with the same <code>--db</code> as the site.
        </p>
        <Snippet label="Command" text="npx collabskill keys create --role operator" />
      </div>
    </>
  );
}

/** Shown to an operator who came by the link, and so has never seen their key. */
export function SaveYourKey(): JSX.Element | null {
  const [isUnsaved, , markSaved] = useKeptInTab(UNSAVED, false);
  if (!isUnsaved) return null;
  return (
    <div class="card panel">
      <h2>Save your key</h2>
      <p class="about">
        You need it to sign in again once this tab is closed. A password manager is a good place for it.
      </p>
      <Snippet label="Your operator key" text={storedKey() as string} />
      <div class="controls">
        <button type="button" onClick={markSaved}>
          I have saved it
        </button>
      </div>
    </div>
  );
}
