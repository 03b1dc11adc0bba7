import { buildEpisode } from '../../evaluation/build-episode.ts';
import { type Attempt, LeaseLost, NeedsOperator, type WorkSource } from '../../queue/work.ts';
import type { NamedFile } from '../../task-bank/documents/named-file.ts';
import { type Verdict, withVerdict } from '../../task-bank/grading/outcome.ts';
import type { Task } from '../../task-bank/task.ts';
import { checkForBlank } from '../participation/completion.ts';
import { cleanUpAfterLeaving } from '../participation/departure.ts';
import { findStudy, type Needs } from '../studies/context.ts';
import { folderOfUploads, isChecked } from '../studies/scoring.ts';
import type { Assignment, Grade, Submission } from '../studies/store.ts';
import { submissionEvidence } from './submission-evidence.ts';

/** Studies' submissions as work for the queue. Each is graded once, and recorded on its study's board. */
export function submissionSource(
  context: Needs<'store' | 'boards' | 'files' | 'tasks' | 'grader' | 'runCheck' | 'live' | 'host'>,
): WorkSource<Submission> {
  const { store } = context;
  return {
    due: (now) => store.due('submissions', now),

    async update(id, change) {
      const study = (await store.submissions.get(id))?.study;
      if (study === undefined) return undefined;
      return store.write(study, async ({ submissions }) => {
        const current = await submissions.get(id);
        const changes = current && change(current);
        if (!changes) return undefined;
        const changed = { ...current, ...changes };
        await submissions.save(changed);
        return changed;
      });
    },

    async score(attempt) {
      const grade = attempt.entry.grade ?? (await gradeOf(context, attempt));
      await attempt.save(() => ({ grade }));
      await tellWorkspace(context, grade, attempt);
      const assignment = await assignmentOf(context, attempt.id);
      const { id, study, participant, agent, task, occupation, sector, endedAt, effort, release } = assignment;
      const episode = buildEpisode({
        id,
        agent,
        worker: participant,
        subject: { task, occupation, sector },
        score: grade.score,
        endedAt: Date.parse(endedAt as string),
        effort,
        metadata: release,
      });
      const verdicts = grade.by === 'judges' ? verdictsOf((await store.submissions.get(id)) ?? attempt.entry) : [];
      const graders = grade.marks ? [grade.marks] : verdicts.flatMap((one) => ('marks' in one ? [one.marks] : []));
      return {
        board: { id: study, visibility: 'private' },
        episode,
        regradeReason: grade.reason,
        wasAssigned: true,
        evidence: await submissionEvidence(context, assignment, grade, graders),
      };
    },

    // If the worker left while the episode was being posted, their clean-up ran too early to void it.
    onRecorded: ({ entry }) => cleanUpAfterLeaving(context, entry.participant),
  };
}

/** The verdicts that count: not those of a judge who has been replaced. */
export const verdictsOf = ({ verdicts, judges }: Submission): Verdict[] =>
  verdicts.filter(({ model }) => judges?.includes(model) ?? true);

async function assignmentOf({ store }: Needs<'store'>, id: string): Promise<Assignment> {
  const assignment = await store.assignments.get(id);
  if (!assignment) throw new LeaseLost();
  return assignment;
}

async function gradeOf(
  context: Needs<'store' | 'tasks' | 'grader' | 'runCheck' | 'live'>,
  attempt: Attempt<Submission>,
): Promise<Grade> {
  const assignment = await assignmentOf(context, attempt.id);
  const { isLive, isHosted, problem } = assignment;
  if (isLive && !isHosted) return { score: await askScorer(context, assignment, attempt.signal), by: 'workspace' };
  if (problem) throw new NeedsOperator(problem);
  const task = await context.tasks.get(assignment.task, assignment.taskVersion);
  if (isChecked((await findStudy(context.store, assignment.study)).definition, task)) {
    const checking = isHosted
      ? askScorer(context, assignment, attempt.signal)
      : askCheck(context, assignment, task, attempt.signal);
    return { score: await checking, by: 'check' };
  }
  if (deliverablesOf(assignment).length === 0) return { score: 0, by: 'undelivered' };
  return askJudges(context, assignment, task, attempt);
}

const deliverablesOf = ({ uploads }: Assignment): NamedFile[] =>
  uploads.filter(({ kind }) => kind === 'deliverable').map(({ name, hash, size }) => ({ name, hash, size }));

async function askCheck(
  { runCheck }: Needs<'runCheck'>,
  assignment: Assignment,
  task: Task,
  signal: AbortSignal,
): Promise<number> {
  const result = await runCheck(task, folderOfUploads(task.referenceFiles, deliverablesOf(assignment)), signal);
  if ('problem' in result) throw new NeedsOperator(result.problem);
  return result.score;
}

async function askJudges(
  { store, grader }: Needs<'store' | 'grader'>,
  assignment: Assignment,
  task: Task,
  { entry, signal, save }: Attempt<Submission>,
): Promise<Grade> {
  await save(({ judges }) => ({ judges: grader.judges.length > 0 ? grader.judges : judges, stuckUnder: undefined }));
  const outcome = await grader.grade({
    task,
    deliverables: deliverablesOf(assignment),
    kept: entry.verdicts,
    keep: (verdict) => save(({ verdicts }) => ({ verdicts: withVerdict(verdicts, verdict) })),
    signal,
  });
  if (outcome.kind === 'needs-operator') {
    const mayPass = outcome.reason === 'judge-failed' || outcome.reason === 'no-rubric';
    if (!mayPass) await save(() => ({ stuckUnder: grader.setUp }));
    await checkForBlank({ store, grader }, assignment.id);
    throw new NeedsOperator(outcome.message);
  }
  return { score: outcome.score, by: outcome.kind === 'graded' ? 'judges' : 'undelivered' };
}

/** The workspace scores every round, by the environment's scorer or the task's check, and measures the effort. */
async function askScorer(
  context: Needs<'store' | 'live'>,
  assignment: Assignment,
  signal: AbortSignal,
): Promise<number> {
  const { score, effort, isBlank } = await context.live.score(assignment.id, signal);
  await amend(context, assignment, { effort, isBlank });
  return score;
}

/** A hosted agent's session gets the grade that the rubric gave, and returns the curve that leads up to it. */
async function tellWorkspace(
  context: Needs<'store' | 'live'>,
  { score, by }: Grade,
  { id, signal }: Attempt<Submission>,
): Promise<void> {
  const assignment = await assignmentOf(context, id);
  if (!assignment.isHosted || by === 'check') return;
  const effort = await context.live.giveScore(id, { score, isByJudges: by === 'judges' }, signal);
  if (effort) await amend(context, assignment, { effort });
}

function amend({ store }: Needs<'store'>, { id, study }: Assignment, changes: Partial<Assignment>): Promise<void> {
  return store.write(study, async ({ assignments }) => {
    const current = await assignments.get(id);
    if (current) await assignments.save({ ...current, ...changes });
  });
}
