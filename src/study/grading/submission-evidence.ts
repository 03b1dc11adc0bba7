import { type Marks, pointsByCategory, TASK_CHECK } from '../../evidence/marks.ts';
import type { WorkEvidence } from '../../evidence/session-evidence.ts';
import { EVIDENCE_LIMITS } from '../../evidence/store.ts';
import type { Mark } from '../../task-bank/rubric.ts';
import type { Needs } from '../studies/context.ts';
import type { Assignment, Grade } from '../studies/store.ts';

/** What stands behind a submission's episode. `graders` holds the marks of each whose score counts. */
export async function submissionEvidence(
  context: Needs<'tasks' | 'live'>,
  assignment: Assignment,
  grade: Grade,
  graders: Mark[][],
): Promise<WorkEvidence> {
  const origin = { kind: 'study' as const, id: assignment.participant };
  const session = assignment.isLive ? await context.live.evidence(assignment.id) : undefined;
  // Only a hosted agent's folder can be too large, and its log comes last. The marks need a place too.
  const uploads = assignment.uploads.slice(1 - EVIDENCE_LIMITS.filesPerEpisode);
  const files = uploads.map(({ kind, name, hash, size }): WorkEvidence['files'][number] => ({
    name: `${kind === 'log' ? 'logs' : 'delivered'}/${name}`,
    kind: kind === 'log' ? 'transcript' : kind,
    content: { hash, size },
  }));
  // A session holds the same files as were handed in from it. If the workspace scored it, it has the marks too.
  if (session && (grade.by === 'workspace' || grade.by === 'check')) return { ...session, origin };
  const marks = await marksOf(context, assignment, grade, graders);
  return {
    files,
    ...session,
    marks: { ...marks, failures: { ...session?.marks?.failures, ...marks.failures } },
    origin,
  };
}

async function marksOf(
  { tasks }: Needs<'tasks'>,
  { task, taskVersion }: Assignment,
  grade: Grade,
  graders: Mark[][],
): Promise<Marks> {
  const { criteria = [] } = (await tasks.rubricOf({ id: task, version: taskVersion })) ?? {};
  const fitting = graders.filter((marks) => marks.length === criteria.length);
  return {
    categories: fitting.length > 0 ? pointsByCategory(criteria, fitting) : [],
    checks: grade.by === 'check' ? [{ name: TASK_CHECK, score: grade.score }] : [],
    failures: { undelivered: grade.by === 'undelivered' },
    details: {
      gradedBy: grade.by,
      criteria: criteria.map((criterion, at) => ({ ...criterion, marks: fitting.map((marks) => marks[at]) })),
    },
  };
}
