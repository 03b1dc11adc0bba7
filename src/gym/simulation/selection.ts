import type { Environment } from '../runtime/environment.ts';
import type { NumberedCase } from './play-case.ts';

export interface Selection {
  /** Case numbers, without the end. */
  range?: [start: number, end: number];
  /** Counted from 1. */
  shard?: [index: number, count: number];
}

/** Reads `START:END`, of which either may be left out. Undefined if it is no such range. */
export function rangeIn(text: string): Selection['range'] {
  const [, start, end] = /^(\d*):(\d*)$/.exec(text) ?? [];
  const range: Selection['range'] = [Number(start), end === '' ? Number.POSITIVE_INFINITY : Number(end)];
  return range[0] < range[1] ? range : undefined;
}

export function selectCases(environment: Environment, { range, shard }: Selection): NumberedCase[] {
  const all = environment.cases.map((item, position) => ({ item, number: environment.numberOf?.(item) ?? position }));
  const [[start, end], [index, count]] = [range ?? [0, Number.POSITIVE_INFINITY], shard ?? [1, 1]];
  const inRange = all.filter(({ number }) => number >= start && number < end);
  if (inRange.length === 0)
    throw new Error(`No case is in that range. They run from ${all[0].number} to ${all.at(-1)?.number}.`);
  return inRange.filter(({ number }) => number % count === index - 1);
}
