import type { JSX } from 'preact';
import type { Warning } from '../../../src/board/leaderboard/schema.ts';
import type { Action } from '../use-action.ts';

export function Warnings({ warnings }: { warnings: Warning[] }): JSX.Element | null {
  const messages = [...new Set(warnings.filter(({ code }) => code !== 'no-episodes').map(({ message }) => message))];
  if (messages.length === 0) return null;
  return (
    <ul class="notice caution" aria-label="Cautions">
      {messages.map((message) => (
        <li key={message}>{message}</li>
      ))}
    </ul>
  );
}

/** Always in the page, so that a screen reader notices when it fills. */
export function Outcome({ action: { outcome } }: { action: Action }): JSX.Element {
  return (
    <div role="status">{outcome?.text && <p class={`notice ${outcome.isError ? 'error' : ''}`}>{outcome.text}</p>}</div>
  );
}
