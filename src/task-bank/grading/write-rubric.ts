import { z } from 'zod';
import { askJudge, type Judgement } from '../../llm/judgement.ts';
import { type Image, type Model, sections } from '../../llm/model.ts';
import { CATEGORIES, type Rubric, rubricSchema } from '../rubric.ts';
import type { TaskContent } from '../task.ts';
import { QUOTED_FILES, taskBrief } from './task-brief.ts';

const PROMPT_VERSION = 'rubric-2';

const SYSTEM = `You write the rubric by which professionals' work on one task will be graded.

${QUOTED_FILES}

Work the task out from its reference files first. Then write 2 to 8 criteria for each of these categories:
${CATEGORIES.map(({ name, points, asks }) => `- ${name} (${points} points): ${asks}`).join('\n')}

A criterion checks one thing that a grader can see in the deliverables, and asks for nothing that the task did not. \
In "expected", give the right figure or finding, with the tolerance that is fair, or else nothing. In "method", say how \
to check it and what earns part of the points. "weight" runs from 1 to 10, and shares out the category's points.`;

const text = z.string().trim().max(2_000);
const criteria = z
  .array(z.object({ description: text.min(1), expected: text, method: text, weight: z.int().min(1).max(10) }))
  .min(1)
  .max(10);

const KEYS = ['correctness', 'completeness', 'requirements', 'quality'];
const answerSchema = z.object(Object.fromEntries(KEYS.map((key, at) => [key, criteria.describe(CATEGORIES[at].name)])));

/** A model's rubric for the task, or why it wrote none. Rejects with `Outage` if the model cannot be reached. */
export function writeRubric(
  model: Model,
  task: TaskContent,
  references: { lines: string; images: Image[] },
  signal?: AbortSignal,
): Promise<Judgement<Rubric>> {
  const prompt = sections({ ...taskBrief(task), 'Reference files': references.lines });
  const question = { purpose: 'write_rubric', system: SYSTEM, prompt, images: references.images, signal };
  return askJudge(model, PROMPT_VERSION, async (ask) => rubricFrom(await ask({ ...question, schema: answerSchema })));
}

/** The model only weighs the criteria, so the categories come to 40, 20, 25 and 15 whatever its arithmetic. */
function rubricFrom(answer: z.output<typeof answerSchema>): Rubric {
  const criteria = CATEGORIES.flatMap(({ name: category, points }, at) => {
    const written = answer[KEYS[at]];
    const shares = apportion(
      points,
      written.map(({ weight }) => weight),
    );
    return written.map(({ description, expected, method }, place) => ({
      category,
      description,
      points: shares[place],
      expected: expected || undefined,
      method: method || undefined,
    }));
  });
  return rubricSchema.parse({ criteria });
}

/** Whole points, at least one each. Each further point goes to the criterion that is furthest below its share. */
function apportion(total: number, weights: number[]): number[] {
  const perWeight = total / weights.reduce((sum, weight) => sum + weight);
  const points = weights.map(() => 1);
  for (let given = weights.length; given < total; given++) {
    const owed = weights.map((weight, at) => weight * perWeight - points[at]);
    points[owed.indexOf(Math.max(...owed))]++;
  }
  return points;
}
