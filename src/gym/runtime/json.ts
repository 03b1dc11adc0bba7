export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };

/** A deep copy that nobody can change, and that is exactly what a log gives back. */
export const frozenCopy = <Value>(value: Value): Value => freezeDeeply(JSON.parse(JSON.stringify(value)));

function freezeDeeply<Value>(value: Value): Value {
  if (typeof value === 'object') for (const key in value) freezeDeeply(value[key]);
  return Object.freeze(value);
}
