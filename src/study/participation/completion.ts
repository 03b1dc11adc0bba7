import type { Needs } from '../studies/context.ts';
import type { StudyDefinition } from '../studies/definition.ts';
import type { Assignment, Submission } from '../studies/store.ts';

/** `no-task` was never given a task. `no-work` was, and skipped it or handed in nothing but blanks. */
export const OUTCOMES = ['completed', 'no-task', 'no-work'] as const;

export interface Completion {
  outcome: (typeof OUTCOMES)[number];
  code?: string;
  url?: string;
}

type Work = Assignment & { submission?: Submission };

/** The operator has the last word: work that they gave points is not blank. */
export function isBlank({ isBlank: wasFoundBlank, submission }: Work): boolean {
  const grade = submission?.grade;
  return grade && grade.score > 0 ? false : (wasFoundBlank ?? grade?.by === 'undelivered');
}

/** What a worker gets on finishing. The study's own code, and its address, which may hold the code, are for work done. */
export function completionOf({ completion }: StudyDefinition, work: Work[]): Completion {
  const { noTask, noWork, ...earned } = completion;
  if (work.some((one) => one.state === 'submitted' && !isBlank(one))) return { outcome: 'completed', ...earned };
  const [outcome, own] = work.length === 0 ? (['no-task', noTask] as const) : (['no-work', noWork] as const);
  if (own?.code || own?.url) return { outcome, ...own };
  return { outcome, code: earned.code || earned.url ? outcome.toUpperCase() : undefined };
}

/** Finds out whether a hand-in is blank, where no judge has read it yet. */
export async function checkForBlank({ store, grader }: Needs<'store' | 'grader'>, id: string): Promise<void> {
  const [assignment, submission] = [await store.assignments.get(id), await store.submissions.get(id)];
  if (!assignment || !submission || (assignment.isLive && !assignment.isHosted) || assignment.isBlank !== undefined)
    return;
  if (submission.verdicts.length > 0 || submission.grade?.by === 'undelivered') return;
  const found = await grader.looksBlank(assignment.uploads.filter(({ kind }) => kind === 'deliverable'));
  await store.write(assignment.study, async ({ assignments }) => {
    const current = await assignments.get(id);
    if (current) await assignments.save({ ...current, isBlank: found });
  });
}
