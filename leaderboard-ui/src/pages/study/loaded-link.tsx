import type { ComponentChildren, JSX } from 'preact';
import { ApiError } from '../../../../src/client/index.ts';
import { Heading } from '../../components/heading.tsx';
import { Loaded } from '../../components/loaded.tsx';
import type { Load } from '../../use-load.ts';

/** Like `Loaded`, but a link that the server rejects gets a page that says why. */
export function LoadedLink<T>({
  load,
  children,
}: {
  load: Load<T>;
  children(data: T): ComponentChildren;
}): JSX.Element {
  const { error } = load;
  if (error instanceof ApiError && error.status < 500) return <Heading title="Sorry">{error.message}</Heading>;
  return <Loaded load={load}>{children}</Loaded>;
}
