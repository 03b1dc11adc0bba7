import { z } from 'zod';
import { label, prose } from '../../board/episodes/fields.ts';
import { type Fault, Refusal } from '../../core/errors.ts';
import { STUDY_LIMITS } from './limits.ts';

export const MOMENTS = ['before', 'after'] as const;
export type SurveyMoment = (typeof MOMENTS)[number];

const options = z.array(label).min(2, 'needs at least two options').max(20);

export const questionSchema = z
  .strictObject({
    id: z.string('is required').regex(/^[a-z][a-z0-9_-]{0,63}$/, 'must be lower-case letters, digits, - and _'),
    text: prose,
    when: z.enum([...MOMENTS, 'both']).default('both'),
    scale: options.optional().describe('Ordered options, counted from 1. Their change is reported.'),
    choices: options.optional().describe('Options with no order. With neither, the answer is free text.'),
    optional: z.boolean().default(false),
  })
  .refine(({ scale, choices }) => !(scale && choices), 'can have a scale or choices, not both');

export const surveySchema = z.array(questionSchema).max(STUDY_LIMITS.questions);

export const answersSchema = z
  .preprocess(
    // Check the length first, or zod would report an error for every item of a huge list.
    (answers, context) => {
      if (typeof answers === 'object' && Object.keys(answers ?? {}).length > STUDY_LIMITS.questions)
        context.addIssue(`must be at most ${STUDY_LIMITS.questions} answers`);
      return answers;
    },
    z.record(z.string().max(64), z.union([z.int(), prose])),
  )
  .describe("By question id: an option's number, from 1, or free text.");

export type SurveyQuestion = z.output<typeof questionSchema>;
export type Answers = z.output<typeof answersSchema>;

const HOW_MUCH = ['Not at all', 'A little', 'Somewhat', 'Quite a lot', 'Very much'];
const HUMAN_AGENCY_SCALE = [
  'H1: the agent does it alone',
  'H2: the agent does it, with a little input from me',
  'H3: we are equal partners',
  'H4: the agent needs my input to get it done',
  'H5: the agent needs me throughout',
];

/** The topics of the CollabSkill study's surveys. */
export const STANDARD_SURVEY: SurveyQuestion[] = surveySchema.parse([
  {
    id: 'model-familiarity',
    when: 'before',
    text: 'How familiar are you with AI chat assistants?',
    scale: HOW_MUCH,
  },
  {
    id: 'agent-familiarity',
    text: 'How familiar are you with AI agents, which open files and carry out steps for you?',
    scale: HOW_MUCH,
  },
  { id: 'trust', text: 'How much do you trust an AI agent to get your kind of work right?', scale: HOW_MUCH },
  { id: 'delegation', text: 'How willing are you to hand parts of your work to an AI agent?', scale: HOW_MUCH },
  {
    id: 'agency-possible',
    text: 'Think of a typical task in your job. How could you and an AI agent share it today?',
    scale: HUMAN_AGENCY_SCALE,
  },
  { id: 'agency-wanted', text: 'How would you like to share that task with an AI agent?', scale: HUMAN_AGENCY_SCALE },
  { id: 'comments', when: 'after', text: 'Is there anything else that you would like to tell us?', optional: true },
]);

export const askedAt = (survey: SurveyQuestion[], moment: SurveyMoment): SurveyQuestion[] =>
  survey.filter(({ when }) => when === moment || when === 'both');

/** The answers to these questions alone. */
export function checkAnswers(questions: SurveyQuestion[], given: Answers): Answers {
  const answers = new Map(Object.entries(given));
  const faults = questions.flatMap((question): Fault[] => {
    const message = faultIn(question, answers.get(question.id));
    return message ? [{ field: question.id, message }] : [];
  });
  if (faults.length > 0) throw Refusal.of('invalid', faults);
  return Object.fromEntries([...answers].filter(([id]) => questions.some((question) => question.id === id)));
}

function faultIn(
  { scale, choices, optional }: SurveyQuestion,
  answer: Answers[string] | undefined,
): string | undefined {
  if (answer === undefined) return optional ? undefined : 'needs an answer';
  const count = (scale ?? choices)?.length;
  if (!count) return typeof answer === 'string' ? undefined : 'must be text';
  return typeof answer === 'number' && answer >= 1 && answer <= count ? undefined : `must be from 1 to ${count}`;
}
