import type { ComponentChildren, JSX } from 'preact';
import { ApiError } from '../../../src/client/index.ts';
import { explain } from '../errors.ts';
import type { Load } from '../use-load.ts';

interface Props<T> {
  load: Load<T>;
  /** What to say while waiting. */
  waiting?: string;
  children(data: T): ComponentChildren;
}

export function Loaded<T>({ load, waiting = 'Loading…', children }: Props<T>): JSX.Element {
  if (load.error) return <Failure load={load} />;
  if (load.data === undefined) {
    return (
      <p class="waiting" role="status">
        {waiting}
      </p>
    );
  }
  return <div aria-busy={load.isLoading}>{children(load.data)}</div>;
}

export function Failure({ load: { error, reload } }: { load: Load<unknown> }): JSX.Element {
  const isPermanent = error instanceof ApiError && [403, 404, 422].includes(error.status);
  return (
    <div class="notice error" role="alert">
      {explain(error)}{' '}
      {!isPermanent && (
        <button type="button" onClick={reload}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}
