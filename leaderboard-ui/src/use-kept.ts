import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { onKeptChange, readKept, readKeptFiles, writeKept, writeKeptFiles } from './kept.ts';

export { fingerprint, forgetKept } from './kept.ts';

export type Kept<T> = [value: T, set: (next: T | ((last: T) => T)) => void, clear: () => void];

function useStored<T>(key: string, initial: T, storage: Storage): Kept<T> {
  const [changes, setChanges] = useState(0);
  useLayoutEffect(() => onKeptChange((changed) => changed === key && setChanges((last) => last + 1)), [key]);
  const stored = useMemo(() => readKept<T>(key, storage), [key, changes]);
  const set: Kept<T>[1] = (next) =>
    writeKept(key, next instanceof Function ? next(readKept<T>(key, storage) ?? initial) : next, storage);
  return [stored ?? initial, set, () => writeKept(key, undefined, storage)];
}

/**
 * Like `useState`, for a JSON value that must outlive a reload or a closed tab. Clear it once it has landed; otherwise it
 * lasts two weeks. Tabs with the same key show the same value. Neither the key nor the value may hold a secret: name a
 * token by its `fingerprint`.
 *
 * @example
 * const [text, setText, clearText] = useKept(`live ${session} chat`, '');
 */
export const useKept = <T>(key: string, initial: T): Kept<T> => useStored(key, initial, localStorage);

/** The same for a secret, such as a link that is shown once. It is gone when the tab closes. */
export const useKeptInTab = <T>(key: string, initial: T): Kept<T> => useStored(key, initial, sessionStorage);

/**
 * Files that were picked and have not landed. They are `undefined` until the browser has read them back. Await `set`
 * before sending them.
 *
 * @example
 * const [waiting, setWaiting] = useKeptFiles(`worker ${fingerprint(token)} uploads`);
 * await setWaiting((last) => [...last, ...picked]);
 */
export function useKeptFiles(
  key: string,
): [files: File[] | undefined, set: (next: File[] | ((last: File[]) => File[])) => Promise<void>] {
  const [shown, setShown] = useState<{ key: string; files: File[] }>();
  // Changes wait for the first read and for each other, so that none is made to an outdated list.
  const latest = useMemo(() => ({ files: readKeptFiles(key) }), [key]);
  useEffect(() => void latest.files.then((files) => setShown({ key, files })), [latest]);
  const set = async (next: File[] | ((last: File[]) => File[])): Promise<void> => {
    latest.files = latest.files.then(async (last) => {
      const files = next instanceof Function ? next(last) : next;
      await writeKeptFiles(key, files);
      setShown({ key, files });
      return files;
    });
    await latest.files;
  };
  return [shown?.key === key ? shown.files : undefined, set];
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const isTickable = (control: Control): control is HTMLInputElement => ['checkbox', 'radio'].includes(control.type);

/**
 * Keeps the named fields of an uncontrolled form, other than passwords and files. `form.reset()` forgets them, as does
 * `forgetKept(key)`.
 *
 * @example
 * <form {...useKeptForm('console key')} onSubmit={action.submit(async (fields, form) => { …; form.reset(); })}>
 */
export function useKeptForm(key: string): {
  ref: RefObject<HTMLFormElement | null>;
  onInput(event: Event): void;
  onReset(): void;
} {
  const ref = useRef<HTMLFormElement>(null);
  const [typed, setTyped, clear] = useKept<Record<string, string[]>>(key, {});
  // After every drawing, since fields come and go.
  useLayoutEffect(() => {
    for (const control of (ref.current?.elements ?? []) as Iterable<Control>) {
      if (!Object.hasOwn(typed, control.name)) continue;
      const values = typed[control.name];
      if (isTickable(control)) control.checked = values.includes(control.value);
      else if (control.value !== values[0]) control.value = values[0] ?? '';
    }
  });
  const onInput = ({ target }: Event): void => {
    const { name, type, form } = target as Control;
    if (!name || !form || ['password', 'file'].includes(type)) return;
    setTyped((last) => ({ ...last, [name]: new FormData(form).getAll(name) as string[] }));
  };
  return { ref, onInput, onReset: clear };
}
