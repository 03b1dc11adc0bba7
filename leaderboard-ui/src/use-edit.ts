import { useEffect } from 'preact/hooks';
import { FieldError } from './errors.ts';
import { isSame, merge } from './merge.ts';
import { useKept } from './use-kept.ts';

export interface Edit<T> {
  /** What the form shows. */
  value: T;
  hasChanges: boolean;
  change(changes: Partial<T>): void;
  discard(): void;
  /**
   * Merges the changes into `latest`, just read from the service, and hands the result to `write`. If someone else has
   * changed the same field, it marks that field and writes nothing. Saving again then replaces their value.
   */
  save<Result>(latest: T, write: (merged: T) => Promise<Result>): Promise<Result>;
}

/**
 * Changes to something that others may change too. They are kept, with what they were based on, until they are saved.
 *
 * @example
 * const edit = useEdit(`console study ${id}`, study.definition);
 * const { definition, revision } = await api.get();
 * await edit.save(definition, (merged) => api.update(merged, revision));
 */
export function useEdit<T extends object>(key: string, saved: T): Edit<T> {
  const [kept, setKept, discard] = useKept<{ base: T; mine: T } | undefined>(key, undefined);
  const hasChanges = kept !== undefined && !isSame(kept.mine, saved);
  // They were saved, but the tab closed before it heard so.
  useEffect(() => void (kept && !hasChanges && discard()), [key]);

  const change = (changes: Partial<T>): void =>
    setKept((last) => {
      const { base, mine } = last && !isSame(last.mine, saved) ? last : { base: saved, mine: saved };
      return { base, mine: { ...mine, ...changes } };
    });

  const save: Edit<T>['save'] = async (latest, write) => {
    const { base, mine } = kept ?? { base: saved, mine: saved };
    const { merged, clashes } = merge(base, mine, latest);
    if (clashes.length > 0) {
      setKept((last) => ({ base: latest, mine: merge(mine, last?.mine ?? mine, merged).merged }));
      throw new FieldError(clashes);
    }
    const result = await write(merged);
    // What was typed while it was being saved stays.
    setKept((last) => (last && !isSame(last.mine, mine) ? { base: mine, mine: last.mine } : undefined));
    return result;
  };

  return { value: kept?.mine ?? saved, hasChanges, change, discard, save };
}
