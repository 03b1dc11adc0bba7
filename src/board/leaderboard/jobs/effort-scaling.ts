import { z } from 'zod';
import { estimateMean, type MeanEstimate } from '../../../rating/mean-interval.ts';
import { curvesAt, isRatedAt, type LedgerData, NONE } from '../../ledger/columns.ts';
import { type Filter, matcherFor, selectSolo } from '../selection.ts';

const ROUNDS_SHOWN = 50;
const SCORES = [0, 100] as const;

const meanSchema = z.object({
  value: z.number(),
  interval: z.tuple([z.number(), z.number()]).describe('95%. Episodes on one task count as one observation.'),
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

const firstDraftOf = (utility: number[]): number => utility.find((value) => value > 0) ?? 0;

function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!groups.has(key)) groups.set(key, []);
  groups.get(key)?.push(item);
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

  // Episodes on one task resemble each other. One that names no task is a group of its own, under its number.
  const curvesByTask = new Map<string | number, number[][]>();
  const active: number[] = [];
  for (const { episode, utility } of curvesAt(data.curves, sequence, isWanted)) {
    addTo(curvesByTask, columns.task[episode] === NONE ? episode : data.tasks[columns.task[episode]], utility);
    for (let at = 0; at < Math.min(ROUNDS_SHOWN, utility.length); at++) active[at] = (active[at] ?? 0) + 1;
  }
  if (curvesByTask.size === 0) return null;

  const soloByTask = new Map<string, number[]>();
  for (const alone of selectSolo(data, sequence, filter))
    if (alone.agent === data.agents[agent] && curvesByTask.has(alone.task)) addTo(soloByTask, alone.task, alone.score);

  const curves = [...curvesByTask.values()];
  const mean = (measure: (utility: number[]) => number): MeanEstimate =>
    estimateMean(curves, measure, SCORES) as MeanEstimate;
  return {
    curve: active.map((count, at) => ({
      round: at + 1,
      ...mean((utility) => utility[Math.min(at, utility.length - 1)]),
      active: count,
    })),
    firstDraft: mean(firstDraftOf),
    overallUtility: mean((utility) => Math.max(...utility)),
    refinementGain: mean((utility) => Math.max(...utility) - firstDraftOf(utility)),
    solo: estimateMean([...soloByTask.values()], (score) => score, SCORES),
  };
}
