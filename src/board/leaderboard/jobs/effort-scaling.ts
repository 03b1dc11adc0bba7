import { z } from 'zod';
import { Z_95 } from '../../../rating/calibrated/normal.ts';
import { curvesAt, isRatedAt, type LedgerData, NONE } from '../../ledger/columns.ts';
import { type Filter, matcherFor, selectSolo } from '../selection.ts';

const ROUNDS_SHOWN = 50;

const meanSchema = z.object({
  value: z.number(),
  interval: z.tuple([z.number(), z.number()]).describe('95%, from the standard error of the mean.'),
  n: z.int(),
});

export const effortScalingSchema = z
  .object({
    curve: z
      .array(meanSchema.extend({ round: z.int(), active: z.int().describe('Episodes that lasted this long.') }))
      .describe(
        `The mean score after each of the first ${ROUNDS_SHOWN} rounds. An episode that is over keeps its last.`,
      ),
    firstDraft: meanSchema.describe('The first score above 0.'),
    overallUtility: meanSchema.describe('The best score of any round.'),
    refinementGain: meanSchema.describe('The best score minus the first draft.'),
    solo: meanSchema.nullable().describe('The score of the agent alone, on the same tasks.'),
  })
  .meta({ id: 'EffortScaling' });

export type EffortScaling = z.output<typeof effortScalingSchema>;

/** A mean of scores, which holds none of them. */
class Mean {
  #n = 0;
  #mean = 0;
  #squares = 0;

  add(score: number): void {
    const step = score - this.#mean;
    this.#mean += step / ++this.#n;
    this.#squares += step * (score - this.#mean);
  }

  get figure(): z.output<typeof meanSchema> {
    const [value, n] = [this.#mean, this.#n];
    const margin = n > 1 ? Z_95 * Math.sqrt(this.#squares / (n - 1) / n) : 0;
    return { value, interval: [Math.max(0, value - margin), Math.min(100, value + margin)], n };
  }
}

/** How an agent's work improves as its workers spend more rounds on it. */
export function measureEffortScaling(
  data: LedgerData,
  sequence: number,
  agent: number,
  filter: Filter,
): EffortScaling | null {
  const { columns } = data;
  const matches = matcherFor(data, filter);
  const isWanted = (episode: number): boolean =>
    columns.agent[episode] === agent && isRatedAt(columns, episode, sequence) && matches(episode);

  const points = Array.from({ length: ROUNDS_SHOWN }, () => ({ mean: new Mean(), active: 0 }));
  const [first, best, gain, solo] = [new Mean(), new Mean(), new Mean(), new Mean()];
  const tasks = new Set<string>();
  for (const { episode, utility } of curvesAt(data.curves, sequence, isWanted)) {
    for (const [round, point] of points.entries()) {
      point.mean.add(utility[Math.min(round, utility.length - 1)]);
      if (round < utility.length) point.active++;
    }
    const [firstDraft, highest] = [utility.find((value) => value > 0) ?? 0, Math.max(...utility)];
    first.add(firstDraft);
    best.add(highest);
    gain.add(highest - firstDraft);
    if (columns.task[episode] !== NONE) tasks.add(data.tasks[columns.task[episode]]);
  }
  if (points[0].active === 0) return null;

  for (const alone of selectSolo(data, sequence, filter))
    if (alone.agent === data.agents[agent] && tasks.has(alone.task)) solo.add(alone.score);
  return {
    curve: points.flatMap(({ mean, active }, at) => (active > 0 ? { round: at + 1, ...mean.figure, active } : [])),
    firstDraft: first.figure,
    overallUtility: best.figure,
    refinementGain: gain.figure,
    solo: solo.figure.n > 0 ? solo.figure : null,
  };
}
