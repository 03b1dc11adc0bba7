import { z } from 'zod';
import { effort, prose } from '../../board/episodes/fields.ts';
import type { RecordedEpisode } from '../../board/leaderboard/answers/episodes.ts';
import { Refusal } from '../../core/errors.ts';
import { checkRevision, revisionOf } from '../../core/revision.ts';
import { QUEUE_STATES, queuedAt } from '../../queue/work.ts';
import { namedFileSchema } from '../../task-bank/documents/named-file.ts';
import type { Grader } from '../../task-bank/grading/grader.ts';
import { verdictSchema } from '../../task-bank/grading/outcome.ts';
import { MOST_CRITERIA, markSchema, scoreMarks, type TaskRubric } from '../../task-bank/rubric.ts';
import { taskSchema } from '../../task-bank/task.ts';
import { findIn, findStudy, type Needs } from '../studies/context.ts';
import { isChecked } from '../studies/scoring.ts';
import { type Assignment, GRADERS, type Submission, UPLOAD_KINDS } from '../studies/store.ts';
import { boardOf, episodesOf } from '../studies/study-board.ts';
import { verdictsOf } from './submissions.ts';

export const submissionSummarySchema = z
  .object({
    id: z.string(),
    state: z.enum(QUEUE_STATES).describe("`review` waits for the operator; `dropped` is an excluded worker's."),
    problem: z.string().optional().describe('Why it waits.'),
    task: z.string(),
    taskTitle: z.string(),
    submittedAt: z.string(),
    judgeScores: z.array(z.number()),
    gradedBy: z.enum(GRADERS).optional(),
    episode: z.object({ number: z.int(), score: z.number(), isVoid: z.boolean() }).optional(),
  })
  .meta({ id: 'SubmissionSummary' });

export const submissionSchema = z
  .object({
    ...submissionSummarySchema.shape,
    content: taskSchema.describe('The version of the task that was assigned.'),
    isChecked: z.boolean().describe('The study scores this task by its check, so it takes no grade by the rubric.'),
    agent: z.string(),
    release: z
      .object({ agentVersion: z.string().optional(), model: z.string().optional() })
      .optional()
      .describe("A hosted agent's."),
    worker: z.string(),
    uploads: z.array(z.object({ ...namedFileSchema.shape, kind: z.enum(UPLOAD_KINDS) })),
    satisfaction: z.int().optional(),
    comment: z.string().optional(),
    effort: effort.optional(),
    verdicts: z.array(verdictSchema),
    marks: z.array(markSchema).optional().describe("The operator's."),
    revision: z.string().describe('Changes with its grade.'),
    canRetry: z.boolean().describe("Whether another turn in the queue could settle it, with this process's judges."),
  })
  .meta({ id: 'Submission' });

export const operatorGradeSchema = z.strictObject({
  marks: z.array(markSchema).max(MOST_CRITERIA).describe("One for each of the rubric's criteria, in order."),
  reason: prose.optional().describe('Required for a regrade. Public and permanent.'),
});

export type SubmissionSummary = z.output<typeof submissionSummarySchema>;
export type SubmissionDetail = z.output<typeof submissionSchema>;

function summarise(
  submission: Submission,
  assignment: Assignment,
  taskTitle: string,
  episode?: RecordedEpisode,
): SubmissionSummary {
  const { id, state, problem, grade } = submission;
  return {
    id,
    state,
    problem,
    task: assignment.task,
    taskTitle,
    submittedAt: assignment.endedAt as string,
    judgeScores: verdictsOf(submission).flatMap((verdict) => (verdict.kind === 'scored' ? verdict.score : [])),
    gradedBy: grade?.by,
    episode: episode && { number: episode.number, score: episode.score, isVoid: episode.status === 'voided' },
  };
}

/** Oldest first. */
export async function listSubmissions(
  context: Needs<'store' | 'boards' | 'tasks'>,
  study: string,
): Promise<SubmissionSummary[]> {
  const { store } = context;
  await findStudy(store, study);
  const submissions = new Map((await store.submissions.where('study', study)).map((one) => [one.id, one]));
  const episodes = await episodesOf(await boardOf(context, study), [...submissions.keys()]);
  const titles = new Map((await context.tasks.list()).map(({ id, title }) => [id, title]));
  const summaries = (await store.assignments.where('study', study)).flatMap((assignment) => {
    const submission = submissions.get(assignment.id);
    const title = titles.get(assignment.task) as string;
    return submission ? summarise(submission, assignment, title, episodes.get(assignment.id)) : [];
  });
  return summaries.sort((a, b) => Date.parse(a.submittedAt) - Date.parse(b.submittedAt));
}

export async function showSubmission(
  context: Needs<'store' | 'boards' | 'tasks' | 'grader'>,
  study: string,
  id: string,
): Promise<SubmissionDetail> {
  const submission = await findIn(context.store.submissions, study, 'submission', id);
  const assignment = await findIn(context.store.assignments, study, 'submission', id);
  const episode = (await episodesOf(await boardOf(context, study), [id])).get(id);
  const content = await context.tasks.get(assignment.task, assignment.taskVersion);
  return {
    ...summarise(submission, assignment, content.title, episode),
    content,
    isChecked: isChecked((await findStudy(context.store, study)).definition, content),
    agent: assignment.agent,
    release: assignment.release,
    worker: assignment.participant,
    uploads: assignment.uploads.map(({ kind, name, hash, size }) => ({ kind, name, hash, size })),
    satisfaction: assignment.satisfaction,
    comment: assignment.remark,
    effort: assignment.effort,
    verdicts: verdictsOf(submission),
    marks: submission.grade?.marks,
    revision: revisionOf(gradingOf(submission, episode)),
    canRetry: !assignment.problem && canRetry(submission, context.grader),
  };
}

/** The ledger's score is part of it, since an episode can be regraded there too. */
const gradingOf = ({ grade }: Submission, episode?: { score: number }): unknown => [
  grade,
  episode?.score ?? grade?.score,
];

function canRetry(
  { state, grade, stuckUnder }: Submission,
  { judges, setUp }: Pick<Grader, 'judges' | 'setUp'>,
): boolean {
  if (state !== 'review') return false;
  return grade !== undefined || stuckUnder === undefined || (judges.length > 0 && stuckUnder !== setUp);
}

export async function rubricFor(
  context: Needs<'store' | 'boards' | 'tasks' | 'grader'>,
  study: string,
  id: string,
): Promise<TaskRubric> {
  return context.tasks.freezeRubric((await showSubmission(context, study, id)).content);
}

/** The operator's grade overrules the judges, even while they are at work. A recorded episode is regraded in the ledger. */
export async function gradeByHand(
  context: Needs<'store' | 'boards' | 'tasks' | 'grader' | 'queue' | 'host'>,
  study: string,
  id: string,
  { marks, reason }: z.output<typeof operatorGradeSchema>,
  basedOn?: string,
): Promise<void> {
  const before = await findIn(context.store.submissions, study, 'submission', id);
  const { content, episode, isChecked: isByCheck } = await showSubmission(context, study, id);
  if (isByCheck) throw new Refusal('conflict', 'This study scores all work on this task by its check.');
  if (episode?.isVoid) throw new Refusal('conflict', 'Its episode has been voided.');
  checkRevision('its grade', gradingOf(before, episode), basedOn);
  if (episode && !reason) throw Refusal.of('invalid', [{ field: 'reason', message: 'is required for a regrade' }]);
  const score = scoreMarks(await context.tasks.freezeRubric(content), marks);

  await context.store.write(study, async ({ submissions }) => {
    const submission = await findIn(submissions, study, 'submission', id);
    if (submission.state === 'dropped') throw new Refusal('conflict', 'Its worker has been excluded.');
    checkRevision('its grade', gradingOf(submission, episode), basedOn);
    // A grade that is on its way to the ledger cannot be called back, only regraded.
    if (submission.grade && (submission.state === 'queued' || submission.state !== before.state))
      throw new Refusal('conflict', 'Another grade is just being recorded. Reload it, and regrade it if need be.');
    const grade = { score, by: 'operator' as const, marks, reason };
    await submissions.save({ ...submission, ...queuedAt(context.host.now()), grade });
  });
  await context.queue.runNow(id);
}

/** Queues a submission again after review. Judges who gave a score are not asked again. */
export function retry({ store, host }: Needs<'store' | 'host'>, study: string, id: string): Promise<void> {
  return store.write(study, async ({ submissions }) => {
    const submission = await findIn(submissions, study, 'submission', id);
    if (submission.state !== 'review')
      throw new Refusal('conflict', `It is ${submission.state}, not waiting for review.`);
    const verdicts = submission.verdicts.filter(({ kind }) => kind === 'scored');
    await submissions.save({ ...submission, ...queuedAt(host.now()), verdicts });
  });
}
