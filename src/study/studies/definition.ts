import { z } from 'zod';
import { agentId, label } from '../../board/episodes/fields.ts';
import { boardId } from '../../board/ledger/board.ts';
import { PAIRINGS } from '../../rating/pairing/choose-agent.ts';
import { STUDY_LIMITS } from './limits.ts';
import { STANDARD_SURVEY, surveySchema } from './surveys.ts';

const required = { error: ({ input }: { input?: unknown }) => (input === undefined ? 'is required' : undefined) };

const passage = z
  .string(required)
  .overwrite((text) => text.replace(/\r\n?/g, '\n').trim())
  .min(1, 'is empty')
  .max(STUDY_LIMITS.textLength);

/** People write `version = 2` or `version = 2026-03-01`. A fraction is refused, since 1.10 would turn into 1.1. */
const looseLabel = z.preprocess((value) => {
  if (value instanceof Date) return value.toISOString();
  return Number.isSafeInteger(value) ? String(value) : value;
}, label);

function upTo(most: number): z.ZodNumber {
  const message = `must be a whole number from 1 to ${most}`;
  return z.int(message).min(1, message).max(most, message);
}

const hasDistinctIds = (items: { id: string }[]): boolean => new Set(items.map(({ id }) => id)).size === items.length;

const agentSchema = z
  .strictObject({
    id: agentId,
    name: label.optional(),
    model: label.optional(),
    version: looseLabel.optional(),
    setup: passage.optional().describe('How a worker installs and starts it, and saves its log. Markdown.'),
    live: label.optional().describe('A built-in agent of the live workspace. It then takes live tasks, and no others.'),
    hosted: label
      .optional()
      .describe("An agent that the server runs, such as `codex`. It takes the bank's tasks, in the browser."),
  })
  .refine(({ setup, live, hosted }) => setup || live || hosted, {
    path: ['setup'],
    message: 'is required unless the agent is live or hosted',
  })
  .refine(({ live, hosted }) => !(live && hosted), { path: ['hosted'], message: 'cannot go with live' });

const completionSchema = z.strictObject({
  code: looseLabel.optional(),
  url: z
    .url({ protocol: /^https?$/, error: 'must start with https:// or http://' })
    .max(2_000)
    .optional(),
});

export const studyDefinitionSchema = z
  .strictObject({
    id: boardId.describe("Also the id of the study's board."),
    title: label,
    feeds: boardId.optional().describe('A standing board that gets its episodes too, once it is published.'),
    agents: z
      .array(agentSchema, required)
      .min(1, 'needs at least one agent')
      .max(STUDY_LIMITS.agents)
      .refine(hasDistinctIds, 'has two agents with one id'),
    tasks: z
      .array(label)
      .min(1, 'needs at least one task')
      .max(STUDY_LIMITS.tasks)
      .optional()
      .describe("Ids in the task bank. Default: every task that the study's agents can take."),
    quota: upTo(STUDY_LIMITS.quota).default(5).describe('Tasks for each worker.'),
    pairing: z.enum(PAIRINGS).default('random'),
    scoring: z
      .enum(['rubric', 'check'])
      .optional()
      .describe('With `check`, a task that has a check is scored by it. Default: `rubric`, for every task.'),
    cap: upTo(STUDY_LIMITS.participants).default(100).describe('The most workers that the open link enrols.'),
    consent: z.strictObject({ version: looseLabel, text: passage.describe('Markdown.') }, required),
    survey: surveySchema.refine(hasDistinctIds, 'has two questions with one id').default(STANDARD_SURVEY),
    completion: completionSchema
      .extend({
        noTask: completionSchema.optional().describe('For one who was given no task. Default: the code NO-TASK.'),
        noWork: completionSchema.optional().describe('For one with only skips or blanks. Default: the code NO-WORK.'),
      })
      .default({})
      .describe('What a worker gets on finishing.'),
  })
  .meta({ id: 'StudyDefinition' });

export type StudyDefinition = z.output<typeof studyDefinitionSchema>;
export type NewStudy = z.input<typeof studyDefinitionSchema>;
export type StudyAgent = StudyDefinition['agents'][number];
