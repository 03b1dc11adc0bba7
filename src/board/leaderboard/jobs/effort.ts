import { z } from 'zod';
import { isRatedAt, type LedgerData, scoreAt } from '../../ledger/columns.ts';
import { type Filter, selectEpisodes } from '../selection.ts';

const POINTS = 300;

const measureSchema = z
  .object({
    n: z.int().describe('Rated episodes that carry this measure.'),
    mean: z.number(),
    meanScore: z.number(),
    points: z
      .array(z.object({ number: z.int(), value: z.number(), score: z.number() }))
      .describe(`The latest ${POINTS}.`),
  })
  .meta({ id: 'EffortMeasure' });

export const effortSchema = z.object({ costUsd: measureSchema.nullable(), minutes: measureSchema.nullable() });

export type EffortMeasure = z.output<typeof measureSchema>;

/** An agent's scores against cost and against time. */
export function measureEffort({ columns }: LedgerData, sequence: number, agent: number): z.output<typeof effortSchema> {
  const against = (column: Float32Array): EffortMeasure | null => {
    const points: EffortMeasure['points'] = [];
    let [n, total, totalScore] = [0, 0, 0];
    for (let number = sequence; number >= 1; number--) {
      if (columns.agent[number] !== agent || Number.isNaN(column[number]) || !isRatedAt(columns, number, sequence))
        continue;
      const score = scoreAt(columns, number, sequence);
      n++;
      total += column[number];
      totalScore += score;
      if (n <= POINTS) points.push({ number, value: significant(column[number]), score });
    }
    return n === 0 ? null : { n, mean: significant(total / n), meanScore: totalScore / n, points };
  };
  return { costUsd: against(columns.costUsd), minutes: against(columns.minutes) };
}

export type Measure = 'costUsd' | 'minutes' | 'tokens';

/** By agent index: how many of its rated episodes under the filter carry each measure, and their mean. */
export function averageEffort(
  data: LedgerData,
  sequence: number,
  filter: Filter,
): Record<Measure, { n: number; mean: number }[]> {
  const episodes = selectEpisodes(data, sequence, filter);
  const average = (column: Float32Array): { n: number; mean: number }[] => {
    const sums = data.agents.map(() => ({ n: 0, total: 0 }));
    for (const number of episodes) {
      if (Number.isNaN(column[number])) continue;
      const sum = sums[data.columns.agent[number]];
      sum.n++;
      sum.total += column[number];
    }
    return sums.map(({ n, total }) => ({ n, mean: significant(total / n) }));
  };
  const { costUsd, minutes, tokens } = data.columns;
  return { costUsd: average(costUsd), minutes: average(minutes), tokens: average(tokens) };
}

/** Rounds to the six digits of single precision, in which the columns store effort. The ledger has the exact values. */
const significant = (value: number): number => Number(value.toPrecision(6));
