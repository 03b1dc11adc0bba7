import fc from 'fast-check';
import { expect } from 'vitest';

/** Arbitraries, and then what must hold of their values. */
export const holds = (...property) => fc.assert(fc.property(...property), { seed: 4, numRuns: 300 });

/** The same for what is asynchronous or slow, with the number of runs first. */
export function holdsFor(numRuns, ...property) {
  const predicate = property.pop();
  return fc.assert(
    fc.asyncProperty(...property, async (...values) => predicate(...values)),
    { seed: 4, numRuns },
  );
}

export const madeOf = (pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 24 });

/** Text that needs quoting in every format, with no space at either end. */
export const awkward = madeOf([...'a é,;|"\'\\\n\t{}[]<>&#=', 'None']).map((text) => `x${text}x`);

/** The text with one stretch of it replaced. */
export const withTypo = (text) =>
  fc
    .tuple(
      fc.nat(text.length),
      fc.nat(12),
      madeOf('a1-.,"\'\t\n{}[]=').map((junk) => junk.slice(0, 3)),
    )
    .map(([at, cut, junk]) => text.slice(0, at) + junk + text.slice(at + cut));

const pathsIn = (value) =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, child]) => [[key], ...pathsIn(child).map((path) => [key, ...path])])
    : [];

/** A copy of the JSON value with one of its parts, at any depth, left out or replaced. */
export const spoilt = (value) =>
  fc
    .tuple(
      fc.constantFrom(...pathsIn(value)),
      fc.oneof(fc.constantFrom(undefined, null, '', -1, [], {}), fc.jsonValue()),
    )
    .map(([path, junk]) => {
      const copy = structuredClone(value);
      path.slice(0, -1).reduce((part, key) => part[key], copy)[path.at(-1)] = junk;
      return JSON.parse(JSON.stringify(copy));
    });

/** It gives a value, or an error of our own that says where the fault is. A TypeError or the like is a slip. */
export function readsOrNames(place, read) {
  try {
    read();
  } catch (error) {
    expect(error).toMatchObject({ name: 'Error', message: expect.stringContaining(place) });
  }
}
