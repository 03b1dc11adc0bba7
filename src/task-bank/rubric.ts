import { z } from 'zod';
import { Refusal } from '../core/errors.ts';

export const MOST_CRITERIA = 300;
const text = z.string('must be text').trim().max(10_000, 'is longer than 10000 characters');

const criterionSchema = z.strictObject({
  category: text.optional(),
  description: text.min(1, 'is empty'),
  points: z
    .number('must be a number from -1000 to 1000')
    .min(-1000)
    .max(1000)
    .refine((points) => points !== 0, 'cannot be 0')
    .describe('Negative for a penalty, which applies when the description is true of the work.'),
  expected: text.optional().describe('The right answer, where there is one.'),
  method: text.optional().describe('How to check it.'),
});

export const rubricSchema = z
  .strictObject({
    partialCredit: z.boolean().default(true).describe('If false, a criterion gives all of its points or none.'),
    criteria: z
      .array(criterionSchema)
      .max(MOST_CRITERIA, `has more than ${MOST_CRITERIA} criteria`)
      .refine((criteria) => criteria.some(({ points }) => points > 0), 'needs a criterion with positive points'),
  })
  .meta({ id: 'Rubric' });

export const markSchema = z.strictObject({ points: z.number(), evidence: text.default('') }).meta({ id: 'Mark' });

export const draftRubricSchema = z.object({
  ...rubricSchema.shape,
  origin: z.enum(['task', 'generated', 'operator', 'standard']),
  model: z.string().optional().describe('The model that wrote it, or its first draft.'),
  promptVersion: z.string().optional(),
});

export const taskRubricSchema = draftRubricSchema
  .extend({ frozen: z.boolean().describe('A draft is frozen when it is approved or first used.') })
  .meta({ id: 'GradingRubric' });

export type Criterion = z.output<typeof criterionSchema>;
export type Rubric = z.output<typeof rubricSchema>;
/** What a judge or an operator gives for one criterion. Marks are in the order of the criteria. */
export type Mark = z.output<typeof markSchema>;
export type DraftRubric = z.output<typeof draftRubricSchema>;
/** The rubric of one version of a task. */
export type TaskRubric = z.output<typeof taskRubricSchema>;

/** The paper's four categories. */
export const CATEGORIES = [
  { name: 'Correctness and accuracy', points: 40, asks: 'The facts, figures and conclusions are right.' },
  { name: 'Completeness', points: 20, asks: 'Every part of the work that was asked for is there.' },
  { name: 'Task requirements', points: 25, asks: 'The stated formats, constraints and instructions are followed.' },
  { name: 'Technical quality', points: 15, asks: 'The work is clear, well made and ready for its reader.' },
] as const;

/** For a task that has no rubric, when no model writes one. */
export const STANDARD_RUBRIC: DraftRubric = {
  origin: 'standard',
  partialCredit: true,
  criteria: CATEGORIES.map(({ name, points, asks }) => ({ category: name, description: asks, points })),
};

export const ownRubric = ({ rubric }: { rubric?: Rubric }): TaskRubric | null =>
  rubric ? { ...rubric, origin: 'task', frozen: true } : null;

/** Why a criterion cannot be given these points. */
export function markFault({ partialCredit }: Rubric, criterion: Criterion, points: number): string | undefined {
  const [low, high] = [Math.min(0, criterion.points), Math.max(0, criterion.points)];
  if (!partialCredit) return points === low || points === high ? undefined : `must be ${low} or ${high}`;
  return low <= points && points <= high ? undefined : `must be from ${low} to ${high}`;
}

/** From 0 to 100: the points given, less penalties, as a share of the points on offer. */
export function scoreMarks(rubric: Rubric, marks: Pick<Mark, 'points'>[]): number {
  const { criteria } = rubric;
  if (marks.length !== criteria.length) {
    const message = `must have one mark for each of the ${criteria.length} criteria, not ${marks.length}`;
    throw Refusal.of('invalid', [{ field: 'marks', message }]);
  }
  const faults = marks.flatMap(({ points }, at) => {
    const message = markFault(rubric, criteria[at], points);
    return message ? { field: `marks.${at}.points`, message } : [];
  });
  if (faults.length > 0) throw Refusal.of('invalid', faults);

  const given = marks.reduce((sum, { points }) => sum + points, 0);
  const offered = criteria.reduce((sum, { points }) => sum + Math.max(0, points), 0);
  return Math.min(100, Math.max(0, (100 * given) / offered));
}
