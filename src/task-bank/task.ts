import { z } from 'zod';
import { agentId, label, occupation, prose, sector } from '../board/episodes/fields.ts';
import { fileName, type NamedFile, namedFileSchema } from './documents/named-file.ts';
import { rubricSchema } from './rubric.ts';

const LONGEST_TEXT = 100_000;
const MOST_FILES = 200;
export const LARGEST_REFERENCE = 2 ** 30;

const longText = z
  .string({ error: ({ input }) => (input === undefined ? 'is required' : 'must be text') })
  .overwrite((text) => text.replace(/\r\n?/g, '\n').trim())
  .max(LONGEST_TEXT, `is longer than ${LONGEST_TEXT} characters`);

const listOf = <Item extends z.ZodType>(item: Item, most: number): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item, 'must be a list').max(most, `has more than ${most} items`).default([]);

const privateFiles = z.array(namedFileSchema, 'must be a list').max(MOST_FILES, `has more than ${MOST_FILES} items`);

/** A task's id appears in URLs, so it has the same limits as an agent's. */
export const taskId = agentId;

/** What an author writes. Any change to it is a new version. */
export const taskContentSchema = z
  .strictObject({
    title: label.describe('Public once the task has episodes, or is published.'),
    prompt: longText.min(1, 'is empty'),
    graderInformation: longText.default('').describe('For the operator and the judges alone.'),
    referenceFiles: listOf(namedFileSchema, MOST_FILES),
    missingFiles: listOf(fileName, MOST_FILES).describe('Reference files that the import named but did not find.'),
    software: listOf(label, 50),
    deliverables: listOf(prose, 50).describe('What the worker is to hand in, a line for each file.'),
    occupations: listOf(occupation, 50).describe("O*NET codes. The first is an episode's default."),
    sector: sector.nullable().default(null),
    rubric: rubricSchema.optional().describe('For the operator and the judges alone. Without one, a model writes it.'),
    userBrief: longText.optional().describe('What only the user knows. No agent is shown it.'),
    checkFiles: privateFiles
      .refine((files) => files.some(({ name }) => name === 'run'), 'needs a file named "run"')
      .optional()
      .describe('A program that scores the work, started as `run`. For the operator alone.'),
    solutionFiles: privateFiles.optional().describe('Work that earns full marks. For the operator alone.'),
    live: z
      .strictObject({ environment: label, case: z.int().min(0) })
      .optional()
      .describe('The task is played in the live workspace, which scores it. Cases are counted from 0.'),
    synthetic: z.boolean('must be true or false').default(false).describe('The scenario and its data are invented.'),
  })
  .meta({ id: 'TaskContent' });

export const taskSchema = z
  .object({
    id: z.string(),
    version: z.int(),
    ...taskContentSchema.shape,
    createdAt: z.string(),
    retired: z.boolean(),
    published: z.boolean().describe('Its title and tags are listed on every board, even where it has no episode.'),
  })
  .meta({ id: 'Task' });

export const taskSummarySchema = taskSchema
  .pick({
    id: true,
    title: true,
    occupations: true,
    sector: true,
    version: true,
    missingFiles: true,
    live: true,
    synthetic: true,
    retired: true,
    published: true,
  })
  .meta({ id: 'TaskSummary' });

export const workerTaskSchema = taskSchema
  .pick({
    id: true,
    version: true,
    title: true,
    prompt: true,
    referenceFiles: true,
    software: true,
    deliverables: true,
    live: true,
    synthetic: true,
  })
  .meta({ id: 'WorkerTask' });

export type TaskContent = z.output<typeof taskContentSchema>;
/** One version of a task, whole. Only the operator and the judges may see it. */
export type Task = z.output<typeof taskSchema>;
export type TaskSummary = z.output<typeof taskSummarySchema>;
export type WorkerTask = z.output<typeof workerTaskSchema>;

export const FILE_LISTS = ['referenceFiles', 'checkFiles', 'solutionFiles'] as const;

/** The private ones too. */
export const allFilesOf = (task: TaskContent): NamedFile[] => FILE_LISTS.flatMap((list) => task[list] ?? []);

/** Keeps only the fields that are listed, so a new field is private until it is added there. */
export const forWorker = (task: Task): WorkerTask => workerTaskSchema.parse(task);
