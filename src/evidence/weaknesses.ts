import { z } from 'zod';
import type { BoardView } from '../board/leaderboard/view.ts';
import { isEpisode, isRatedAt, NONE, scoreAt } from '../board/ledger/columns.ts';
import { Refusal } from '../core/errors.ts';
import { estimateMean, type MeanEstimate } from '../rating/mean-interval.ts';
import { FAILURES, type Failure } from './marks.ts';
import type { Breakdown, EvidenceStore } from './store.ts';
import { roleFor } from './visibility.ts';

/** The latest episodes that are looked at: the agent's own, and the field's. */
const [MOST_OWN, MOST_OTHERS] = [2_000, 10_000];
/** A mean of fewer would give away a rival's marks. */
const SMALLEST_FIELD = 5;
const [ROWS_LISTED, EPISODES_LISTED] = [20, 5];

const estimateSchema = z.object({
  value: z.number(),
  interval: z.tuple([z.number(), z.number()]).describe('95%.'),
  n: z.int().describe('Episodes.'),
});

const rowsSchema = z.array(
  z
    .object({
      name: z.string(),
      own: estimateSchema,
      field: estimateSchema.nullable().describe('Other agents, on the tasks that this one has done.'),
      behindBy: z.number().nullable().describe('Negative where it is ahead.'),
      isClear: z.boolean().describe('The two intervals do not overlap.'),
      episodes: z.array(z.int()).describe('Those where it lost most here, worst first.'),
    })
    .meta({ id: 'Weakness' }),
);

export const weaknessesSchema = z.object({
  episodes: z.int().describe("How many of the agent's were looked at."),
  categories: rowsSchema.describe("The share of each rubric category's points, from 0 to 100."),
  checks: rowsSchema.describe("Each check's score, from 0 to 100."),
  tasks: rowsSchema.describe('The score on each task.'),
  failures: rowsSchema.describe('The share of episodes with each kind of failure, from 0 to 100. Lower is better.'),
});

export type Weaknesses = z.output<typeof weaknessesSchema>;

interface Sample {
  number: number;
  isOwn: boolean;
  /** Repeats of one task by one worker resemble each other, so they count as one observation. */
  cluster: string;
  task?: string;
  score: number;
  breakdown?: Breakdown;
}

type Measured = Sample & { value: number };

/** Where an agent loses points against the field, worst first. Only its vendor and the operator may ask. */
export async function weaknessesOf(
  view: BoardView,
  store: Pick<EvidenceStore, 'breakdowns'>,
  agent: string,
): Promise<Weaknesses> {
  const index = view.agentIndex(agent);
  if (roleFor(view, agent) === 'public') throw new Refusal('forbidden', `Only the vendor of "${agent}" may see this.`);
  view.checkRateLimit();
  const samples = samplesOf(view, index);
  const breakdowns = await store.breakdowns(
    view.board,
    samples.map(({ number }) => number),
  );
  for (const sample of samples) {
    const breakdown = breakdowns.get(sample.number);
    // After a regrade, the old marks no longer explain the score.
    if (breakdown?.score === sample.score) sample.breakdown = breakdown;
  }
  return {
    episodes: samples.filter(({ isOwn }) => isOwn).length,
    categories: compare(samples, ({ breakdown }) =>
      (breakdown?.categories ?? [])
        .filter(({ outOf }) => outOf > 0)
        .map(({ name, points, outOf }) => [name, 100 * Math.min(1, Math.max(0, points / outOf))]),
    ),
    checks: compare(samples, ({ breakdown }) => (breakdown?.checks ?? []).map(({ name, score }) => [name, score])),
    tasks: compare(samples, ({ task, score }) => (task === undefined ? [] : [[task, score]]), { smallestField: 1 }),
    failures: compare(
      samples,
      ({ breakdown }) =>
        Object.entries(breakdown?.failures ?? {}).map(([kind, found]) => [FAILURES[kind as Failure], found ? 100 : 0]),
      { best: 0 },
    ).filter(({ own }) => own.value > 0),
  };
}

function samplesOf({ data: { columns, tasks }, sequence }: BoardView, agent: number): Sample[] {
  const latest = (most: number, isWanted: (number: number) => boolean): number[] => {
    const numbers: number[] = [];
    for (let number = sequence; number > 0 && numbers.length < most; number--)
      if (isEpisode(columns, number) && isRatedAt(columns, number, sequence) && isWanted(number)) numbers.push(number);
    return numbers;
  };
  const own = latest(MOST_OWN, (number) => columns.agent[number] === agent);
  const done = new Set(own.map((number) => columns.task[number]));
  const others = latest(MOST_OTHERS, (number) => columns.agent[number] !== agent && done.has(columns.task[number]));
  return [...own, ...others].map((number) => {
    const task = columns.task[number];
    return {
      number,
      isOwn: columns.agent[number] === agent,
      cluster: task === NONE ? String(number) : `${columns.agent[number]} ${columns.worker[number]} ${task}`,
      task: tasks[task],
      score: scoreAt(columns, number, sequence),
    };
  });
}

function grouped<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

const meanOf = (values: Measured[]): number => values.reduce((sum, { value }) => sum + value, 0) / values.length;

const estimate = (values: Measured[]): MeanEstimate | null =>
  estimateMean([...grouped(values, ({ cluster }) => cluster).values()], ({ value }) => value, [0, 100]);

function compare(
  samples: Sample[],
  measure: (sample: Sample) => [name: string, value: number][],
  { best = 100, smallestField = SMALLEST_FIELD } = {},
): Weaknesses['tasks'] {
  const loss = (value: number): number => Math.abs(best - value);
  const measured = samples.flatMap((sample) =>
    [...new Map(measure(sample))].map(([name, value]) => ({ ...sample, name, value })),
  );
  const rows = [...grouped(measured, ({ name }) => name)].flatMap(([name, values]) => {
    const own = values.filter(({ isOwn }) => isOwn);
    const others = values.filter(({ isOwn }) => !isOwn);
    if (own.length === 0) return [];
    const field = others.length >= smallestField ? others : [];
    const lost = loss(meanOf(own));
    return { name, own, field, lost, behindBy: field.length > 0 ? lost - loss(meanOf(field)) : null };
  });
  // A row with no field comes between those that are behind and those that are ahead.
  rows.sort((a, b) => (b.behindBy ?? 0) - (a.behindBy ?? 0) || b.lost - a.lost);
  return rows.slice(0, ROWS_LISTED).map(({ name, behindBy, ...values }) => {
    const [own, field] = [estimate(values.own) as MeanEstimate, estimate(values.field)];
    const worst = values.own.filter(({ value }) => loss(value) > 0).sort((a, b) => loss(b.value) - loss(a.value));
    return {
      name,
      own,
      field,
      behindBy,
      isClear: field !== null && (own.interval[1] < field.interval[0] || field.interval[1] < own.interval[0]),
      episodes: worst.slice(0, EPISODES_LISTED).map(({ number }) => number),
    };
  });
}
