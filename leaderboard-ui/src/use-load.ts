import { useEffect, useState } from 'preact/hooks';

export interface Load<T> {
  /** The last answer. It stays while the next one loads, so that the page does not jump. */
  data?: T;
  error?: Error;
  isLoading: boolean;
  reload(): void;
}

/** Calls `load` whenever `inputs` change, and ignores the answer to an outdated call. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[]): Load<T> {
  const [attempt, setAttempt] = useState(0);
  const [settled, setSettled] = useState<{ key?: string; data?: T; error?: Error }>({});
  const key = JSON.stringify([attempt, inputs]);

  useEffect(() => {
    let isWanted = true;
    load().then(
      (data) => isWanted && setSettled({ key, data }),
      (error) => isWanted && setSettled({ key, error }),
    );
    return () => {
      isWanted = false;
    };
  }, [key]);

  const isLoading = settled.key !== key;
  return {
    data: settled.data,
    error: isLoading ? undefined : settled.error,
    isLoading,
    reload: () => setAttempt((last) => last + 1),
  };
}
