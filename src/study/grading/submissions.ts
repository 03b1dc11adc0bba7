import { buildEpisode } from '../../evaluation/build-episode.ts';
import { type Attempt, LeaseLost, NeedsOperator, type WorkSource } from '../../queue/work.ts';
import { type Verdict, withVerdict } from '../../task-bank/grading/outcome.ts';
import { checkForBlank } from '../participation/completion.ts';
import { cleanUpAfterLeaving } from '../participation/departure.ts';
import type { Needs } from '../studies/context.ts';
import type { Assignment, Grade, Submission } from '../studies/store.ts';
import { submissionEvidence } from './submission-evidence.ts';

/** Studies' submissions as work for the queue. Each is graded once, and recorded on its study's board. */
export function submissionSource(
  context: Needs<'store' | 'boards' | 'files' | 'tasks' | 'grader' | 'live' | 'host'>,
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
      const assignment = await assignmentOf(context, attempt.id);
      const { id, study, participant, agent, task, occupation, sector, endedAt, effort } = assignment;
      const episode = buildEpisode({
        id,
        agent,
        worker: participant,
        subject: { task, occupation, sector },
        score: grade.score,
        endedAt: Date.parse(endedAt as string),
        effort,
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
  context: Needs<'store' | 'tasks' | 'grader' | 'live'>,
  attempt: Attempt<Submission>,
): Promise<Grade> {
  const assignment = await assignmentOf(context, attempt.id);
  return assignment.isLive ? askScorer(context, assignment, attempt.signal) : askJudges(context, assignment, attempt);
}

async function askJudges(
  { store, grader, tasks }: Needs<'store' | 'tasks' | 'grader'>,
  assignment: Assignment,
  { entry, signal, save }: Attempt<Submission>,
): Promise<Grade> {
  await save(({ judges }) => ({ judges: grader.judges.length > 0 ? grader.judges : judges, stuckUnder: undefined }));
  const deliverables = assignment.uploads.filter(({ kind }) => kind === 'deliverable');
  const outcome = await grader.grade({
    task: await tasks.get(assignment.task, assignment.taskVersion),
    deliverables: deliverables.map(({ name, hash, size }) => ({ name, hash, size })),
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

/** A live task is scored by its environment, which also measures the effort. */
async function askScorer(
  { store, live }: Needs<'store' | 'live'>,
  { id, study }: Assignment,
  signal: AbortSignal,
): Promise<Grade> {
  const { score, effort, isBlank } = await live.score(id, signal);
  await store.write(study, async ({ assignments }) => {
    const current = await assignments.get(id);
    if (current) await assignments.save({ ...current, effort, isBlank });
  });
  return { score, by: 'workspace' };
}
