import { z } from 'zod';
import { markSchema } from '../rubric.ts';

const asked = { model: z.string(), promptVersion: z.string() };

export const verdictSchema = z
  .discriminatedUnion('kind', [
    z.object({
      kind: z.literal('scored'),
      ...asked,
      score: z.number(),
      marks: z.array(markSchema),
      notShown: z.array(z.string()).optional().describe('Reference files that the judge did without.'),
    }),
    z.object({ kind: z.literal('failed'), ...asked, message: z.string(), reply: z.string() }),
  ])
  .meta({ id: 'Verdict' });

const gradeOutcomeSchema = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('graded'), score: z.number(), verdicts: z.array(verdictSchema) }),
    z
      .object({ kind: z.literal('undelivered'), score: z.literal(0), verdicts: z.array(verdictSchema) })
      .describe('Every file is blank.'),
    z.object({
      kind: z.literal('needs-operator'),
      reason: z.enum(['no-judges', 'no-rubric', 'unreadable', 'too-large', 'judge-failed', 'disagreement']),
      message: z.string(),
      verdicts: z.array(verdictSchema),
    }),
  ])
  .meta({ id: 'GradeOutcome' });

/** One judge's `Judgement` of one submission, as studies, verdict files and the API hold it. It is never asked for again. */
export type Verdict = z.output<typeof verdictSchema>;
export type GradeOutcome = z.output<typeof gradeOutcomeSchema>;

/** A judge who is asked again replaces their earlier verdict. */
export const withVerdict = (verdicts: Verdict[], verdict: Verdict): Verdict[] => [
  ...verdicts.filter(({ model }) => model !== verdict.model),
  verdict,
];
