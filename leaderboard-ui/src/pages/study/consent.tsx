import type { ComponentChildren, JSX } from 'preact';
import { Passage } from '../../components/markdown.tsx';
import { Outcome } from '../../components/notices.tsx';
import { count } from '../../format.ts';
import { useAction } from '../../use-action.ts';

interface Props {
  consent: { version: string; text: string };
  quota: number;
  isRenewal?: boolean;
  agree(fields: Record<string, string>): Promise<string>;
  children?: ComponentChildren;
}

export function ConsentForm({ consent: { version, text }, quota, isRenewal, agree, children }: Props): JSX.Element {
  const action = useAction();
  return (
    <form onSubmit={action.submit(agree)}>
      <p class="lede">
        {isRenewal
          ? 'The consent form has changed. Please read it again before you carry on. Your work is kept.'
          : `Welcome. You will do up to ${count(quota, 'task')} from your own line of work, together with an AI agent. You can take a break at any time.`}
      </p>
      <section class="card panel">
        <h2>Before you start</h2>
        <Passage text={text} />
      </section>
      {children}
      {/* A new version needs a new tick. */}
      <label key={version} class="tick">
        <input type="checkbox" required />I have read this, and I agree to take part.
      </label>
      <Outcome action={action} />
      <div class="controls">
        <button type="submit" class="primary" disabled={action.isBusy}>
          Continue
        </button>
      </div>
      {!isRenewal && <p class="about">If you would rather not take part, just close this page.</p>}
    </form>
  );
}
