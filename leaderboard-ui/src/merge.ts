import type { FieldFault } from './errors.ts';

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const sorted = (_: string, value: unknown): unknown =>
  isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a, sorted) === JSON.stringify(b, sorted);

/** Items are matched by position only where their ids show that none has moved. */
const idsOf = (list: unknown): unknown[] | undefined =>
  Array.isArray(list) && list.every((item) => item?.id) ? list.map(({ id }) => id) : undefined;

/**
 * Joins two edits of one JSON value, field by field. Where both changed a field, `mine` is kept and the field is a clash.
 *
 * @example
 * merge({ a: 1, b: 1 }, { a: 2, b: 1 }, { a: 1, b: 3 }); // { merged: { a: 2, b: 3 }, clashes: [] }
 */
export function merge<T>(original: T, edited: T, latest: T): { merged: T; clashes: FieldFault[] } {
  const clashes: FieldFault[] = [];
  const join = (base: unknown, mine: unknown, theirs: unknown, path: string[]): unknown => {
    if (isSame(base, mine)) return theirs;
    if (isSame(base, theirs) || isSame(mine, theirs)) return mine;

    const inner = (name: string): unknown =>
      join((base as Fields)[name], (mine as Fields)[name], (theirs as Fields)[name], [...path, name]);
    if (isFields(base) && isFields(mine) && isFields(theirs))
      return Object.fromEntries(Object.keys({ ...theirs, ...mine }).map((name) => [name, inner(name)]));
    const ids = idsOf(base);
    if (ids && isSame(ids, idsOf(mine)) && isSame(ids, idsOf(theirs))) return ids.map((_, at) => inner(String(at)));

    const isShort = ['string', 'number'].includes(typeof theirs) && /^.{1,60}$/.test(String(theirs));
    const message = `has been changed${isShort ? ` to “${theirs}”` : ''} by someone else. Save again to replace that, or discard your changes`;
    clashes.push({ field: path.join('.'), message });
    return mine;
  };
  return { merged: join(original, edited, latest, []) as T, clashes };
}
