import { z } from 'zod';
import type { SurveyMoment, SurveyQuestion } from '../studies/surveys.ts';
import { type Snapshot, skillsIn, type Worker } from './snapshot.ts';
import { correlationSchema, meanOf, spearman, standardError } from './statistics.ts';

const measureSchema = z.object({
  n: z.int(),
  mean: z.number().nullable(),
  standardError: z.number().nullable(),
  withSkill: correlationSchema,
});

export const surveyReportSchema = z
  .object({
    scales: z.array(
      z.object({
        id: z.string(),
        text: z.string(),
        points: z.int(),
        before: measureSchema,
        after: measureSchema,
        change: measureSchema.describe('After less before, among those who answered both.'),
      }),
    ),
    others: z.array(
      z.object({ id: z.string(), text: z.string(), answers: z.array(z.object({ text: z.string(), n: z.int() })) }),
    ),
  })
  .meta({ id: 'SurveyReport' });

export type SurveyReport = z.output<typeof surveyReportSchema>;

export async function reportSurveys(snapshot: Snapshot): Promise<SurveyReport> {
  const { included, study } = snapshot;
  const skills = await skillsIn(snapshot);

  /** `answerOf` gives NaN for a worker who did not answer. */
  const measure = (answerOf: (worker: Worker) => number): z.output<typeof measureSchema> => {
    const answered = included.filter((worker) => !Number.isNaN(answerOf(worker)));
    const values = answered.map(answerOf);
    const rated = answered.filter(({ pseudonym }) => skills.has(pseudonym));
    const withSkill = spearman(rated.map((worker) => [answerOf(worker), skills.get(worker.pseudonym) as number]));
    return { n: values.length, mean: meanOf(values), standardError: standardError(values), withSkill };
  };

  const { survey } = study.definition;
  const scales = survey.flatMap(({ id, text, scale }) => {
    if (!scale) return [];
    const at = (moment: SurveyMoment, { answers }: Worker): number => Number(answers[moment]?.[id]);
    return {
      id,
      text,
      points: scale.length,
      before: measure((worker) => at('before', worker)),
      after: measure((worker) => at('after', worker)),
      change: measure((worker) => at('after', worker) - at('before', worker)),
    };
  });
  return { scales, others: survey.filter(({ scale }) => !scale).map((question) => tally(question, included)) };
}

function tally({ id, text, choices, when }: SurveyQuestion, workers: Worker[]): SurveyReport['others'][number] {
  const counts = new Map<string, number>();
  for (const [moment, answers] of workers.flatMap((worker) => Object.entries(worker.answers))) {
    if (!Object.hasOwn(answers, id)) continue;
    const answer = choices?.[Number(answers[id]) - 1] ?? String(answers[id]);
    const key = when === 'both' ? `${answer} (${moment})` : answer;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return { id, text, answers: [...counts].map(([answer, n]) => ({ text: answer, n })).sort((a, b) => b.n - a.n) };
}
