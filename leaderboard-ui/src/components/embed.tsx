import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useLoad } from '../use-load.ts';
import type { EmbedProps } from './embed-form.tsx';
import { Loaded } from './loaded.tsx';

/** Offers the HTML that shows a board on another site. Its form loads when it is opened. */
export function Embed(props: EmbedProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="embed" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Embed</summary>
      {isOpen && <LazyForm {...props} />}
    </details>
  );
}

function LazyForm(props: EmbedProps): JSX.Element {
  const form = useLoad(() => import('./embed-form.tsx'), []);
  return <Loaded load={form}>{({ EmbedForm }) => <EmbedForm {...props} />}</Loaded>;
}
