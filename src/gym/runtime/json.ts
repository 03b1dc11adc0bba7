export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };

/** A deep copy that nobody can change, and that is exactly what a log gives back. */
export const frozenCopy = <Value>(value: Value): Value =>
  JSON.parse(JSON.stringify(value), (_, part: unknown) => Object.freeze(part));
