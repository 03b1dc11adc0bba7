import { postedEpisodeSchema } from '../../board/episodes/episode.ts';
import { OPERATOR_SOURCE } from '../../board/ledger/store.ts';
import { isOutage, messageOf, Outage, parseOrRefuse, Refusal } from '../../core/errors.ts';
import { sweep } from '../participation/departure.ts';
import type { StudyContext } from '../studies/context.ts';
import type { Assignment, Grade, Submission } from '../studies/store.ts';
import { boardOf, episodesOf } from '../studies/study-board.ts';
import { LEASE_MS, LeaseLost, underLease } from './lease.ts';

/** The waits between attempts. After the last, the submission goes to the operator. */
const RETRY_MS = [30_000, 120_000, 600_000, 1_800_000];
const MOST_ATTEMPTS = RETRY_MS.length + 1;

/** Asking again would not help. */
class NeedsOperator extends Error {}

/** Takes a leased submission as far as it can go: to the ledger, to the operator, or back into the queue. */
export async function attempt(context: StudyContext, submission: Submission, stopping?: AbortSignal): Promise<void> {
  const lost = new AbortController();
  const renew = (): Promise<void> =>
    underLease(context, submission, () => ({})).catch((error) =>
      error instanceof LeaseLost ? lost.abort(error) : context.logFailure(error),
    );
  const heartbeat = setInterval(renew, LEASE_MS / 4);
  try {
    await advance(context, submission, AbortSignal.any([lost.signal, ...(stopping ? [stopping] : [])]));
  } catch (error) {
    await giveBack(context, submission, error, stopping?.aborted).catch((failure) => {
      if (!(failure instanceof LeaseLost)) throw failure;
    });
  } finally {
    clearInterval(heartbeat);
  }
}

async function advance(context: StudyContext, submission: Submission, signal: AbortSignal): Promise<void> {
  if (submission.attempts > MOST_ATTEMPTS)
    throw new NeedsOperator('Grading was cut short every time that it was tried.');
  const assignment = await assignmentOf(context, submission);
  const grade =
    submission.grade ?? (await (assignment.isLive ? askWorkspace : askJudges)(context, submission, assignment, signal));
  await underLease(context, submission, () => ({ grade }));
  await record(context, await assignmentOf(context, submission), grade);
  // If the worker left while the episode was on its way, their sweep came too soon to find it.
  await sweep(context, submission.participant);
  await underLease(context, submission, () => ({ state: 'recorded', dueAt: null, lease: null, problem: undefined }));
}

async function assignmentOf({ store }: StudyContext, { id }: Submission): Promise<Assignment> {
  const assignment = await store.assignments.get(id);
  if (!assignment) throw new LeaseLost();
  return assignment;
}

async function askJudges(
  context: StudyContext,
  submission: Submission,
  assignment: Assignment,
  signal: AbortSignal,
): Promise<Grade> {
  const deliverables = assignment.uploads.filter(({ kind }) => kind === 'deliverable');
  const outcome = await context.grader.grade({
    task: await context.tasks.get(assignment.task, assignment.taskVersion),
    deliverables: deliverables.map(({ name, hash, size }) => ({ name, hash, size })),
    kept: submission.verdicts,
    keep: (verdict) => underLease(context, submission, ({ verdicts }) => ({ verdicts: [...verdicts, verdict] })),
    signal,
  });
  if (outcome.kind === 'needs-operator') throw new NeedsOperator(outcome.message);
  return { score: outcome.score, by: outcome.kind === 'graded' ? 'judges' : 'undelivered' };
}

async function askWorkspace(context: StudyContext, submission: Submission, assignment: Assignment): Promise<Grade> {
  const outcome = await context.live.outcome(assignment.id);
  if (outcome.state !== 'scored') throw new Outage(outcome.state === 'unscored' ? outcome.reason : 'It is not over.');
  const { score, effort } = outcome;
  await underLease(context, submission, async (_current, { assignments }) => {
    await assignments.save({ ...((await assignments.get(assignment.id)) as Assignment), effort });
    return {};
  });
  return { score, by: 'workspace' };
}

/** The episode has the assignment's id, so the ledger counts it once however often this is run. */
async function record(context: StudyContext, assignment: Assignment, { score, reason }: Grade): Promise<void> {
  const { id, study, participant: worker, agent, task, occupation, sector, endedAt: completedAt, effort } = assignment;
  const view = await boardOf(context, study);
  const recorded = (await episodesOf(view, [id])).get(id);
  if (!recorded) {
    const episode = { id, agent, worker, task, score, occupation, sector, completedAt, effort };
    await view.ledger.post({ source: OPERATOR_SOURCE, episodes: [parseOrRefuse(postedEpisodeSchema, episode)] });
  } else if (reason) {
    await view.ledger.revise([{ type: 'regrade', episode: recorded.number, score, reason }]);
  }
}

async function giveBack(
  context: StudyContext,
  submission: Submission,
  error: unknown,
  isStopping = false,
): Promise<void> {
  const { attempts } = submission;
  const now = context.host.now();
  const isRefused = error instanceof Refusal && error.kind !== 'unavailable';
  const isFinal = error instanceof NeedsOperator || isRefused || (isOutage(error) && error.lasting);
  const change = (): Partial<Submission> => {
    if (isStopping) return { dueAt: now, attempts: attempts - 1 };
    const problem = messageOf(error);
    if (isFinal || attempts >= MOST_ATTEMPTS) return { state: 'review', dueAt: null, problem };
    return { dueAt: now + RETRY_MS[attempts - 1], problem };
  };
  await underLease(context, submission, () => ({ ...change(), lease: null }));
  if (!isStopping && !isFinal && !isOutage(error)) context.logFailure(error);
}
