import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { hrefWith, navigate, type Query, setQuery } from '../location.ts';

/* Controls whose value lives in the URL, so that any view can be shared and the back button works. */

interface Props {
  label: string;
  name: string;
  query: Query;
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function Choice({
  label,
  name,
  query,
  options,
  keep,
}: Props & {
  options: [value: string, text: string][];
  /** Defaults that the page shows now, and that must not move with this choice. */
  keep?: Query;
}): JSX.Element {
  const value = query[name] ?? '';
  const isListed = options.some(([listed]) => listed === value);
  return (
    <Field label={label}>
      <select value={value} onChange={({ currentTarget }) => setQuery({ ...keep, [name]: currentTarget.value })}>
        {[...options, ...(isListed ? [] : [[value, value]])].map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function DateField({ label, name, query }: Props): JSX.Element {
  // A year is typed a digit at a time, so "0002" is an unfinished one.
  const change = ({ value }: HTMLInputElement): unknown => /^([12]\d{3}-|$)/.test(value) && setQuery({ [name]: value });
  return (
    <Field label={label}>
      <input type="date" value={query[name] ?? ''} onChange={({ currentTarget }) => change(currentTarget)} />
    </Field>
  );
}

/** `clears` names a parameter that a search takes the place of. */
export function Search({ label, name, query, clears }: Props & { clears?: string }): JSX.Element {
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      navigate(hrefWith({ ...(clears && { [clears]: undefined }), [name]: typed }), { replace: true });
      setTyped(undefined);
    }, 200);
    return () => clearTimeout(timer);
  }, [typed, name, clears]);
  return (
    <Field label={label}>
      <input
        type="search"
        maxLength={200}
        value={typed ?? query[name] ?? ''}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
    </Field>
  );
}

export function Tabs({
  label,
  tabs,
}: {
  label: string;
  tabs: { text: string; to: string; isCurrent: boolean }[];
}): JSX.Element {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ text, to, isCurrent }) => (
        <a key={text} href={to} aria-current={isCurrent ? 'true' : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}
