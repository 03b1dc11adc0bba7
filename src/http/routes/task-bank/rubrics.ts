import { z } from 'zod';
import { basedOn } from '../../../core/revision.ts';
import type { Grader } from '../../../task-bank/grading/grader.ts';
import { draftRubricSchema, rubricSchema } from '../../../task-bank/rubric.ts';
import { type TaskBank, taskRecordSchema } from '../../../task-bank/task-bank.ts';
import { route } from '../../route.ts';
import { TASK, taskParams, versionQuery } from './tasks.ts';

const common = {
  role: 'operator',
  params: taskParams,
  query: versionQuery.extend({ basedOn }),
  returns: taskRecordSchema,
} as const;
const NEW_VERSION = 'If the rubric is frozen, the draft goes into a new version of the task.';

export const rubricRoutes = (bank: TaskBank, grader: Grader) => [
  route({
    ...common,
    name: 'editRubric',
    method: 'put',
    path: `${TASK}/rubric`,
    summary: 'Save a draft of the rubric',
    description: NEW_VERSION,
    body: rubricSchema,
    handle: async ({ params: { id }, query, body }) =>
      bank.record(id, await bank.editRubric(await bank.get(id, query.version), body, query.basedOn)),
  }),
  route({
    ...common,
    name: 'generateRubric',
    method: 'post',
    path: `${TASK}/rubric/generate`,
    summary: 'Have the first judge write a draft of the rubric',
    description: NEW_VERSION,
    async handle({ params: { id }, query, signal }) {
      const task = await bank.get(id, query.version);
      return bank.record(id, await bank.draftRubric(task, await grader.draftRubric(task, signal()), query.basedOn));
    },
  }),
  route({
    ...common,
    name: 'freezeRubric',
    method: 'post',
    path: `${TASK}/rubric/freeze`,
    summary: 'Approve the rubric, which then never changes for this version',
    body: z.strictObject({
      fallback: draftRubricSchema.optional().describe('For a version with no rubric. Default: the four categories.'),
    }),
    async handle({ params: { id }, query, body }) {
      const task = await bank.get(id, query.version);
      await bank.freezeRubric(task, body.fallback, query.basedOn);
      return bank.record(id, task.version);
    },
  }),
];
