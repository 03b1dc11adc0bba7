import type { CostAndTime, MeanEffort } from '../../../../src/board/leaderboard/answers/cost.ts';
import type { Measure as MeasureName } from '../../../../src/board/leaderboard/jobs/effort.ts';
import { vendorMarks } from '../../../../src/http/pages.ts';

export interface Measure {
  name: MeasureName;
  title: string;
  /** As in "its mean …". */
  noun: string;
  unit: string;
  /** As in "no agent is …". */
  better: string;
  format(value: number): string;
  formatTick(value: number): string;
}

/** An agent whose episodes carry the measure on show. */
export type Point = CostAndTime['entries'][number] & { effort: MeanEffort };

export const caveatsOf = (point: Point): string[] => [
  ...vendorMarks(point),
  ...(point.provisional ? ['provisional'] : []),
];

const rounded = (value: number): string =>
  value.toLocaleString('en-US', { maximumSignificantDigits: 3, notation: value < 1e6 ? 'standard' : 'compact' });

const compact = (value: number): string =>
  value.toLocaleString('en-US', { maximumSignificantDigits: 3, notation: 'compact' });

const dollars = (value: number): string => `$${value >= 0.1 && value < 100 ? value.toFixed(2) : rounded(value)}`;

export const MEASURES: Measure[] = [
  {
    name: 'costUsd',
    title: 'Cost',
    noun: 'cost',
    unit: 'US$',
    better: 'cheaper',
    format: dollars,
    formatTick: (value) => (value > 0 && value < 1 ? dollars(value) : `$${compact(value)}`),
  },
  {
    name: 'minutes',
    title: 'Time',
    noun: 'time',
    unit: 'minutes',
    better: 'quicker',
    format: (value) => `${rounded(value)} min`,
    formatTick: compact,
  },
  {
    name: 'tokens',
    title: 'Tokens',
    noun: 'token count',
    unit: 'tokens',
    better: 'lighter on tokens',
    format: rounded,
    formatTick: compact,
  },
];
