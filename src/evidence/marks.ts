import { z } from 'zod';
import { label } from '../board/episodes/fields.ts';

const MOST_PARTS = 50;

/** A task's check counts as one part, since the names of its own parts can give away the answer. */
export const TASK_CHECK = "The task's check";

/** The first four are read from a log, and the rest are a judge's labels. */
export const FAILURES = {
  undelivered: 'Delivered nothing',
  outOfSteps: 'Ran out of steps',
  outOfTime: 'Ran out of time',
  crashed: 'The agent failed or left',
  communication: 'Communication',
  situationalAwareness: 'Situational awareness',
  planning: 'Planning',
  environmentUse: 'Use of the environment',
  personalisation: 'Personalisation',
};

export type Failure = keyof typeof FAILURES;

const failureSchema = z.enum(Object.keys(FAILURES) as Failure[]);
const points = z.number().min(-1e6).max(1e6);

export const categoriesSchema = z
  .array(z.object({ name: label, points, outOf: points.min(0).describe('0 for a category that only has penalties.') }))
  .max(MOST_PARTS);

export const checksSchema = z.array(z.object({ name: label, score: z.number().min(0).max(100) })).max(MOST_PARTS);

/** How an episode's score came about. Its vendor sees all but `notes` and `details`. */
export const marksSchema = z.strictObject({
  categories: categoriesSchema.default([]),
  checks: checksSchema.default([]),
  failures: z
    .partialRecord(failureSchema, z.boolean())
    .default({})
    .describe('Each kind that was looked for, and whether it was found.'),
  notes: z.string().optional(),
  details: z.unknown().optional(),
});

export type Marks = z.output<typeof marksSchema>;
export type Category = Marks['categories'][number];

/** Adds up the points by category, and so leaves out the criteria. With several graders it takes their mean. */
export function pointsByCategory(
  criteria: { category?: string; points: number }[],
  graders: { points: number }[][],
): Category[] {
  const categories = new Map<string, Category>();
  for (const [at, criterion] of criteria.entries()) {
    const own = label.safeParse(criterion.category).data;
    const name = own && (categories.has(own) || categories.size < MOST_PARTS - 1) ? own : 'Other';
    const category = categories.get(name) ?? { name, points: 0, outOf: 0 };
    category.points += graders.reduce((sum, marks) => sum + marks[at].points, 0) / graders.length;
    category.outOf += Math.max(0, criterion.points);
    categories.set(name, category);
  }
  return [...categories.values()];
}
