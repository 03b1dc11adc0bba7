import { z } from 'zod';
import { Refusal } from '../../../core/errors.ts';
import type { Occupations } from '../../../occupations/occupations.ts';
import { namedFileSchema } from '../../../task-bank/documents/named-file.ts';
import type { Grader } from '../../../task-bank/grading/grader.ts';
import {
  allFilesOf,
  LARGEST_REFERENCE,
  taskContentSchema,
  taskId,
  taskSummarySchema,
} from '../../../task-bank/task.ts';
import { savedTaskSchema, type TaskBank, taskRecordSchema } from '../../../task-bank/task-bank.ts';
import { wholeNumber } from '../../query.ts';
import { API, ATTACHMENT, Attachment, Created, route } from '../../route.ts';

export const TASK = `${API}/tasks/{id}` as const;
export const taskParams = z.object({ id: taskId });
export const versionQuery = z.strictObject({ version: wholeNumber(1).optional().describe('Default: the newest.') });

const taskListSchema = z.object({
  tasks: z.array(taskSummarySchema),
  occupations: z.record(z.string(), z.string()).describe("The titles of the tasks' occupations, by code."),
  judges: z.array(z.string()).describe('The models that grade. The first writes rubrics.'),
});

export function taskRoutes(
  bank: TaskBank,
  grader: Grader,
  occupations: Occupations,
  zipSamples: () => AsyncIterable<Uint8Array>,
) {
  const change = <Verb extends string>(verb: Verb, summary: string, apply: (id: string) => Promise<void>) =>
    route({
      name: `${verb}Task`,
      method: 'post',
      path: `${TASK}/${verb}`,
      role: 'operator',
      summary,
      params: taskParams,
      returns: taskRecordSchema,
      async handle({ params: { id } }) {
        await apply(id);
        return bank.record(id);
      },
    });

  return [
    route({
      name: 'listTasks',
      method: 'get',
      path: `${API}/tasks`,
      role: 'operator',
      summary: 'List the task bank',
      returns: taskListSchema,
      async handle() {
        const tasks = await bank.list();
        const codes = [...new Set(tasks.flatMap((task) => task.occupations))];
        const titles = await Promise.all(codes.map(async (code) => [code, await occupations.titleOf(code)]));
        return { tasks, occupations: Object.fromEntries(titles), judges: grader.judges };
      },
    }),
    route({
      name: 'uploadTaskFile',
      method: 'post',
      path: `${API}/task-files`,
      role: 'operator',
      summary: 'Store a reference file, for a task to name by its hash',
      uploadBytes: LARGEST_REFERENCE,
      returns: z.object(namedFileSchema.shape).omit({ name: true }),
      handle: ({ upload }) => bank.addFile(upload()),
    }),
    route({
      name: 'getSampleTasks',
      method: 'get',
      path: `${API}/sample-tasks.zip`,
      role: 'operator',
      summary: 'Download the folders of the synthetic sample tasks',
      returns: ATTACHMENT,
      handle: () => new Attachment('sample-tasks.zip', zipSamples()),
    }),
    route({
      name: 'putTask',
      method: 'put',
      path: TASK,
      role: 'operator',
      summary: 'Add a task, or a new version of one',
      description: 'Safe to repeat: content that the newest version already has changes nothing.',
      params: taskParams,
      body: taskContentSchema,
      returns: savedTaskSchema,
      creates: true,
      async handle({ params, body }) {
        const saved = await bank.put(params.id, body);
        return saved.status === 'unchanged' ? saved : new Created(saved);
      },
    }),
    route({
      name: 'getTask',
      method: 'get',
      path: TASK,
      role: 'operator',
      summary: 'One version of a task, with its rubric',
      params: taskParams,
      query: versionQuery,
      returns: taskRecordSchema,
      handle: ({ params, query }) => bank.record(params.id, query.version),
    }),
    route({
      name: 'getTaskFile',
      method: 'get',
      path: `${TASK}/files/{hash}`,
      role: 'operator',
      summary: "Download a file of a task's reference, check or solution",
      params: taskParams.extend({ hash: z.string() }),
      query: versionQuery,
      returns: ATTACHMENT,
      async handle({ params: { id, hash }, query }) {
        const file = allFilesOf(await bank.get(id, query.version)).find((file) => file.hash === hash);
        if (!file) throw new Refusal('not-found', 'This version of the task has no such file.');
        return new Attachment(file.name, bank.readFile(hash));
      },
    }),
    change('retire', 'Stop handing out a task', (id) => bank.setRetired(id, true)),
    change('reinstate', 'Hand out a retired task again', (id) => bank.setRetired(id, false)),
    change('publish', "List a task's title and tags on every board", (id) => bank.setPublished(id, true)),
    change('unpublish', 'List a task only where it has episodes', (id) => bank.setPublished(id, false)),
  ];
}
